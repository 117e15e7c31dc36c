package machine

import (
	"math/bits"
	"unsafe"

	"golang.org/x/sys/windows"
)

var kernel32 = windows.NewLazySystemDLL("kernel32.dll")

// affinityMask says which of the CPUs below limit the process may use, within its processor group.
func affinityMask() (allows func(cpu int) bool, limit int) {
	var process, system uintptr // a failure leaves them empty
	_, _, _ = kernel32.NewProc("GetProcessAffinityMask").Call(uintptr(windows.CurrentProcess()), uintptr(unsafe.Pointer(&process)), uintptr(unsafe.Pointer(&system)))
	return func(cpu int) bool { return process>>cpu&1 == 1 }, bits.UintSize
}

// pin keeps the calling thread on one CPU, and reports whether it could.
func pin(cpu int) bool {
	previous, _, _ := kernel32.NewProc("SetThreadAffinityMask").Call(uintptr(windows.CurrentThread()), 1<<cpu)
	return previous != 0
}
