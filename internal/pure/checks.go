package pure

import (
	"fmt"
	"slices"
	"unsafe"
)

// CheckIndices panics as a plain loop would, at the first index that is outside a slice of that length.
func CheckIndices(index []int32, length int) {
	// Two indices share a word. One is bad if it has its top bit, or gains that with 2³¹ − length.
	const tops = 1<<63 | 1<<31
	room := (1<<31 - min(uint64(length), 1<<31)) * (1<<32 + 1)
	flags := func(i, j int32) uint64 {
		both := uint64(uint32(i)) | uint64(uint32(j))<<32
		return both | (both + room)
	}
	for len(index) >= 8 {
		if (flags(index[0], index[1])|flags(index[2], index[3])|flags(index[4], index[5])|flags(index[6], index[7]))&tops != 0 {
			break
		}
		index = index[8:]
	}
	y := unsafe.Slice(new(struct{}), length) // takes no memory
	for _, j := range index {
		_ = y[j]
	}
}

// CheckSparse returns an error unless the indices are distinct, within a dimension, and as many as the values.
func CheckSparse(dim int, index []int32, values int) error {
	if dim < 0 {
		return fmt.Errorf("dimension %d is negative", dim)
	}
	if len(index) != values {
		return fmt.Errorf("%d indices for %d values", len(index), values)
	}
	ascending, previous := true, int32(-1)
	for _, j := range index {
		if j < 0 || int(j) >= dim {
			return fmt.Errorf("index %d is outside dimension %d", j, dim)
		}
		ascending = ascending && j > previous
		previous = j
	}
	if ascending {
		return nil
	}
	sorted := append(make([]int32, 0, 256), index...)
	slices.Sort(sorted)
	for k, j := range sorted[1:] {
		if j == sorted[k] {
			return fmt.Errorf("index %d is repeated", j)
		}
	}
	return nil
}

// lengthError is the panic for lengths that differ.
type lengthError struct{ x, y int }

func (e lengthError) Error() string {
	return fmt.Sprintf("simdsgd: lengths differ: %d and %d", e.x, e.y)
}

// CheckLengths panics unless two lengths are equal.
func CheckLengths(x, y int) {
	if x != y {
		panic(lengthError{x, y})
	}
}
