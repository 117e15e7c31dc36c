package machine

import "golang.org/x/sys/unix"

// pin keeps the calling thread on the first CPU that it may use, which on a
// hybrid processor is a fast one, and reports whether it could.
func pin() bool {
	var allowed, one unix.CPUSet
	if unix.SchedGetaffinity(0, &allowed) != nil {
		return false
	}
	first := 0
	for !allowed.IsSet(first) {
		first++
	}
	one.Set(first)
	return unix.SchedSetaffinity(0, &one) == nil
}
