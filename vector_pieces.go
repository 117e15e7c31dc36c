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

// An entry in assembly, such as dotEntry, calls its function here, dotPieces, for lengths that differ, long vectors,
// pure Go and builds with the race detector. That checks the call, reports it to the detector, and runs it in
// pure Go or sends it back to the entry in pieces. Sums are cut for pure Go too: a long one would stop growing in float32.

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

// preemptible lets the runtime stop the goroutine, which it does in the prologue of any function that calls another.
//
//go:noinline
func preemptible() { leaf() }

//go:noinline
func leaf() {}

// reported returns kernels that do not report to the race detector, for the pieces of a call that already has.
func reported[T Float](kind int) Kernels[T] { return Kernels[T]{int(isaOf(kind)) << abi.ISAShift} }

// inOnePieceOfGo reports whether a sum is for pure Go, and needs no cut.
func inOnePieceOfGo(kind, n int) bool { return isaOf(kind) == Go && n <= abi.PieceLength }

func dotPieces[T Float](kind int, result *T, x, y []T) {
	pure.CheckLengths(len(x), len(y))
	mem.RaceRead(x)
	mem.RaceRead(y)
	if inOnePieceOfGo(kind, len(x)) {
		*result = pure.Dot(x, y)
		return
	}
	var sum T
	for from, to := range cuts(len(x)) {
		sum += reported[T](kind).Dot(x[from:to], y[from:to])
	}
	*result = sum
}

func axpyPieces[T Float](kind int, a *T, x, y []T) {
	pure.CheckLengths(len(x), len(y))
	mem.RaceRead(x)
	mem.RaceWrite(y)
	if isaOf(kind) == Go {
		pure.Axpy(*a, x, y)
		return
	}
	for from, to := range cuts(len(x)) {
		reported[T](kind).Axpy(*a, x[from:to], y[from:to])
	}
}

// axpyDotPieces leaves its result in place of a.
func axpyDotPieces[T Float](kind int, a *T, x, y, z []T) {
	pure.CheckLengths(len(x), len(y))
	pure.CheckLengths(len(y), len(z))
	mem.RaceRead(x)
	mem.RaceWrite(y)
	mem.RaceRead(z)
	if inOnePieceOfGo(kind, len(x)) {
		*a = pure.AxpyDot(*a, x, y, z)
		return
	}
	var sum T
	for from, to := range cuts(len(x)) {
		sum += reported[T](kind).AxpyDot(*a, x[from:to], y[from:to], z[from:to])
	}
	*a = sum
}

func scalePieces[T Float](kind int, a *T, x []T) {
	mem.RaceWrite(x)
	if isaOf(kind) == Go {
		pure.Scale(*a, x)
		return
	}
	for from, to := range cuts(len(x)) {
		reported[T](kind).Scale(*a, x[from:to])
	}
}

func dotsPieces[T Float](kind int, first *T, rows, x []T, count int) {
	out, columns := unsafe.Slice(first, count), len(x)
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
			dotPieces(kind, &out[i], rows[i*columns:][:columns], x)
		}
	case isaOf(kind) == Go:
		pure.Dots(rows, x, out)
	default:
		// The assembly takes rows in fours, and up to four pieces in a call.
		for len(out) > 0 {
			n := min(len(out), 4*(abi.PieceLength/columns))
			reported[T](kind).Dots(rows[:n*columns], x, out[:n])
			rows, out = rows[n*columns:], out[n:]
			preemptible()
		}
	}
}

func indexedDotPieces[T Float](kind int, result *T, value, y []T, index []int32) {
	pure.CheckLengths(len(index), len(value))
	mem.RaceRead(value)
	raceEach(mem.RaceRead, index, y)
	if inOnePieceOfGo(kind, len(index)) {
		*result = pure.SparseDot(index, value, y)
		return
	}
	var sum T
	for from, to := range cuts(len(index)) {
		sum += reported[T](kind).IndexedDot(index[from:to], value[from:to], y)
	}
	*result = sum
}

// sparseDotPieces has no check of the indices. To share a body with indexedDotPieces would slow short calls in pure Go by a tenth.
func sparseDotPieces[T Float](kind int, result *T, value, y []T, first *int32, dim int) {
	pure.CheckLengths(dim, len(y))
	index := unsafe.Slice(first, len(value))
	mem.RaceRead(value)
	raceEach(mem.RaceRead, index, y)
	if inOnePieceOfGo(kind, len(index)) {
		*result = pure.SparseDot(index, value, y)
		return
	}
	var sum T
	for from, to := range cuts(len(index)) {
		sum += reported[T](kind).SparseDot(sparseOf(len(y), index[from:to], value[from:to]), y)
	}
	*result = sum
}

func indexedAxpyPieces[T Float](kind int, a *T, value, y []T, index []int32) {
	pure.CheckLengths(len(index), len(value))
	if isaOf(kind) == Go {
		pure.CheckIndices(index, len(y))
	} else {
		for from, to := range cuts(len(index)) {
			indexRangeEntry(kind, nil, nil, to-from, nil, len(y), mem.Address(index[from:]), to-from)
		}
	}
	sparseAxpyPieces(kind, a, value, y, unsafe.SliceData(index), len(y))
}

func sparseAxpyPieces[T Float](kind int, a *T, value, y []T, first *int32, dim int) {
	pure.CheckLengths(dim, len(y))
	index := unsafe.Slice(first, len(value))
	mem.RaceRead(value)
	raceEach(mem.RaceWrite, index, y)
	if isaOf(kind) == Go {
		pure.SparseAxpy(*a, index, value, y)
		return
	}
	for from, to := range cuts(len(index)) {
		reported[T](kind).SparseAxpy(*a, sparseOf(len(y), index[from:to], value[from:to]), y)
	}
}

func raceEach[T Float](report func([]T), index []int32, y []T) {
	if mem.RaceEnabled {
		mem.RaceRead(index)
		pure.CheckIndices(index, len(y))
		for _, j := range index {
			report(y[j : j+1])
		}
	}
}

// Only the assembly calls these, which a linter cannot see.
var _ = [...]any{indexRangeInGo, badIndexInGo}

func indexRangeInGo(_ int, _, _ unsafe.Pointer, _ int, _ unsafe.Pointer, ny int, index unsafe.Pointer, nindex int) {
	pure.CheckIndices(mem.View[int32](index, nindex), ny)
}

// badIndexInGo is where an indexed kernel continues when it finds an index out of range.
func badIndexInGo(_ int, _, _ unsafe.Pointer, _ int, _ unsafe.Pointer, ny int, index unsafe.Pointer, nindex int) {
	pure.CheckIndices(mem.View[int32](index, nindex), ny)
	panic("simdsgd: the indices changed during the call")
}
