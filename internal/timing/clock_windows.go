package timing

import (
	"sync"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// On Windows time.Now moves only every 0.5 to 16 ms, which is longer than most of what is timed.
var (
	kernel32     = windows.NewLazySystemDLL("kernel32.dll")
	queryCounter = kernel32.NewProc("QueryPerformanceCounter")
	frequency    = sync.OnceValue(func() int64 { return query(kernel32.NewProc("QueryPerformanceFrequency")) })
)

// query calls one of the two functions, which cannot fail. Unlike proc.Call, it allocates nothing.
func query(proc *windows.LazyProc) (value int64) {
	_, _, _ = syscall.SyscallN(proc.Addr(), uintptr(unsafe.Pointer(&value)))
	return value
}

func ticks() int64 { return query(queryCounter) }

func durationOf(ticks int64) time.Duration {
	return time.Duration(float64(ticks) * float64(time.Second) / float64(frequency()))
}
