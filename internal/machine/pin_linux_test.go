package machine

import (
	"testing"

	"golang.org/x/sys/unix"
)

func TestPinned(t *testing.T) {
	allowed := func() int {
		var set unix.CPUSet
		if err := unix.SchedGetaffinity(0, &set); err != nil {
			t.Error(err)
		}
		return set.Count()
	}
	before, during := allowed(), 0
	if !Pinned(Allowed().CPUs[0], func() { during = allowed() }) {
		t.Skip("the system does not allow it")
	}
	if after := allowed(); during != 1 || after != before {
		t.Errorf("a thread could use %d CPUs before, %d during and %d after", before, during, after)
	}
}
