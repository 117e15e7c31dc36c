package machine

import "runtime"

// Pinned runs work on a thread that stays on the CPU with that number, and
// reports whether the system allowed that. The work runs either way.
func Pinned(cpu int, work func()) bool {
	finished := make(chan bool)
	go func() {
		runtime.LockOSThread() // never unlocked, so that the pinned thread ends with this goroutine
		pinned := pin(cpu)
		work()
		finished <- pinned
	}()
	return <-finished
}

// affinity returns the numbers of the CPUs that the process may use, in ascending order.
func affinity() (cpus []int) {
	allows, limit := affinityMask()
	for number := range limit {
		if allows(number) {
			cpus = append(cpus, number)
		}
	}
	if cpus == nil { // the system does not say
		for number := range runtime.NumCPU() {
			cpus = append(cpus, number)
		}
	}
	return cpus
}
