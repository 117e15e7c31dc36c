package simdsgd

import (
	"unsafe"

	"github.com/simdsgd/simdsgd/internal/mem"
)

// Aligned returns n zeros that start on a 64-byte cache line and, if they are
// many, lie on huge pages where the operating system offers them.
func Aligned[T Float](n int) []T { return mem.Aligned[T](n) }

// Each function below is a single call that only just fits Go's budget for
// inlining, so none can be written in terms of another. TestInlining guards that.
// The methods of [Kernels] with the same names are generated from them.

// Dot returns the sum of x[i]*y[i].
func Dot[T Float](x, y []T) (sum T) {
	dotEntry(selectedKind+int(unsafe.Sizeof(sum)), unsafe.Pointer(&sum),
		unsafe.Pointer(unsafe.SliceData(x)), len(x), unsafe.Pointer(unsafe.SliceData(y)), len(y))
	return
}

// SquaredNorm returns the sum of x[i]*x[i].
func SquaredNorm[T Float](x []T) (sum T) {
	dotEntry(selectedKind+int(unsafe.Sizeof(sum)), unsafe.Pointer(&sum),
		unsafe.Pointer(unsafe.SliceData(x)), len(x), unsafe.Pointer(unsafe.SliceData(x)), len(x))
	return
}

// Axpy does y[i] += a*x[i] for each i. x and y may be the same slice. If they
// overlap in any other way, the values left in y are unspecified.
func Axpy[T Float](a T, x, y []T) {
	axpyEntry(selectedKind+int(unsafe.Sizeof(a)), unsafe.Pointer(&a),
		unsafe.Pointer(unsafe.SliceData(x)), len(x), unsafe.Pointer(unsafe.SliceData(y)), len(y))
}

// AxpyDot is [Axpy] and then Dot(y, z), in one pass: the end of one SGD step and
// the start of the next. Any of the slices may be the same, as for [Axpy].
func AxpyDot[T Float](a T, x, y, z []T) T {
	axpyDotEntry(selectedKind+int(unsafe.Sizeof(a)), unsafe.Pointer(&a),
		unsafe.Pointer(unsafe.SliceData(x)), len(x), unsafe.Pointer(unsafe.SliceData(y)), len(y), unsafe.Pointer(unsafe.SliceData(z)), len(z))
	return a
}

// Scale does x[i] *= a for each i.
func Scale[T Float](a T, x []T) {
	scaleEntry(selectedKind+int(unsafe.Sizeof(a)), unsafe.Pointer(&a),
		unsafe.Pointer(unsafe.SliceData(x)), len(x))
}

// Dots sets out[i] to the dot product of x and row i of rows, which is
// rows[i*len(x):][:len(x)]. The length of rows must be len(out)*len(x). If out
// overlaps rows or x, the values left in it are unspecified.
func Dots[T Float](rows, x, out []T) {
	dotsEntry(selectedKind+int(unsafe.Sizeof(out[0])), unsafe.Pointer(unsafe.SliceData(out)),
		unsafe.Pointer(unsafe.SliceData(rows)), len(rows), unsafe.Pointer(unsafe.SliceData(x)), len(x), len(out))
}

// IndexedDot returns the sum of value[k]*y[index[k]]. The indices may come in any
// order, and may repeat. It panics if one is out of range.
func IndexedDot[T Float](index []int32, value, y []T) (sum T) {
	indexedDotEntry(selectedKind+int(unsafe.Sizeof(sum)), unsafe.Pointer(&sum),
		unsafe.Pointer(unsafe.SliceData(value)), len(value), unsafe.Pointer(unsafe.SliceData(y)), len(y), unsafe.Pointer(unsafe.SliceData(index)), len(index))
	return
}

// IndexedAxpy does y[index[k]] += a*value[k] for each k in turn. The indices may come in
// any order, and may repeat. If one is out of range, it panics and leaves y as it was.
func IndexedAxpy[T Float](a T, index []int32, value, y []T) {
	indexedAxpyEntry(selectedKind+int(unsafe.Sizeof(a)), unsafe.Pointer(&a),
		unsafe.Pointer(unsafe.SliceData(value)), len(value), unsafe.Pointer(unsafe.SliceData(y)), len(y), unsafe.Pointer(unsafe.SliceData(index)), len(index))
}

// SparseDot returns the sum of v*y[i] over the elements i, v of x. The length of
// y must be the dimension of x.
func SparseDot[T Float](x Sparse[T], y []T) (sum T) {
	sparseDotEntry(selectedKind+int(unsafe.Sizeof(sum)), unsafe.Pointer(&sum),
		unsafe.Pointer(x.value), x.count, unsafe.Pointer(unsafe.SliceData(y)), len(y), unsafe.Pointer(x.index), x.dim)
	return
}

// SparseAxpy does y[i] += a*v for each element i, v of x. The length of y must be
// the dimension of x.
func SparseAxpy[T Float](a T, x Sparse[T], y []T) {
	sparseAxpyEntry(selectedKind+int(unsafe.Sizeof(a)), unsafe.Pointer(&a),
		unsafe.Pointer(x.value), x.count, unsafe.Pointer(unsafe.SliceData(y)), len(y), unsafe.Pointer(x.index), x.dim)
}
