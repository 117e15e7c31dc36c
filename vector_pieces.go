package simdsgd

import (
	"fmt"
	"iter"
	"math/bits"
	"unsafe"

	"github.com/simdsgd/simdsgd/internal/mem"
	"github.com/simdsgd/simdsgd/internal/pure"
	"github.com/simdsgd/simdsgd/internal/rows/abi"
)

// Each function here checks a call, reports it to the race detector, and runs it in pure Go or, in
// pieces, back in the assembly. Sums are cut in Go too: a long one would stop growing in float32.

// cuts yields the bounds of the pieces of n elements.
func cuts(n int) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for from := 0; from < n; from += abi.PieceLength {
			if from > 0 {
				preemptible()
			}
			if !yield(from, from+min(abi.PieceLength, n-from)) {
				return
			}
		}
	}
}

// preemptible lets the runtime stop the goroutine, which it does in the prologue
// of any function that calls another.
//
//go:noinline
func preemptible() { leaf() }

//go:noinline
func leaf() {}

// reported returns the kernels that take a call of that kind straight to assembly.
func reported[T Float](kind int) Kernels[T] { return Kernels[T]{int(isaOf(kind)) << abi.ISAShift} }

// inOnePieceOfGo reports whether a sum in pure Go can skip the loop over pieces, which costs a short one a fifth.
func inOnePieceOfGo(kind, n int) bool { return isaOf(kind) == Go && n <= abi.PieceLength }

func dotPieces[T Float](kind int, x, y []T) (sum T) {
	checkLengths(len(x), len(y))
	mem.RaceRead(x)
	mem.RaceRead(y)
	if inOnePieceOfGo(kind, len(x)) {
		return pure.Dot(x, y)
	}
	for from, to := range cuts(len(x)) {
		if isaOf(kind) == Go {
			sum += pure.Dot(x[from:to], y[from:to])
		} else {
			sum += reported[T](kind).Dot(x[from:to], y[from:to])
		}
	}
	return sum
}

func axpyPieces[T Float](kind int, a T, x, y []T) {
	checkLengths(len(x), len(y))
	mem.RaceRead(x)
	mem.RaceWrite(y)
	if isaOf(kind) == Go {
		pure.Axpy(a, x, y)
		return
	}
	for from, to := range cuts(len(x)) {
		reported[T](kind).Axpy(a, x[from:to], y[from:to])
	}
}

func axpyDotPieces[T Float](kind int, a T, x, y, z []T) (sum T) {
	checkLengths(len(x), len(y))
	checkLengths(len(y), len(z))
	mem.RaceRead(x)
	mem.RaceWrite(y)
	mem.RaceRead(z)
	if inOnePieceOfGo(kind, len(x)) {
		return pure.AxpyDot(a, x, y, z)
	}
	for from, to := range cuts(len(x)) {
		if isaOf(kind) == Go {
			sum += pure.AxpyDot(a, x[from:to], y[from:to], z[from:to])
		} else {
			sum += reported[T](kind).AxpyDot(a, x[from:to], y[from:to], z[from:to])
		}
	}
	return sum
}

func scalePieces[T Float](kind int, a T, x []T) {
	mem.RaceWrite(x)
	if isaOf(kind) == Go {
		pure.Scale(a, x)
		return
	}
	for from, to := range cuts(len(x)) {
		reported[T](kind).Scale(a, x[from:to])
	}
}

func dotsPieces[T Float](kind int, rows, x, out []T) {
	columns := len(x)
	high, elements := bits.Mul(uint(len(out)), uint(columns))
	if high != 0 || elements != uint(len(rows)) {
		panic(fmt.Sprintf("simdsgd: lengths differ: %d elements are not %d rows of %d", len(rows), len(out), columns))
	}
	mem.RaceRead(rows)
	mem.RaceRead(x)
	mem.RaceWrite(out)
	switch {
	case columns == 0:
		clear(out)
	case columns > abi.PieceLength:
		for i := range out {
			out[i] = dotPieces(kind, rows[i*columns:][:columns], x)
		}
	case isaOf(kind) == Go:
		pure.Dots(rows, x, out)
	default:
		// The assembly takes rows in fours, and up to four pieces in a call.
		for len(out) > 0 {
			count := min(len(out), 4*(abi.PieceLength/columns))
			reported[T](kind).Dots(rows[:count*columns], x, out[:count])
			rows, out = rows[count*columns:], out[count:]
			preemptible()
		}
	}
}

func indexedDotPieces[T Float](kind int, index []int32, value, y []T) (sum T) {
	mem.RaceRead(value)
	raceEach(mem.RaceRead, index, y)
	if inOnePieceOfGo(kind, len(index)) {
		return pure.SparseDot(index, value, y)
	}
	for from, to := range cuts(len(index)) {
		if isaOf(kind) == Go {
			sum += pure.SparseDot(index[from:to], value[from:to], y)
		} else {
			sum += reported[T](kind).IndexedDot(index[from:to], value[from:to], y)
		}
	}
	return sum
}

func sparseAxpyPieces[T Float](kind int, a T, index []int32, value, y []T) {
	mem.RaceRead(value)
	raceEach(mem.RaceWrite, index, y)
	if isaOf(kind) == Go {
		pure.SparseAxpy(a, index, value, y)
		return
	}
	for from, to := range cuts(len(index)) {
		reported[T](kind).SparseAxpy(a, sparseOf(len(y), index[from:to], value[from:to]), y)
	}
}

func raceEach[T Float](report func([]T), index []int32, y []T) {
	if mem.RaceEnabled {
		mem.RaceRead(index)
		checkIndices(index, len(y))
		for _, j := range index {
			report(y[j : j+1])
		}
	}
}

// checkIndexPieces is [checkIndices] on the instruction set of the call.
func checkIndexPieces(kind int, index []int32, length int) {
	if isaOf(kind) == Go {
		checkIndices(index, length)
		return
	}
	for from, to := range cuts(len(index)) {
		indexRangeEntry(kind, nil, nil, to-from, nil, length, mem.Address(index[from:]), to-from)
	}
}

// checkIndices panics as a plain loop would, at the first index that is outside a slice of that length.
func checkIndices(index []int32, length int) {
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

// lengthError is the panic for lengths that differ.
type lengthError struct{ x, y int }

func (e lengthError) Error() string {
	return fmt.Sprintf("simdsgd: lengths differ: %d and %d", e.x, e.y)
}

func checkLengths(x, y int) {
	if x != y {
		panic(lengthError{x, y})
	}
}
