package machine

import (
	"math"
	"runtime"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/shirou/gopsutil/v4/mem"
)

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
	if unmapped, limited := addressSpaceLeft(); limited {
		// The heap grows by whole arenas, and the last one usually has some room left.
		const arena, leftInLast = 64 << 20, 8 << 20
		available = min(available, unmapped/arena*arena+heap.HeapIdle+leftInLast)
	}
	return int64(available - available/16) // the rest is for buffers and weights
}
