package simdsgd

import (
	"iter"
	"slices"
	"unsafe"

	"github.com/simdsgd/simdsgd/internal/pure"
)

// Sparse is a sparse vector whose indices are known to be distinct and in range.
// The zero value is the vector of dimension 0.
type Sparse[T Float] struct {
	// Four words and no slices, so that Go keeps a Sparse in registers.
	dim, count int
	index      *int32
	value      *T
}

func sparseOf[T Float](dim int, index []int32, value []T) Sparse[T] {
	return Sparse[T]{dim, len(index), unsafe.SliceData(index), unsafe.SliceData(value)}
}

// NewSparse returns the vector of dimension dim that has value[k] at index[k].
// The indices may come in any order, but must be distinct and from 0 to dim−1.
// Both slices are copied.
func NewSparse[T Float](dim int, index []int32, value []T) (Sparse[T], error) {
	index = slices.Clone(index)
	if err := pure.CheckSparse(dim, index, len(value)); err != nil {
		return Sparse[T]{}, err
	}
	return sparseOf(dim, index, slices.Clone(value)), nil
}

// Dim returns the dimension of x.
func (x Sparse[T]) Dim() int { return x.dim }

// Len returns the number of elements that x stores.
func (x Sparse[T]) Len() int { return x.count }

// All yields the index and value of each stored element.
func (x Sparse[T]) All() iter.Seq2[int, T] {
	return func(yield func(int, T) bool) {
		value := unsafe.Slice(x.value, x.count)
		for k, j := range unsafe.Slice(x.index, x.count) {
			if !yield(int(j), value[k]) {
				return
			}
		}
	}
}
