package machine

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"
)

func TestSysfsSetting(t *testing.T) {
	path := filepath.Join(t.TempDir(), "setting")
	for text, want := range map[string]string{"always [madvise] never\n": "madvise", "performance\n": "performance"} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := sysfsSetting(path); got != want {
			t.Errorf("%q gave %q", text, got)
		}
	}
}

func TestBusyCoresSeesWork(t *testing.T) {
	if busySeconds() == 0 {
		t.Skip("the system does not say")
	}
	// Whether this loop runs or other programs crowd it out, a core is busy.
	busy := BusyCores(func() {
		for start := time.Now(); time.Since(start) < 250*time.Millisecond; {
			runtime.Gosched()
		}
	})
	if busy <= 0 {
		t.Errorf("%v cores were busy", busy)
	}
}
