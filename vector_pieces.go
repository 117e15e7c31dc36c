package simdsgd

import (
	"fmt"
	"iter"
)

// Each function here checks a call, reports it to the race detector, and runs it
// in pure Go or hands it back to the assembly in pieces.

// pieceLength is the most elements that assembly takes at once: well under a
// millisecond's worth, for it cannot be preempted.
const pieceLength = 1 << 16

// cuts yields the bounds of the pieces of n elements.
func cuts(n int) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for from := 0; from < n && yield(from, from+min(pieceLength, n-from)); from += pieceLength {
			preemptible()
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
func reported[T Float](kind int) Kernels[T] { return Kernels[T]{int(isaOf(kind)) << isaShift} }

func dotPieces[T Float](kind int, x, y []T) (sum T) {
	checkLengths(len(x), len(y))
	raceRead(x)
	raceRead(y)
	if isaOf(kind) == Go {
		return dotGo(x, y)
	}
	for from, to := range cuts(len(x)) {
		sum += reported[T](kind).Dot(x[from:to], y[from:to])
	}
	return sum
}

func axpyPieces[T Float](kind int, a T, x, y []T) {
	checkLengths(len(x), len(y))
	raceRead(x)
	raceWrite(y)
	if isaOf(kind) == Go {
		axpyGo(a, x, y)
		return
	}
	for from, to := range cuts(len(x)) {
		reported[T](kind).Axpy(a, x[from:to], y[from:to])
	}
}

func axpyDotPieces[T Float](kind int, a T, x, y, z []T) (sum T) {
	checkLengths(len(x), len(y))
	checkLengths(len(y), len(z))
	raceRead(x)
	raceWrite(y)
	raceRead(z)
	if isaOf(kind) == Go {
		return axpyDotGo(a, x, y, z)
	}
	for from, to := range cuts(len(x)) {
		sum += reported[T](kind).AxpyDot(a, x[from:to], y[from:to], z[from:to])
	}
	return sum
}

func scalePieces[T Float](kind int, a T, x []T) {
	raceWrite(x)
	if isaOf(kind) == Go {
		scaleGo(a, x)
		return
	}
	for from, to := range cuts(len(x)) {
		reported[T](kind).Scale(a, x[from:to])
	}
}

func sparseDotPieces[T Float](kind int, index []int32, value, y []T) (sum T) {
	raceRead(value)
	raceEach(raceRead, index, y)
	if isaOf(kind) == Go {
		return sparseDotGo(index, value, y)
	}
	for from, to := range cuts(len(index)) {
		sum += reported[T](kind).SparseDot(sparseOf(len(y), index[from:to], value[from:to]), y)
	}
	return sum
}

func sparseAxpyPieces[T Float](kind int, a T, index []int32, value, y []T) {
	raceRead(value)
	raceEach(raceWrite, index, y)
	if isaOf(kind) == Go {
		sparseAxpyGo(a, index, value, y)
		return
	}
	for from, to := range cuts(len(index)) {
		reported[T](kind).SparseAxpy(a, sparseOf(len(y), index[from:to], value[from:to]), y)
	}
}

func raceEach[T Float](report func([]T), index []int32, y []T) {
	if raceEnabled {
		for _, j := range index {
			report(y[j : j+1])
		}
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
