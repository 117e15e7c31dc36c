package main

import "github.com/simdsgd/simdsgd"

// operation is what a contest times.
type operation string

const (
	dot         operation = "dot"
	axpy        operation = "axpy"
	axpyDot     operation = "axpy-dot"
	step        operation = "step"  // of least squares: the axpy waits for the dot, and the next dot for the axpy
	scale       operation = "scale" // by −1, which keeps the values in range
	dots        operation = "dots"  // the x of a call is all the rows
	indexedDot  operation = "indexed dot"
	indexedAxpy operation = "indexed axpy"
	sparseDot   operation = "sparse dot"
	sparseAxpy  operation = "sparse axpy"
)

// factor is the a of every axpy.
const factor = 1e-3

type contest struct {
	operation
	shapes []shape
	orElse operation // for an entrant that has no loop for the operation itself
}

var contests = []contest{
	{dot, denseShapes, ""},
	{axpy, denseShapes, ""},
	{axpyDot, denseShapes, ""},
	{step, repeatedShapes, ""},
	{scale, denseShapes, ""},
	{dots, rowShapes, ""},
	{indexedDot, indexedShapes, sparseDot},
	{indexedAxpy, indexedShapes, sparseAxpy},
	{sparseDot, sparseShapes, ""},
	{sparseAxpy, sparseShapes, ""},
}

// entrant is a library. The generic functions that return one are go:noinline, for Go inlines nothing into a copy of a closure.
type entrant[T simdsgd.Float] struct {
	name     string
	isGoPeer bool // whether ours is held against it; the others are there for reference
	loops    loops[T]
}

// loops make every call of some work. Each entrant has loops of its own, so that its
// calls are direct, and inlined where they would be in a user's program.
type loops[T simdsgd.Float] map[operation]func(*work[T])

// loop returns what e runs in a contest, or nil if it takes no part.
func (e entrant[T]) loop(c contest) func(*work[T]) {
	if own := e.loops[c.operation]; own != nil {
		return own
	}
	return e.loops[c.orElse]
}
