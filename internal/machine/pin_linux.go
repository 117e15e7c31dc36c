package machine

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// affinityMask says which of the CPUs below limit the process may use.
func affinityMask() (allows func(cpu int) bool, limit int) {
	var set unix.CPUSet
	_ = unix.SchedGetaffinity(0, &set) // a failure leaves it empty
	return set.IsSet, 8 * int(unsafe.Sizeof(set))
}

// pin keeps the calling thread on one CPU, and reports whether it could.
func pin(cpu int) bool {
	var one unix.CPUSet
	one.Set(cpu)
	return unix.SchedSetaffinity(0, &one) == nil
}
