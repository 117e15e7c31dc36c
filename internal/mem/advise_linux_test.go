package mem

import (
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// mappedPages returns how many pages of s are in memory.
func mappedPages(t *testing.T, s []byte) (mapped int) {
	t.Helper()
	pages := make([]byte, len(s)/os.Getpagesize())
	_, _, errno := unix.Syscall(unix.SYS_MINCORE, uintptr(Address(s)), uintptr(len(s)), uintptr(unsafe.Pointer(&pages[0])))
	if errno != 0 {
		t.Skip("cannot ask which pages are in memory:", errno)
	}
	for _, page := range pages {
		mapped += int(page & 1)
	}
	return mapped
}

func fill(s []byte) {
	for i := range s {
		s[i] = 1
	}
}

// Only pages that are not yet mapped become huge ones at their first use.
func TestReusedMemoryStartsUnmapped(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	for range 4 {
		s := Aligned[byte](4 * hugePageBytes)
		if mapped := mappedPages(t, s); mapped > 0 || slices.Contains(s, 1) {
			t.Fatalf("%d pages are mapped, and old contents are left: %v", mapped, slices.Contains(s, 1))
		}
		fill(s)
		runtime.GC()
	}
}

func TestReleaseTakesOnlyWholeHugePages(t *testing.T) {
	s := Aligned[byte](3 * hugePageBytes)
	fill(s)
	Release(s[1 : len(s)-1])
	if mapped := mappedPages(t, s[hugePageBytes:2*hugePageBytes]); mapped > 0 {
		t.Errorf("%d pages are still mapped", mapped)
	}
	if slices.Contains(s[:hugePageBytes], 0) || slices.Contains(s[2*hugePageBytes:], 0) {
		t.Error("bytes outside the whole page are lost")
	}
}
