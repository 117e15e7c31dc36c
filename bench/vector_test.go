package bench_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/internal/mem"
)

// The benchmarks here are of calls that an embedder makes and the standard matrix does not.

func BenchmarkDots(b *testing.B) {
	eachKernel(b, []int{4, 16, 54, 128, 784}, dots[float32], dots[float64])
}

func BenchmarkIndexedDot(b *testing.B) {
	eachKernel(b, []int{16, 40, 1000}, indexedDot[float32], indexedDot[float64])
}

func BenchmarkIndexedAxpy(b *testing.B) {
	eachKernel(b, []int{16, 40, 1000}, indexedAxpy[float32], indexedAxpy[float64])
}

// BenchmarkRepeatedAxpy updates the same y at every call, as SGD does, and off the cache line.
func BenchmarkRepeatedAxpy(b *testing.B) {
	eachKernel(b, []int{5, 13, 16, 27, 54}, repeatedAxpy[float32], repeatedAxpy[float64])
}

func BenchmarkRepeatedAxpyDot(b *testing.B) {
	eachKernel(b, []int{5, 13, 16, 27, 54}, repeatedAxpyDot[float32], repeatedAxpyDot[float64])
}

// vectorBenchmark times one kernel at length n.
type vectorBenchmark[T simdsgd.Float] func(b *testing.B, k simdsgd.Kernels[T], n int)

func eachKernel(b *testing.B, lengths []int, f32 vectorBenchmark[float32], f64 vectorBenchmark[float64]) {
	for _, n := range lengths {
		f32.run(b, n)
		f64.run(b, n)
	}
}

func (f vectorBenchmark[T]) run(b *testing.B, n int) {
	for _, isa := range simdsgd.Supported() {
		b.Run(fmt.Sprintf("n=%d/precision=f%d/kernel=%v", n, 8*mem.SizeOf[T](), isa), func(b *testing.B) {
			k, err := simdsgd.For[T](isa)
			if err != nil {
				b.Fatal(err)
			}
			f(b, k, n)
		})
	}
}

// randomVector returns n values that start offset elements past a cache line.
func randomVector[T simdsgd.Float](n, offset int) []T {
	random, x := rand.New(rand.NewPCG(1, 2)), simdsgd.Aligned[T](offset + n)[offset:]
	for i := range x {
		x[i] = T(random.Float32() - 0.5)
	}
	return x
}

func dots[T simdsgd.Float](b *testing.B, k simdsgd.Kernels[T], n int) {
	const count = 64
	rows, x, out := randomVector[T](count*n, 0), randomVector[T](n, 0), make([]T, count)
	b.SetBytes(int64(len(rows) * mem.SizeOf[T]()))
	for b.Loop() {
		k.Dots(rows, x, out)
	}
}

// hashedFeatures returns n features in any order, and the weights that they refer to.
func hashedFeatures[T simdsgd.Float](n int) (index []int32, value, weights []T) {
	const columns = 1 << 16
	random := rand.New(rand.NewPCG(1, 2))
	for range n {
		index = append(index, random.Int32N(columns))
	}
	return index, randomVector[T](n, 0), randomVector[T](columns, 0)
}

func indexedDot[T simdsgd.Float](b *testing.B, k simdsgd.Kernels[T], n int) {
	index, value, weights := hashedFeatures[T](n)
	for b.Loop() {
		k.IndexedDot(index, value, weights)
	}
}

func indexedAxpy[T simdsgd.Float](b *testing.B, k simdsgd.Kernels[T], n int) {
	index, value, weights := hashedFeatures[T](n)
	for b.Loop() {
		k.IndexedAxpy(1e-3, index, value, weights)
	}
}

func repeatedAxpy[T simdsgd.Float](b *testing.B, k simdsgd.Kernels[T], n int) {
	x, y := randomVector[T](n, 1), randomVector[T](n, 3)
	for b.Loop() {
		k.Axpy(1e-3, x, y)
	}
}

func repeatedAxpyDot[T simdsgd.Float](b *testing.B, k simdsgd.Kernels[T], n int) {
	x, y, z := randomVector[T](n, 1), randomVector[T](n, 3), randomVector[T](n, 2)
	for b.Loop() {
		k.AxpyDot(1e-3, x, y, z)
	}
}
