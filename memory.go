package simdsgd

import "unsafe"

const (
	lineBytes     = 64
	hugePageBytes = 2 << 20
)

func sizeOf[E any]() int {
	var e E
	return int(unsafe.Sizeof(e))
}

// lineLength returns how many T fill a cache line.
func lineLength[T Float]() int { return lineBytes / sizeOf[T]() }

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

// Aligned returns n zeros that start on a 64-byte cache line and, if they are
// many, lie on huge pages where the operating system offers them.
func Aligned[T Float](n int) []T { return aligned[T](n) }

// aligned is [Aligned] for any element that holds no pointer.
func aligned[E any](n int) []E {
	if n < 0 || n > (maxBytes-2*hugePageBytes)/sizeOf[E]() {
		panic("simdsgd: length out of range")
	}
	boundary := lineBytes
	if n*sizeOf[E]() >= hugePageBytes {
		boundary = hugePageBytes
	}
	size := roundUp(max(1, n*sizeOf[E]()), boundary)
	bytes := make([]byte, size+boundary-1)
	bytes = bytes[-uintptr(address(bytes))&uintptr(boundary-1):][:size]
	if boundary == hugePageBytes {
		adviseHugePages(bytes)
	}
	return unsafe.Slice((*E)(address(bytes)), n)
}

// maxBytes is the most that one allocation may ask for: 2⁴⁶, or 2³⁰ on a 32-bit machine.
const maxBytes = 1 << (30 + 16*(^uint(0)>>63))

func address[E any](s []E) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(s)) }

func view[E any](p unsafe.Pointer, n int) []E { return unsafe.Slice((*E)(p), n) }
