package simdsgd

import "golang.org/x/sys/unix"

// adviseHugePages spares rows drawn at random most of their TLB misses.
func adviseHugePages(bytes []byte) {
	_ = unix.Madvise(bytes, unix.MADV_HUGEPAGE) // only advice: a kernel may lack huge pages
}
