package main

import (
	"slices"

	sparseblas "github.com/james-bowman/sparse/blas"
	"github.com/tphakala/simd/f32"
	"github.com/tphakala/simd/f64"
	"github.com/viterin/vek"
	"github.com/viterin/vek/vek32"
	blas "gonum.org/v1/gonum/blas/gonum" // what blas32 calls, without its wrapper
	"gonum.org/v1/gonum/floats"

	"github.com/simdsgd/simdsgd"
)

// entrant makes every call of some work. Each has a loop of its own, so that its
// calls are direct, and inlined where they would be in a user's program.
type entrant[T simdsgd.Float] struct {
	name string
	role role
	run  func(*work[T])
}

type role int

const (
	ours role = iota
	goPeer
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
		{"sparse dot", sparseShapes, sparseDots[float32]()},
		{"sparse axpy", sparseShapes, sparseAxpys[float32]()},
	}
}

func contests64() []contest[float64] {
	return []contest[float64]{
		{"dot", denseShapes, slices.Concat(dots[float64](), dots64(), openBLAS[float64](false))},
		{"axpy", denseShapes, slices.Concat(axpys[float64](), axpys64(), openBLAS[float64](true))},
		{"sparse dot", sparseShapes, append(sparseDots[float64](), sparseDots64()...)},
		{"sparse axpy", sparseShapes, append(sparseAxpys[float64](), sparseAxpys64()...)},
	}
}

func dots[T simdsgd.Float]() []entrant[T] {
	return []entrant[T]{
		{"simdsgd", ours, func(w *work[T]) {
			for _, c := range w.calls {
				w.sink = simdsgd.Dot(c.x, c.y)
			}
		}},
		{"plain loop", reference, func(w *work[T]) {
			for _, c := range w.calls {
				var dot T
				for i, x := range c.x {
					dot += x * c.y[i]
				}
				w.sink = dot
			}
		}},
	}
}

func axpys[T simdsgd.Float]() []entrant[T] {
	return []entrant[T]{
		{"simdsgd", ours, func(w *work[T]) {
			for _, c := range w.calls {
				simdsgd.Axpy(factor, c.x, c.y)
			}
		}},
		{"plain loop", reference, func(w *work[T]) {
			for _, c := range w.calls {
				for i, x := range c.x {
					c.y[i] += factor * x
				}
			}
		}},
	}
}

func sparseDots[T simdsgd.Float]() []entrant[T] {
	return []entrant[T]{
		{"simdsgd", ours, func(w *work[T]) {
			for i, c := range w.calls {
				w.sink = simdsgd.SparseDot(w.sparse[i].x, c.y)
			}
		}},
		{"plain loop", goPeer, func(w *work[T]) {
			for i, c := range w.calls {
				var dot T
				for k, j := range w.sparse[i].index {
					dot += c.x[k] * c.y[j]
				}
				w.sink = dot
			}
		}},
	}
}

func sparseAxpys[T simdsgd.Float]() []entrant[T] {
	return []entrant[T]{
		{"simdsgd", ours, func(w *work[T]) {
			for i, c := range w.calls {
				simdsgd.SparseAxpy(factor, w.sparse[i].x, c.y)
			}
		}},
		{"plain loop", goPeer, func(w *work[T]) {
			for i, c := range w.calls {
				for k, j := range w.sparse[i].index {
					c.y[j] += factor * c.x[k]
				}
			}
		}},
	}
}

func dots32() []entrant[float32] {
	return []entrant[float32]{
		{"gonum", goPeer, func(w *work[float32]) {
			for _, c := range w.calls {
				w.sink = blas.Implementation{}.Sdot(len(c.x), c.x, 1, c.y, 1)
			}
		}},
		{"tphakala", goPeer, func(w *work[float32]) {
			for _, c := range w.calls {
				w.sink = f32.DotProduct(c.x, c.y)
			}
		}},
		{"vek", goPeer, func(w *work[float32]) {
			for _, c := range w.calls {
				w.sink = vek32.Dot(c.x, c.y)
			}
		}},
	}
}

func dots64() []entrant[float64] {
	return []entrant[float64]{
		{"gonum", goPeer, func(w *work[float64]) {
			for _, c := range w.calls {
				w.sink = floats.Dot(c.x, c.y)
			}
		}},
		{"tphakala", goPeer, func(w *work[float64]) {
			for _, c := range w.calls {
				w.sink = f64.DotProduct(c.x, c.y)
			}
		}},
		{"vek", goPeer, func(w *work[float64]) {
			for _, c := range w.calls {
				w.sink = vek.Dot(c.x, c.y)
			}
		}},
	}
}

// vek has no axpy.
func axpys32() []entrant[float32] {
	return []entrant[float32]{
		{"gonum", goPeer, func(w *work[float32]) {
			for _, c := range w.calls {
				blas.Implementation{}.Saxpy(len(c.x), factor, c.x, 1, c.y, 1)
			}
		}},
		{"tphakala", goPeer, func(w *work[float32]) {
			for _, c := range w.calls {
				f32.AddScaled(c.y, factor, c.x)
			}
		}},
	}
}

func axpys64() []entrant[float64] {
	return []entrant[float64]{
		{"gonum", goPeer, func(w *work[float64]) {
			for _, c := range w.calls {
				floats.AddScaled(c.y, factor, c.x)
			}
		}},
		{"tphakala", goPeer, func(w *work[float64]) {
			for _, c := range w.calls {
				f64.AddScaled(c.y, factor, c.x)
			}
		}},
	}
}

func sparseDots64() []entrant[float64] {
	return []entrant[float64]{
		{"james-bowman", goPeer, func(w *work[float64]) {
			for i, c := range w.calls {
				w.sink = sparseblas.Dusdot(c.x, w.sparse[i].indexes, c.y, 1)
			}
		}},
	}
}

func sparseAxpys64() []entrant[float64] {
	return []entrant[float64]{
		{"james-bowman", goPeer, func(w *work[float64]) {
			for i, c := range w.calls {
				sparseblas.Dusaxpy(factor, c.x, w.sparse[i].indexes, c.y, 1)
			}
		}},
	}
}
