package machine

import (
	"math"
	"runtime"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/shirou/gopsutil/v4/mem"
)

// unlimited is the address space that is left if nothing limits it.
const unlimited uint64 = math.MaxUint64

// InstalledMemory returns the bytes that the process could have if nothing else ran: those of
// the machine, its container or its address space. Unlike [AvailableMemory], it is the same every day.
func InstalledMemory() int64 {
	installed := uint64(math.MaxInt)
	if system, err := mem.VirtualMemory(); err == nil {
		installed = min(installed, system.Total)
	}
	if container, err := memlimit.FromCgroup(); err == nil {
		installed = min(installed, container)
	}
	return int64(min(installed, addressSpaceLeft()))
}

// AvailableMemory returns the bytes that the process can still allocate without
// swapping, and within the limits of its container and of its address space.
func AvailableMemory() int64 { return AvailableMemoryAfter(0) }

// AvailableMemoryAfter is [AvailableMemory] for one allocation that is filled while so many
// bytes are freed. They give back their pages in time, but not their addresses.
func AvailableMemoryAfter(freed int64) int64 {
	var heap runtime.MemStats
	runtime.ReadMemStats(&heap)
	available := uint64(math.MaxInt/2 + 1)
	if system, err := mem.VirtualMemory(); err == nil {
		available = min(available, system.Available)
	}
	if container, err := memlimit.FromCgroup(); err == nil {
		available = min(available, container-min(container, heap.HeapInuse))
	}
	available += uint64(freed)
	if unmapped := addressSpaceLeft(); unmapped != unlimited {
		// New threads and the heap's growth by whole arenas need addresses too. The last arena usually has some room left.
		const reserve, leftInLast = 192 << 20, 8 << 20
		usable := max(unmapped-min(unmapped, reserve), leftInLast)
		if freed == 0 { // then the idle heap is what earlier data left, and not the gaps between pieces of this data
			usable = max(usable, heap.HeapIdle)
		}
		available = min(available, usable)
	}
	return int64(available - available/16) // the rest is for buffers and weights
}
