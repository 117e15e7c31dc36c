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
	varying   placement = "varying"   // each call has its own length, from 1 to n, and offsets
	scattered placement = "scattered" // each call is at its own place in 256 MB
)

type shape struct {
	placement
	n   int // elements, or nonzeros
	dim int // of a sparse vector; 0 for dense ones
}

func (s shape) String() string {
	if s.dim > 0 {
		return fmt.Sprintf("%s %d of %d", s.placement, s.n, s.dim)
	}
	return fmt.Sprintf("%s %d", s.placement, s.n)
}

func shapesOf(p placement, dim int, lengths ...int) (shapes []shape) {
	for _, n := range lengths {
		shapes = append(shapes, shape{p, n, dim})
	}
	return shapes
}

var (
	denseShapes = slices.Concat(
		shapesOf(aligned, 0, 1, 2, 3, 5, 8, 16, 23, 32, 54, 64, 100, 128, 255, 1000, 2048, 16383, 65536, 1<<20, 1<<24),
		shapesOf(shifted, 0, 54, 1000, 65536),
		shapesOf(unaligned, 0, 7, 54, 128, 1000, 65536, 1<<24-1),
		shapesOf(varying, 0, 16, 128, 1000),
		shapesOf(scattered, 0, 1000),
	)
	sparseShapes = slices.Concat(
		shapesOf(aligned, 2000, 1, 3, 8, 32, 73, 1000),
		shapesOf(aligned, 50_000, 32, 73, 1000),
		shapesOf(aligned, 1<<24, 73),
		shapesOf(varying, 2000, 128),
	)
)

// call is the arguments of one call, in each form that a library wants.
type call[T simdsgd.Float] struct {
	x, y []T
}

type sparseCall[T simdsgd.Float] struct {
	x       simdsgd.Sparse[T]
	index   []int32
	indexes []int
}

type work[T simdsgd.Float] struct {
	x, y    []T // all the memory of the calls
	calls   []call[T]
	sparse  []sparseCall[T] // one for each call, whose x is the values
	places  []int32         // for C: the offsets of x and y, and the length, of each call
	repeats int
	sink    T
}

func newWork[T simdsgd.Float](s shape) *work[T] {
	r := rand.New(rand.NewPCG(1, 2))
	count, room := min(max(1<<18/s.n, 1), 512), s.n+16
	switch {
	case s.placement == scattered:
		count, room = 1<<15, 1<<25
	case s.dim > 1<<20:
		count = 1 << 14 // so many that the elements of y leave the cache
	case s.dim > 0:
		count = min(count, 1<<14/s.n)
	case s.placement == varying:
		count = 1 << 14 // too many for the branch predictor to learn
	}
	w := &work[T]{x: filled[T](r, room), y: filled[T](r, max(room, s.dim)), repeats: max(1, 4<<20/(count*(s.n+64)))}
	for range count {
		n, xAt, yAt := s.n, 0, 0
		switch s.placement {
		case shifted:
			xAt, yAt = 3, 3
		case unaligned:
			xAt, yAt = 1, 3
		case varying:
			n, xAt, yAt = 1+r.IntN(n), r.IntN(16), r.IntN(16)
		case scattered:
			xAt, yAt = r.IntN(room-n), r.IntN(room-n)
		}
		c := call[T]{w.x[xAt:][:n], w.y[yAt:][:n]}
		if s.dim > 0 {
			c.y = w.y[:s.dim]
			w.sparse = append(w.sparse, newSparseCall(r, s.dim, c.x))
			c.x = slices.Clone(c.x)
		}
		w.calls, w.places = append(w.calls, c), append(w.places, int32(xAt), int32(yAt), int32(n))
	}
	return w
}

func filled[T simdsgd.Float](r *rand.Rand, n int) []T {
	x := simdsgd.Aligned[T](n)
	for i := range x {
		x[i] = T(r.Float32() - 0.5)
	}
	return x
}

func newSparseCall[T simdsgd.Float](r *rand.Rand, dim int, value []T) (c sparseCall[T]) {
	for len(c.index) < len(value) {
		j := r.Int32N(int32(dim))
		if at, found := slices.BinarySearch(c.index, j); !found {
			c.index, c.indexes = slices.Insert(c.index, at, j), slices.Insert(c.indexes, at, int(j))
		}
	}
	x, err := simdsgd.NewSparse(dim, c.index, value)
	if err != nil {
		panic(err)
	}
	c.x = x
	return c
}
