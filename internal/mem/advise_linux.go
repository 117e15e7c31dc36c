package mem

import "golang.org/x/sys/unix"

// Both calls are only advice, which a kernel may refuse.

// adviseHugePages spares rows drawn at random most of their TLB misses.
func adviseHugePages(bytes []byte) { _ = unix.Madvise(bytes, unix.MADV_HUGEPAGE) }

// discard unmaps whole pages, which read as zeros afterwards.
func discard(bytes []byte) { _ = unix.Madvise(bytes, unix.MADV_DONTNEED) }
