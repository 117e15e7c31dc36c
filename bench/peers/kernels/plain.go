package main

import "github.com/simdsgd/simdsgd"

//go:noinline
func plainDense[T simdsgd.Float]() entrant[T] {
	return entrant[T]{name: "plain loop", loops: loops[T]{
		dot: func(w *work[T]) {
			for _, c := range w.calls {
				var sum T
				for i, x := range c.x {
					sum += x * c.y[i]
				}
				w.sink = sum
			}
		},
		axpy: func(w *work[T]) {
			for _, c := range w.calls {
				for i, x := range c.x {
					c.y[i] += factor * x
				}
			}
		},
	}}
}

// On indices the plain loop counts as a peer.
//
//go:noinline
func plainSparse[T simdsgd.Float]() entrant[T] {
	return entrant[T]{name: "plain loop", isGoPeer: true, loops: loops[T]{
		sparseDot: func(w *work[T]) {
			for i := range w.sparse {
				c := &w.sparse[i]
				w.sink = plainIndexedDot(c.index, c.value, w.y)
			}
		},
		sparseAxpy: func(w *work[T]) {
			for i := range w.sparse {
				c := &w.sparse[i]
				plainIndexedAxpy(factor, c.index, c.value, w.y)
			}
		},
	}}
}

func plainIndexedDot[T simdsgd.Float](index []int32, value, y []T) (sum T) {
	value = value[:len(index)]
	for k, j := range index {
		sum += value[k] * y[j]
	}
	return sum
}

func plainIndexedAxpy[T simdsgd.Float](a T, index []int32, value, y []T) {
	value = value[:len(index)]
	for k, j := range index {
		y[j] += a * value[k]
	}
}
