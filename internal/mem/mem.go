// Package mem provides aligned memory on huge pages, and tells the race detector what assembly touches.
package mem

import (
	"unsafe"

	"github.com/simdsgd/simdsgd/internal/rows/abi"
)

const hugePageBytes = 2 << 20

// MaxBytes is the most that one allocation may ask for: 2⁴⁶, or 2³⁰ on a 32-bit machine.
const MaxBytes = 1 << (30 + 16*(^uint(0)>>63))

// SizeOf returns the size of an E.
func SizeOf[E any]() int {
	var e E
	return int(unsafe.Sizeof(e))
}

// RoundUp returns the least multiple of a power of two that is n or more.
func RoundUp[I int | int64](n, power I) I { return (n + power - 1) &^ (power - 1) }

// Aligned returns n zeros that start on a cache line and, if they are many, lie on
// huge pages where the operating system offers them. An E must hold no pointer.
func Aligned[E any](n int) []E {
	if n < 0 || n > (MaxBytes-2*hugePageBytes)/SizeOf[E]() {
		panic("simdsgd: length out of range")
	}
	boundary := abi.LineBytes
	if n*SizeOf[E]() >= hugePageBytes {
		boundary = hugePageBytes
	}
	size := RoundUp(max(1, n*SizeOf[E]()), boundary)
	bytes := make([]byte, size+boundary-1)
	bytes = bytes[-uintptr(Address(bytes))&uintptr(boundary-1):][:size]
	if boundary == hugePageBytes {
		adviseHugePages(bytes)
		// If Go has used this memory before, it is on small pages, and has just been cleared there.
		discard(bytes)
	}
	return View[E](Address(bytes), n)
}

// Release lets the operating system take back the whole huge pages in s, whose contents are no longer needed.
func Release(s []byte) {
	skip := int(-uintptr(Address(s)) % hugePageBytes)
	if pages := (len(s) - skip) / hugePageBytes; pages > 0 {
		discard(s[skip:][:pages*hugePageBytes])
	}
}

// Address returns where s starts.
func Address[E any](s []E) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(s)) }

// View returns the n elements at p.
func View[E any](p unsafe.Pointer, n int) []E { return unsafe.Slice((*E)(p), n) }
