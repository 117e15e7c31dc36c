package machine

import "runtime"

// Pinned runs work on a thread that stays on one CPU, and reports whether the
// system allowed that. The work runs either way.
func Pinned(work func()) bool {
	finished := make(chan bool)
	go func() {
		runtime.LockOSThread() // never unlocked, so that the pinned thread ends with this goroutine
		pinned := pin()
		work()
		finished <- pinned
	}()
	return <-finished
}
