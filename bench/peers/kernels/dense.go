package main

import (
	"github.com/tphakala/simd/f32"
	"github.com/tphakala/simd/f64"
	"github.com/viterin/vek"
	"github.com/viterin/vek/vek32"
	blas "gonum.org/v1/gonum/blas/gonum" // what blas32 calls, without its wrapper
	"gonum.org/v1/gonum/floats"

	"github.com/simdsgd/simdsgd"
)

//go:noinline
func dots[T simdsgd.Float]() []entrant[T] {
	return []entrant[T]{
		{"simdsgd", ours, func(w *work[T]) {
			for _, c := range w.calls {
				w.sink = simdsgd.Dot(c.x, c.y)
			}
		}},
		{"avx2", lower, func(w *work[T]) {
			for _, c := range w.calls {
				w.sink = w.lower.Dot(c.x, c.y)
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

//go:noinline
func axpys[T simdsgd.Float]() []entrant[T] {
	return []entrant[T]{
		{"simdsgd", ours, func(w *work[T]) {
			for _, c := range w.calls {
				simdsgd.Axpy(factor, c.x, c.y)
			}
		}},
		{"avx2", lower, func(w *work[T]) {
			for _, c := range w.calls {
				w.lower.Axpy(factor, c.x, c.y)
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

//go:noinline
func axpyDots[T simdsgd.Float]() []entrant[T] {
	return []entrant[T]{
		{"simdsgd", ours, func(w *work[T]) {
			for _, c := range w.calls {
				w.sink = simdsgd.AxpyDot(factor, c.x, c.y, c.x)
			}
		}},
		{"avx2", lower, func(w *work[T]) {
			for _, c := range w.calls {
				w.sink = w.lower.AxpyDot(factor, c.x, c.y, c.x)
			}
		}},
	}
}

// No peer has the two in one call.
func axpyDots32() []entrant[float32] {
	return []entrant[float32]{
		{"gonum", goPeer, func(w *work[float32]) {
			for _, c := range w.calls {
				blas.Implementation{}.Saxpy(len(c.x), factor, c.x, 1, c.y, 1)
				w.sink = blas.Implementation{}.Sdot(len(c.x), c.x, 1, c.y, 1)
			}
		}},
		{"tphakala", goPeer, func(w *work[float32]) {
			for _, c := range w.calls {
				f32.AddScaled(c.y, factor, c.x)
				w.sink = f32.DotProduct(c.x, c.y)
			}
		}},
	}
}

func axpyDots64() []entrant[float64] {
	return []entrant[float64]{
		{"gonum", goPeer, func(w *work[float64]) {
			for _, c := range w.calls {
				floats.AddScaled(c.y, factor, c.x)
				w.sink = floats.Dot(c.x, c.y)
			}
		}},
		{"tphakala", goPeer, func(w *work[float64]) {
			for _, c := range w.calls {
				f64.AddScaled(c.y, factor, c.x)
				w.sink = f64.DotProduct(c.x, c.y)
			}
		}},
	}
}

// Scaling by −1 again and again keeps the values in range.
//
//go:noinline
func scales[T simdsgd.Float]() []entrant[T] {
	return []entrant[T]{
		{"simdsgd", ours, func(w *work[T]) {
			for _, c := range w.calls {
				simdsgd.Scale(-1, c.y)
			}
		}},
		{"avx2", lower, func(w *work[T]) {
			for _, c := range w.calls {
				w.lower.Scale(-1, c.y)
			}
		}},
	}
}

func scales32() []entrant[float32] {
	return []entrant[float32]{
		{"gonum", goPeer, func(w *work[float32]) {
			for _, c := range w.calls {
				blas.Implementation{}.Sscal(len(c.y), -1, c.y, 1)
			}
		}},
		{"tphakala", goPeer, func(w *work[float32]) {
			for _, c := range w.calls {
				f32.Scale(c.y, c.y, -1)
			}
		}},
		{"vek", goPeer, func(w *work[float32]) {
			for _, c := range w.calls {
				vek32.MulNumber_Inplace(c.y, -1)
			}
		}},
	}
}

func scales64() []entrant[float64] {
	return []entrant[float64]{
		{"gonum", goPeer, func(w *work[float64]) {
			for _, c := range w.calls {
				floats.Scale(-1, c.y)
			}
		}},
		{"tphakala", goPeer, func(w *work[float64]) {
			for _, c := range w.calls {
				f64.Scale(c.y, c.y, -1)
			}
		}},
		{"vek", goPeer, func(w *work[float64]) {
			for _, c := range w.calls {
				vek.MulNumber_Inplace(c.y, -1)
			}
		}},
	}
}

// In a step of least squares, the axpy waits for the dot, and the next dot for the axpy.
//
//go:noinline
func steps[T simdsgd.Float]() []entrant[T] {
	return []entrant[T]{
		{"simdsgd", ours, func(w *work[T]) {
			for _, c := range w.calls {
				simdsgd.Axpy(factor*(1-simdsgd.Dot(c.x, c.y)), c.x, c.y)
			}
		}},
		{"avx2", lower, func(w *work[T]) {
			for _, c := range w.calls {
				w.lower.Axpy(factor*(1-w.lower.Dot(c.x, c.y)), c.x, c.y)
			}
		}},
	}
}

func steps32() []entrant[float32] {
	return []entrant[float32]{
		{"gonum", goPeer, func(w *work[float32]) {
			for _, c := range w.calls {
				dot := blas.Implementation{}.Sdot(len(c.x), c.x, 1, c.y, 1)
				blas.Implementation{}.Saxpy(len(c.x), factor*(1-dot), c.x, 1, c.y, 1)
			}
		}},
		{"tphakala", goPeer, func(w *work[float32]) {
			for _, c := range w.calls {
				f32.AddScaled(c.y, factor*(1-f32.DotProduct(c.x, c.y)), c.x)
			}
		}},
	}
}

func steps64() []entrant[float64] {
	return []entrant[float64]{
		{"gonum", goPeer, func(w *work[float64]) {
			for _, c := range w.calls {
				floats.AddScaled(c.y, factor*(1-floats.Dot(c.x, c.y)), c.x)
			}
		}},
		{"tphakala", goPeer, func(w *work[float64]) {
			for _, c := range w.calls {
				f64.AddScaled(c.y, factor*(1-f64.DotProduct(c.x, c.y)), c.x)
			}
		}},
	}
}
