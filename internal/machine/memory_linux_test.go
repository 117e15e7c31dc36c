package machine

import (
	"testing"

	"golang.org/x/sys/unix"
)

func TestAvailableMemoryFollowsTheAddressSpaceLimit(t *testing.T) {
	var before unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_AS, &before); err != nil {
		t.Fatal(err)
	}
	// A limit of a petabyte binds nothing, but freed bytes cannot raise the answer above it.
	const limit, freed = 1 << 50, 1 << 55
	if err := unix.Setrlimit(unix.RLIMIT_AS, &unix.Rlimit{Cur: min(limit, before.Cur), Max: before.Max}); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = unix.Setrlimit(unix.RLIMIT_AS, &before) }()
	if emulated() {
		t.Skip("the emulator ignores the limit")
	}
	if got := AvailableMemoryAfter(freed); got > limit || got < AvailableMemory()/2 {
		t.Errorf("%d bytes are available under a limit of %d", got, int64(limit))
	}
}

// emulated reports whether setting a limit had no effect, as under qemu.
func emulated() bool {
	var now unix.Rlimit
	return unix.Getrlimit(unix.RLIMIT_AS, &now) == nil && now.Cur == unix.RLIM_INFINITY
}
