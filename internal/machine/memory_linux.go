package machine

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// addressSpaceLeft returns the bytes that can still be mapped under ulimit -v and ulimit -d.
func addressSpaceLeft() uint64 {
	var all, data, other uint64 // in pages
	statm, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(statm), &all, &other, &other, &other, &other, &data) // without /proc, nothing counts as mapped
	left := unlimited
	for resource, pages := range map[int]uint64{unix.RLIMIT_AS: all, unix.RLIMIT_DATA: data} {
		var limit unix.Rlimit
		err := unix.Getrlimit(resource, &limit)
		if err == nil && limit.Cur != unix.RLIM_INFINITY {
			left = min(left, limit.Cur-min(limit.Cur, pages*uint64(os.Getpagesize())))
		}
	}
	return left
}
