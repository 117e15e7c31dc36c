package simdsgd

import "fmt"

// Dot returns Σ x[i]·y[i].
func Dot[T Float](x, y []T) T { return Best[T]().Dot(x, y) }

// SquaredNorm returns Σ x[i]².
func SquaredNorm[T Float](x []T) T { return Best[T]().SquaredNorm(x) }

// Axpy does y[i] += a·x[i].
func Axpy[T Float](a T, x, y []T) { Best[T]().Axpy(a, x, y) }

// AxpyDot does y[i] += a·x[i] and returns Σ y[i]·z[i] of the new y.
func AxpyDot[T Float](a T, x, y, z []T) T { return Best[T]().AxpyDot(a, x, y, z) }

// Scale does x[i] *= a.
func Scale[T Float](a T, x []T) { Best[T]().Scale(a, x) }

// SparseDot returns Σ value[k]·y[index[k]].
func SparseDot[T Float](x Sparse[T], y []T) T { return Best[T]().SparseDot(x, y) }

// SparseAxpy does y[index[k]] += a·value[k].
func SparseAxpy[T Float](a T, x Sparse[T], y []T) { Best[T]().SparseAxpy(a, x, y) }

// Dot is [Dot] on the instruction set of k.
func (k Kernels[T]) Dot(x, y []T) T { checkLengths(len(x), len(y)); return dotGo(x, y) }

// SquaredNorm is [SquaredNorm] on the instruction set of k.
func (k Kernels[T]) SquaredNorm(x []T) T { return dotGo(x, x) }

// Axpy is [Axpy] on the instruction set of k.
func (k Kernels[T]) Axpy(a T, x, y []T) { checkLengths(len(x), len(y)); axpyGo(a, x, y) }

// AxpyDot is [AxpyDot] on the instruction set of k.
func (k Kernels[T]) AxpyDot(a T, x, y, z []T) T { k.Axpy(a, x, y); return k.Dot(y, z) }

// Scale is [Scale] on the instruction set of k.
func (k Kernels[T]) Scale(a T, x []T) { scaleGo(a, x) }

// SparseDot is [SparseDot] on the instruction set of k.
func (k Kernels[T]) SparseDot(x Sparse[T], y []T) T {
	checkLengths(x.dim, len(y))
	return sparseDotGo(x.index, x.value, y)
}

// SparseAxpy is [SparseAxpy] on the instruction set of k.
func (k Kernels[T]) SparseAxpy(a T, x Sparse[T], y []T) {
	checkLengths(x.dim, len(y))
	sparseAxpyGo(a, x.index, x.value, y)
}

// lengthError is the panic for lengths that differ. It formats them only when
// printed, which keeps the check cheap enough to inline.
type lengthError struct{ x, y int }

func (e lengthError) Error() string {
	return fmt.Sprintf("simdsgd: lengths differ: %d and %d", e.x, e.y)
}

func checkLengths(x, y int) {
	if x != y {
		panic(lengthError{x, y})
	}
}
