package main

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/simdsgd/simdsgd"
)

// placement is where the slices of a call lie, and whether their length varies.
type placement string

const (
	aligned   placement = "aligned"   // both on a cache line
	shifted   placement = "shifted"   // both three elements past one
	unaligned placement = "unaligned" // one and three elements past one
	repeated  placement = "repeated"  // as in SGD: x is the next row of a flat slice, and y stays three elements past a line
	varying   placement = "varying"   // each call has its own length, from 1 to n, and offsets
	scattered placement = "scattered" // each call is at its own place in 256 MB
	sorted    placement = "sorted"    // the indices ascend
	hashed    placement = "hashed"    // the indices are in any order, and may repeat
	uneven    placement = "uneven"    // as hashed, and each call has its own length, from n/2 to 3n/2
	flat      placement = "flat"      // the rows of one slice, against one vector
)

type shape struct {
	placement
	n    int // elements, or nonzeros
	dim  int // of a sparse vector; 0 for dense ones
	rows int // of a flat slice
}

func (s shape) String() string {
	if s.rows > 0 {
		return fmt.Sprintf("%d columns, %d rows", s.n, s.rows)
	}
	if s.dim > 0 {
		return fmt.Sprintf("%s %d of %d", s.placement, s.n, s.dim)
	}
	return fmt.Sprintf("%s %d", s.placement, s.n)
}

func shapesOf(p placement, dim int, lengths ...int) (shapes []shape) {
	for _, n := range lengths {
		shapes = append(shapes, shape{placement: p, n: n, dim: dim})
	}
	return shapes
}

// flatShapes returns slices of about that many elements, in rows of each length.
func flatShapes(elements int, lengths ...int) (shapes []shape) {
	for _, n := range lengths {
		shapes = append(shapes, shape{placement: flat, n: n, rows: elements / n})
	}
	return shapes
}

var (
	repeatedShapes = shapesOf(repeated, 0, 4, 5, 8, 13, 16, 27, 54, 100, 300)
	denseShapes    = slices.Concat(
		shapesOf(aligned, 0, 1, 2, 3, 5, 8, 16, 23, 32, 54, 64, 100, 128, 255, 1000, 2048, 16383, 65536, 1<<20, 1<<24),
		shapesOf(shifted, 0, 54, 1000, 65536),
		shapesOf(unaligned, 0, 7, 54, 128, 1000, 65536, 1<<24-1),
		repeatedShapes,
		shapesOf(varying, 0, 16, 128, 1000),
		shapesOf(scattered, 0, 1000),
	)
	sparseShapes = slices.Concat(
		shapesOf(sorted, 2000, 1, 3, 8, 32, 73, 1000),
		shapesOf(sorted, 50_000, 32, 73, 1000),
		shapesOf(sorted, 1<<24, 73),
	)
	indexedShapes = slices.Concat(
		shapesOf(hashed, 2000, 4, 8, 16, 19, 32, 40, 73, 1000),
		shapesOf(hashed, 1<<16, 16, 32, 40, 73, 1000, 100_000),
		shapesOf(hashed, 1<<24, 40),
		shapesOf(uneven, 1<<16, 16, 40),
	)
	rowShapes = slices.Concat(
		flatShapes(4000, 4, 8, 13, 16, 27, 32, 54, 64, 100, 128, 784),  // in the L1 cache
		flatShapes(1<<16, 4, 8, 13, 16, 27, 32, 54, 64, 100, 128, 784), // in the L2 cache
		flatShapes(1<<26, 16, 54, 128, 784, 10_000, 100_000),
	)
)

// call is the arguments of one call, in each form that a library wants.
type call[T simdsgd.Float] struct {
	x, y []T
}

type sparseCall[T simdsgd.Float] struct {
	x       simdsgd.Sparse[T]
	value   []T
	index   []int32
	indexes []int
}

type work[T simdsgd.Float] struct {
	x, y   []T // all the memory of the calls
	calls  []call[T]
	sparse []sparseCall[T] // in place of calls, each on all of y
	rows   [][]T           // of a flat slice
	out    []T             // one for each row
	places []int32         // for C: the offsets of x and y, and the length, of each call
	sink   T
}

// repeatedRows is so few that they stay in the cache.
const repeatedRows = 8

func newWork[T simdsgd.Float](s shape) *work[T] {
	r := rand.New(rand.NewPCG(1, 2))
	if s.placement == flat {
		return newFlatWork[T](r, s)
	}
	if s.dim > 0 {
		return newSparseWork[T](r, s)
	}
	count, room := min(max(1<<18/s.n, 1), 512), s.n+16
	switch s.placement {
	case scattered:
		count, room = 1<<15, 1<<25
	case repeated:
		room += repeatedRows * s.n
	case varying:
		count = 1 << 14 // too many for the branch predictor to learn
	}
	w := &work[T]{x: filled[T](r, room), y: filled[T](r, room)}
	for i := range count {
		n, xAt, yAt := s.n, 0, 0
		switch s.placement {
		case shifted:
			xAt, yAt = 3, 3
		case unaligned:
			xAt, yAt = 1, 3
		case repeated:
			xAt, yAt = i%repeatedRows*n, 3
		case varying:
			n, xAt, yAt = 1+r.IntN(n), r.IntN(16), r.IntN(16)
		case scattered:
			xAt, yAt = r.IntN(room-n), r.IntN(room-n)
		}
		c := call[T]{w.x[xAt:][:n], w.y[yAt:][:n]}
		w.calls, w.places = append(w.calls, c), append(w.places, int32(xAt), int32(yAt), int32(n))
	}
	return w
}

func newFlatWork[T simdsgd.Float](r *rand.Rand, s shape) *work[T] {
	w := &work[T]{x: filled[T](r, s.rows*s.n), y: filled[T](r, s.n), out: make([]T, s.rows)}
	w.calls, w.rows = []call[T]{{w.x, w.y}}, slices.Collect(slices.Chunk(w.x, s.n))
	return w
}

func filled[T simdsgd.Float](r *rand.Rand, n int) []T {
	x := simdsgd.Aligned[T](n)
	for i := range x {
		x[i] = T(r.Float32() - 0.5)
	}
	return x
}

// newSparseWork lays its vectors end to end, as the rows of a sparse matrix are.
func newSparseWork[T simdsgd.Float](r *rand.Rand, s shape) *work[T] {
	count := min(max(1<<14/s.n, 1), 512)
	switch {
	case s.dim > 1<<20:
		count = 1 << 14 // so many that the elements of y leave the cache
	case s.placement == uneven:
		count = 1 << 14 // too many for the branch predictor to learn
	}
	w := &work[T]{y: filled[T](r, s.dim)}
	room := 2 * count * s.n
	values, indices, ints := filled[T](r, room), make([]int32, room), make([]int, room)
	for range count {
		n := s.n
		if s.placement == uneven {
			n = n/2 + r.IntN(n+1)
		}
		c := sparseCall[T]{value: values[:n], index: indices[:n], indexes: ints[:n]}
		values, indices, ints = values[n:], indices[n:], ints[n:]
		for k := range c.index {
			c.index[k] = r.Int32N(int32(s.dim))
			for s.placement == sorted && slices.Contains(c.index[:k], c.index[k]) {
				c.index[k] = r.Int32N(int32(s.dim))
			}
		}
		if s.placement == sorted {
			slices.Sort(c.index)
			x, err := simdsgd.NewSparse(s.dim, c.index, c.value)
			if err != nil {
				panic(err)
			}
			c.x = x
		}
		for k, j := range c.index {
			c.indexes[k] = int(j)
		}
		w.sparse = append(w.sparse, c)
	}
	return w
}
