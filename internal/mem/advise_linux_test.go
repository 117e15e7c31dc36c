package mem

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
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

// isAdvised reports whether the mapping that holds the start of s is marked for huge pages.
func isAdvised(t *testing.T, s []byte) bool {
	t.Helper()
	mappings, err := os.ReadFile("/proc/self/smaps")
	if err != nil {
		t.Skip(err)
	}
	at, inside := uintptr(Address(s)), false
	for line := range strings.Lines(string(mappings)) {
		var from, to uintptr
		if _, err := fmt.Sscanf(line, "%x-%x", &from, &to); err == nil {
			inside = from <= at && at < to
		} else if inside && strings.HasPrefix(line, "VmFlags:") {
			return slices.Contains(strings.Fields(line), "hg")
		}
	}
	return false
}

func TestLargeSlicesAskForHugePages(t *testing.T) {
	control, err := unix.Mmap(-1, 0, hugePageBytes, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = unix.Munmap(control) }()
	if unix.Madvise(control, unix.MADV_HUGEPAGE) != nil || !isAdvised(t, control) {
		t.Skip("this kernel has no huge pages")
	}
	if !isAdvised(t, Aligned[byte](hugePageBytes)) {
		t.Error("the slice is not marked for huge pages")
	}
}
