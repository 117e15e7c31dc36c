package machine

import "golang.org/x/sys/windows"

// pin keeps the calling thread on the first CPU, and reports whether it could.
func pin() bool {
	set := windows.NewLazySystemDLL("kernel32.dll").NewProc("SetThreadAffinityMask")
	previous, _, _ := set.Call(uintptr(windows.CurrentThread()), 1)
	return previous != 0
}
