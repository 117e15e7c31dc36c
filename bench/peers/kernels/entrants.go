package main

import (
	"slices"

	"github.com/simdsgd/simdsgd"
)

// entrant makes every call of some work. Each has a loop of its own, so that its
// calls are direct, and inlined where they would be in a user's program. The generic
// functions that return entrants are go:noinline, for Go inlines nothing into a copy of a closure.
type entrant[T simdsgd.Float] struct {
	name string
	role role
	run  func(*work[T])
}

type role int

const (
	ours role = iota
	goPeer
	lower // our own kernel on AVX2, where the CPU has a better one
	reference
)

type contest[T simdsgd.Float] struct {
	name     string
	shapes   []shape
	entrants []entrant[T] // ours first
}

// factor is the a of every axpy.
const factor = 1e-3

func contests32() []contest[float32] {
	return []contest[float32]{
		{"dot", denseShapes, slices.Concat(dots[float32](), dots32(), openBLAS[float32](false))},
		{"axpy", denseShapes, slices.Concat(axpys[float32](), axpys32(), openBLAS[float32](true))},
		{"axpy-dot", denseShapes, append(axpyDots[float32](), axpyDots32()...)},
		{"step", repeatedShapes, append(steps[float32](), steps32()...)},
		{"scale", denseShapes, append(scales[float32](), scales32()...)},
		{"dots", rowShapes, append(manyDots[float32](), manyDots32()...)},
		{"indexed dot", indexedShapes, indexedDots[float32]()},
		{"indexed axpy", indexedShapes, indexedAxpys[float32]()},
		{"sparse dot", sparseShapes, sparseDots[float32]()},
		{"sparse axpy", sparseShapes, sparseAxpys[float32]()},
	}
}

func contests64() []contest[float64] {
	return []contest[float64]{
		{"dot", denseShapes, slices.Concat(dots[float64](), dots64(), openBLAS[float64](false))},
		{"axpy", denseShapes, slices.Concat(axpys[float64](), axpys64(), openBLAS[float64](true))},
		{"axpy-dot", denseShapes, append(axpyDots[float64](), axpyDots64()...)},
		{"step", repeatedShapes, append(steps[float64](), steps64()...)},
		{"scale", denseShapes, append(scales[float64](), scales64()...)},
		{"dots", rowShapes, append(manyDots[float64](), manyDots64()...)},
		{"indexed dot", indexedShapes, append(indexedDots[float64](), sparseDots64()...)},
		{"indexed axpy", indexedShapes, append(indexedAxpys[float64](), sparseAxpys64()...)},
		{"sparse dot", sparseShapes, append(sparseDots[float64](), sparseDots64()...)},
		{"sparse axpy", sparseShapes, append(sparseAxpys[float64](), sparseAxpys64()...)},
	}
}
