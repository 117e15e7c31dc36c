package terminal

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestProgressOnlyOnATerminal(t *testing.T) {
	f, err := os.Create(filepath.Join(t.TempDir(), "stderr"))
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	shown := func(p *Progress) string {
		p.Show("a\x1b[2J: sgd", 1, 2)
		p.Clear()
		text, _ := os.ReadFile(f.Name())
		return string(text)
	}
	if text := shown(NewProgress(f)); text != "" {
		t.Errorf("a file got %q", text)
	}
	if text := shown(&Progress{terminal: f}); !strings.Contains(text, `a\x1b[2J: sgd`) || !strings.HasSuffix(text, "\r") {
		t.Errorf("a terminal got %q", text)
	}
}

func TestWrap(t *testing.T) {
	want := []string{"λ = 0.01", "a  b", "unbreakable", "end"}
	if got := Wrap(strings.Join(want, " "), 8); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAReturnAloneErasesTheLine(t *testing.T) {
	var screen strings.Builder
	e := &eraser{Writer: &screen}
	for _, text := range []string{"\r50% █", "\r"} {
		if n, err := e.Write([]byte(text)); n != len(text) || err != nil {
			t.Fatal(n, err)
		}
	}
	if got := screen.String(); got != "\r50% █\r     \r" {
		t.Errorf("got %q", got)
	}
}
