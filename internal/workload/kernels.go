package workload

import (
	"context"
	"math/rand/v2"
	"sync"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/internal/mem"
)

// kernelLengths run from the cost of a call, through each cache, to memory.
// They are the same everywhere, so that any two machines can be compared.
var kernelLengths = []int{16, 54, 128, 1000, 1 << 13, 1 << 16, 1 << 20, 1 << 24}

// maxOperandBytes admits the longest dense vectors but not the longest sparse ones, which a shorter length already takes past the caches.
const maxOperandBytes = 512 << 20

// sparseStride is the dimension of a sparse vector over its nonzeros.
const sparseStride = 8

// Kernel is one kernel at one length, in one precision, on one instruction set.
type Kernel struct {
	bench.KernelTiming // with no samples yet

	// Prepare allocates the operands, and returns a function that makes so many calls.
	Prepare func(context.Context) (func(calls int), error)
}

// Name returns the name of the benchmark.
func (k Kernel) Name() string {
	return nameIn(bench.File{Kernels: []bench.KernelTiming{k.KernelTiming}})
}

// kernels lists every kernel at every length whose operands fit in limit bytes.
func kernels[T simdsgd.Float](precision string, limit int64) (all []Kernel) {
	size := int64(mem.SizeOf[T]())
	for _, n := range kernelLengths {
		// The kernels of one length share their operands, as they would share the caches.
		x, y, z := operand[T](n, 0), operand[T](n, 1), operand[T](n, 2)
		sparse, long := sync.OnceValue(func() simdsgd.Sparse[T] { return scatter(x()) }), operand[T](n*sparseStride, 1)
		sparseBytes := 4 + size + sparseStride*size
		for _, op := range []struct {
			name  string
			bytes int64 // for each element
			bind  func(simdsgd.Kernels[T]) func(int)
		}{
			{"Dot", 2 * size, func(k simdsgd.Kernels[T]) func(int) { return dots(k, x(), y()) }},
			{"Axpy", 2 * size, func(k simdsgd.Kernels[T]) func(int) { return axpys(k, x(), y()) }},
			{"AxpyDot", 3 * size, func(k simdsgd.Kernels[T]) func(int) { return axpyDots(k, x(), y(), z()) }},
			{"SparseDot", sparseBytes, func(k simdsgd.Kernels[T]) func(int) { return sparseDots(k, sparse(), long()) }},
			{"SparseAxpy", sparseBytes, func(k simdsgd.Kernels[T]) func(int) { return sparseAxpys(k, sparse(), long()) }},
		} {
			if op.bytes*int64(n) > min(limit, maxOperandBytes) {
				continue
			}
			for _, isa := range simdsgd.Supported() {
				k, _ := simdsgd.For[T](isa) // fails only for one that is not supported
				timing := bench.KernelTiming{Op: op.name, Length: n, Precision: precision, Kernel: isa.String(), Bytes: op.bytes * int64(n)}
				all = append(all, Kernel{timing, func(context.Context) (func(int), error) { return op.bind(k), nil }})
			}
		}
	}
	return all
}

// operand returns a vector that is allocated on first use. Where vectors lie
// relative to each other and to the pages changes a kernel's speed by tens of
// percent, so each has a fixed place on a huge page, whatever the allocator does.
func operand[T simdsgd.Float](n, place int) func() []T {
	const thirdOfPage, hugePage = 21 * 64, 2 << 20
	size := mem.SizeOf[T]()
	return sync.OnceValue(func() []T {
		offset := place * thirdOfPage / size
		x := simdsgd.Aligned[T](max(offset+n, hugePage/size))[offset : offset+n]
		for i := range x {
			x[i] = 1 + T(i%7)/8
		}
		return x
	})
}

// scatter puts each value at a random place in its own sparseStride elements of a longer vector.
func scatter[T simdsgd.Float](value []T) simdsgd.Sparse[T] {
	random := rand.New(rand.NewPCG(1, 1))
	index := make([]int32, len(value))
	for i := range index {
		index[i] = int32(i*sparseStride + random.IntN(sparseStride))
	}
	x, _ := simdsgd.NewSparse(len(value)*sparseStride, index, value) // the indices ascend
	return x
}

// tiny is an axpy factor that no number of calls can turn into an overflow.
const tiny = 1e-12

// Each loop below calls its kernel directly, since an indirect call would cost
// as much as the shortest kernels do. Products are stored so that they must be
// computed, and not summed, which would add to their time.

var sink float64

func dots[T simdsgd.Float](k simdsgd.Kernels[T], x, y []T) func(int) {
	return func(calls int) {
		for range calls {
			sink = float64(k.Dot(x, y))
		}
	}
}

func axpys[T simdsgd.Float](k simdsgd.Kernels[T], x, y []T) func(int) {
	return func(calls int) {
		for range calls {
			k.Axpy(tiny, x, y)
		}
	}
}

func axpyDots[T simdsgd.Float](k simdsgd.Kernels[T], x, y, z []T) func(int) {
	return func(calls int) {
		for range calls {
			sink = float64(k.AxpyDot(tiny, x, y, z))
		}
	}
}

func sparseDots[T simdsgd.Float](k simdsgd.Kernels[T], x simdsgd.Sparse[T], y []T) func(int) {
	return func(calls int) {
		for range calls {
			sink = float64(k.SparseDot(x, y))
		}
	}
}

func sparseAxpys[T simdsgd.Float](k simdsgd.Kernels[T], x simdsgd.Sparse[T], y []T) func(int) {
	return func(calls int) {
		for range calls {
			k.SparseAxpy(tiny, x, y)
		}
	}
}
