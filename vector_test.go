package simdsgd

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/simdsgd/simdsgd/internal/mem"
	"github.com/simdsgd/simdsgd/internal/rows/abi"
)

func plainDot[T Float](x, y []T) (sum T) {
	for i := range x {
		sum += x[i] * y[i]
	}
	return sum
}

// plainAxpy returns y + a·x.
func plainAxpy[T Float](a T, x, y []T) []T {
	y = slices.Clone(y)
	for i := range x {
		y[i] += a * x[i]
	}
	return y
}

// checkDense holds each dense kernel to its plain loop, bit for bit. It changes x and y.
func checkDense[T Float](t *testing.T, k Kernels[T], a T, x, y, z []T) {
	t.Helper()
	wantSame(t, "Dot and SquaredNorm", []T{k.Dot(x, y), k.SquaredNorm(x)}, []T{plainDot(x, y), plainDot(x, x)})
	want := plainAxpy(a, x, y)
	k.Axpy(a, x, y)
	wantSame(t, "Axpy", y, want)
	want = plainAxpy(a, x, y)
	sum := k.AxpyDot(a, x, y, z)
	wantSame(t, "y of AxpyDot", y, want)
	wantSame(t, "AxpyDot", []T{sum}, []T{plainDot(y, z)})
	for i := range x {
		want[i] = a * x[i]
	}
	k.Scale(a, x)
	wantSame(t, "Scale", x, want)
}

func checkSparseKernels[T Float](t *testing.T, k Kernels[T], a T, x Sparse[T], y []T) {
	t.Helper()
	var sum T
	want := slices.Clone(y)
	for j, v := range x.All() {
		sum += v * y[j]
		want[j] += a * v
	}
	wantSame(t, "SparseDot", []T{k.SparseDot(x, y)}, []T{sum})
	k.SparseAxpy(a, x, y)
	wantSame(t, "SparseAxpy", y, want)
}

func checkIndexed[T Float](t *testing.T, k Kernels[T], a T, index []int32, value, y []T) {
	t.Helper()
	var sum T
	want := slices.Clone(y)
	for i, j := range index {
		sum += value[i] * y[j]
		want[j] += a * value[i]
	}
	wantSame(t, "IndexedDot", []T{k.IndexedDot(index, value, y)}, []T{sum})
	k.IndexedAxpy(a, index, value, y)
	wantSame(t, "IndexedAxpy", y, want)
}

// repeating returns n indices below dim, in any order and not all distinct.
func repeating(r *rand.Rand, dim, n int) []int32 {
	return generate(n, func() int32 { return int32(r.IntN(dim)) })
}

func checkDots[T Float](t *testing.T, k Kernels[T], rows, x, out []T) {
	t.Helper()
	want := make([]T, len(out))
	for i := range want {
		want[i], out[i] = plainDot(rows[i*len(x):][:len(x)], x), 0.5
	}
	k.Dots(rows, x, out)
	wantSame(t, fmt.Sprintf("Dots of %d rows of %d", len(out), len(x)), out, want)
}

// amid returns a copy of x that starts offset elements past a cache line, and the NaNs around it.
func amid[T Float](x []T, offset int) (placed, before, after []T) {
	margin := lineLength[T]()
	all := Aligned[T](len(x) + offset + 2*margin)
	for i := range all {
		all[i] = T(math.NaN())
	}
	placed = all[margin+offset:][:len(x)]
	copy(placed, x)
	return placed, all[:margin+offset], all[margin+offset+len(x):]
}

func TestEveryLengthAndAlignment(t *testing.T) {
	onAll(t, everyLengthAndAlignment[float32], everyLengthAndAlignment[float64])
}

func everyLengthAndAlignment[T Float](t *testing.T, k Kernels[T]) {
	r := seeded()
	for n := range 301 {
		for offset := range lineLength[T]() {
			x, x0, x1 := amid(integers[T](r, n), offset)
			y, y0, y1 := amid(integers[T](r, n), (offset+n/3)%lineLength[T]())
			z, _, _ := amid(integers[T](r, n), r.IntN(lineLength[T]()))
			checkDense(t, k, 2, x, y, z)
			if slices.ContainsFunc(slices.Concat(x0, x1, y0, y1), func(v T) bool { return !math.IsNaN(float64(v)) }) {
				t.Fatalf("length %d, offset %d: written outside the slice", n, offset)
			}
		}
		y, _, _ := amid(integers[T](r, 2*n), 0)
		checkSparseKernels(t, k, 2, must(NewSparse(2*n, distinct(r, 2*n, n), integers[T](r, n))), y)
	}
}

func TestRepeatedIndices(t *testing.T) { onAll(t, repeatedIndices[float32], repeatedIndices[float64]) }

func repeatedIndices[T Float](t *testing.T, k Kernels[T]) {
	r := seeded()
	for n := range 150 {
		for _, dim := range []int{1, 3, 40, 1000} {
			checkIndexed(t, k, 2, repeating(r, dim, n), integers[T](r, n), integers[T](r, dim))
		}
	}
}

func TestBadIndex(t *testing.T) { onAll(t, badIndex[float32], badIndex[float64]) }

func badIndex[T Float](t *testing.T, k Kernels[T]) {
	r := seeded()
	y := integers[T](r, 20)[:9] // its capacity must not count
	before := slices.Clone(y)
	check := func(index []int32, value []T, at int) {
		good := index[at]
		for _, bad := range []int32{9, -1, 1 << 16, math.MaxInt32, math.MinInt32} {
			index[at] = bad
			message := fmt.Sprintf("index out of range [%d]", bad)
			wantPanic(t, message, func() { k.IndexedDot(index, value, y) })
			wantPanic(t, message, func() { k.IndexedAxpy(1, index, value, y) })
			wantSame(t, "y after the panic", y, before)
		}
		index[at] = good
	}
	for n := range 70 {
		index, value := repeating(r, len(y), n), integers[T](r, n)
		for at := range n {
			check(index, value, at)
		}
		wantPanic(t, "index out of range [0] with length 0", func() { k.IndexedDot(make([]int32, n+1), make([]T, n+1), nil) })
	}
	const long = abi.PieceLength + 20
	check(repeating(r, len(y), long), integers[T](r, long), long-1)
}

func TestDots(t *testing.T) { onAll(t, dotsOfEveryShape[float32], dotsOfEveryShape[float64]) }

func dotsOfEveryShape[T Float](t *testing.T, k Kernels[T]) {
	r := seeded()
	check := func(count, columns int) {
		rows, _, _ := amid(integers[T](r, count*columns), r.IntN(lineLength[T]()))
		x, _, _ := amid(integers[T](r, columns), r.IntN(lineLength[T]()))
		out, before, after := amid(make([]T, count), r.IntN(lineLength[T]()))
		checkDots(t, k, rows, x, out)
		if slices.ContainsFunc(slices.Concat(before, after), func(v T) bool { return !math.IsNaN(float64(v)) }) {
			t.Fatalf("%d rows of %d: written outside the slice", count, columns)
		}
	}
	for columns := range 150 {
		for count := range 19 {
			check(count, columns)
		}
	}
	for _, columns := range []int{1, 54, 1021, abi.PieceLength, abi.PieceLength + 1} {
		check(4*abi.PieceLength/columns+3, columns)
	}
}

func TestARowsPlaceDoesNotMatter(t *testing.T) {
	onAll(t, rowsPlaceDoesNotMatter[float32], rowsPlaceDoesNotMatter[float64])
}

func rowsPlaceDoesNotMatter[T Float](t *testing.T, k Kernels[T]) {
	r := seeded()
	for n := 1; n < 3000; n += 1 + n/8 {
		row, x, alone, out := normals[T](r, n), normals[T](r, n), make([]T, 1), make([]T, 11)
		k.Dots(row, x, alone)
		k.Dots(slices.Repeat(row, len(out)), x, out)
		wantSame(t, fmt.Sprintf("%d columns", n), out, slices.Repeat(alone, len(out)))
		wantWithinBound(t, "Dots", alone[0], row, x, n)
	}
}

func TestLongVectors(t *testing.T) { onAll(t, longVectors[float32], longVectors[float64]) }

func longVectors[T Float](t *testing.T, k Kernels[T]) {
	r := seeded()
	for _, n := range []int{1021, abi.PieceLength, abi.PieceLength + 1, 2*abi.PieceLength + 77} {
		checkDense(t, k, -2, integers[T](r, n), integers[T](r, n+1)[1:], integers[T](r, n))
		checkSparseKernels(t, k, 2, must(NewSparse(n+5, distinct(r, n+5, n), integers[T](r, n))), integers[T](r, n+5))
		checkIndexed(t, k, 2, repeating(r, n, n), integers[T](r, n), integers[T](r, n))
	}
}

func TestSpecialValues(t *testing.T) { onAll(t, specialValues[float32], specialValues[float64]) }

func specialValues[T Float](t *testing.T, k Kernels[T]) {
	subnormal := math.SmallestNonzeroFloat64
	if mem.SizeOf[T]() == 4 {
		subnormal = math.SmallestNonzeroFloat32
	}
	r := seeded()
	for _, special := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1), subnormal} {
		for _, n := range []int{1, 2, 3, 7, 16, 21, 54, 100, 131, 277} {
			// Each call also follows one that left the special value in the registers.
			for _, a := range []T{0, -1} {
				x, y := make([]T, n), slices.Repeat([]T{T(math.Copysign(0, -1))}, n)
				x[r.IntN(n)] = T(special)
				checkSparseKernels(t, k, a, must(NewSparse(n, distinct(r, n, n), x)), slices.Clone(y))
				checkIndexed(t, k, a, repeating(r, n, n), x, slices.Clone(y))
				checkIndexed(t, k, a, distinct(r, n, n), integers[T](r, n), slices.Clone(x))
				// The special value must not reach the rows beside its own.
				checkDots(t, k, slices.Concat(y, x, y, integers[T](r, n), x, y), integers[T](r, n), make([]T, 6))
				checkDots(t, k, integers[T](r, 5*n), x, make([]T, 5))
				checkDense(t, k, a, x, y, integers[T](r, n))
			}
			ones := func() []T { return slices.Repeat([]T{1}, n) }
			checkDense(t, k, T(special), ones(), make([]T, n), ones())
			checkDense(t, k, 1, slices.Repeat([]T{T(special)}, n), ones(), ones())
			checkDense(t, k, 3, integers[T](r, n), integers[T](r, n), integers[T](r, n))
		}
	}
}

func TestSameSlice(t *testing.T) { onAll(t, sameSlice[float32], sameSlice[float64]) }

func sameSlice[T Float](t *testing.T, k Kernels[T]) {
	r := seeded()
	for n := range 301 {
		x := integers[T](r, n+1)[1:]
		want := plainAxpy(2, x, x)
		k.Axpy(2, x, x)
		wantSame(t, "Axpy(a, x, x)", x, want)
		want = plainAxpy(2, x, x)
		wantSame(t, "AxpyDot(a, x, x, x)", []T{k.AxpyDot(2, x, x, x)}, []T{plainDot(want, want)})
	}
}

func TestAddressDoesNotMatter(t *testing.T) {
	onAll(t, addressDoesNotMatter[float32], addressDoesNotMatter[float64])
}

func addressDoesNotMatter[T Float](t *testing.T, k Kernels[T]) {
	r := seeded()
	for n := 1; n < 3000; n += 1 + n/8 {
		x, y, z := normals[T](r, n), normals[T](r, n), normals[T](r, n)
		results := func(offset int) []T {
			x, _, _ := amid(x, offset)
			y, _, _ := amid(y, 3*offset%lineLength[T]())
			sums := []T{k.Dot(x, y), k.AxpyDot(0.3, x, y, z)}
			k.Axpy(0.7, x, y)
			return append(sums, y...)
		}
		want := results(0)
		for offset := range lineLength[T]() {
			wantSame(t, fmt.Sprintf("length %d, offset %d", n, offset), results(offset), want)
		}
	}
}

func TestRoundingBound(t *testing.T) { onAll(t, roundingBound[float32], roundingBound[float64]) }

// wantWithinBound checks got against the exact Σ x·y, by the bound for that many roundings.
func wantWithinBound[T Float](t *testing.T, what string, got T, x, y []T, roundings int) {
	t.Helper()
	exact := func(v T) *big.Float { return big.NewFloat(float64(v)).SetPrec(400) }
	difference, magnitude := exact(got), exact(0)
	for i := range x {
		product := exact(x[i])
		difference.Sub(difference, product.Mul(product, exact(y[i])))
		magnitude.Add(magnitude, product.Abs(product))
	}
	nu := float64(roundings) * roundoff[T]()
	if bound := magnitude.Mul(magnitude, big.NewFloat(nu/(1-nu))); difference.Abs(difference).Cmp(bound) > 0 {
		t.Fatalf("%s of %d terms is off by %.3g, beyond the bound %.3g", what, len(x), difference, bound)
	}
}

func roundingBound[T Float](t *testing.T, k Kernels[T]) {
	r := seeded()
	random := func() T { return T(math.Ldexp(r.NormFloat64(), r.IntN(30)-15)) }
	for range 60 {
		n := 1 + r.IntN(1<<r.IntN(10))
		a, x, y, z := random(), generate(n, random), generate(n, random), generate(n, random)
		index := make([]int32, n)
		for i := range index {
			index[i] = int32(i)
		}
		sparse := must(NewSparse(n, index, x))
		wantWithinBound(t, "Dot", k.Dot(x, y), x, y, n)
		wantWithinBound(t, "SparseDot", k.SparseDot(sparse, y), x, y, n)
		for name, axpy := range map[string]func(y []T){
			"Axpy":       func(y []T) { k.Axpy(a, x, y) },
			"SparseAxpy": func(y []T) { k.SparseAxpy(a, sparse, y) },
			"AxpyDot":    func(y []T) { wantWithinBound(t, "AxpyDot", k.AxpyDot(a, x, y, z), y, z, n) },
		} {
			got := slices.Clone(y)
			axpy(got)
			for i := range got {
				wantWithinBound(t, name, got[i], []T{a, 1}, []T{x[i], y[i]}, 2)
			}
		}
	}
}

func TestLengthsDiffer(t *testing.T) { onAll(t, lengthsDiffer[float32], lengthsDiffer[float64]) }

func lengthsDiffer[T Float](t *testing.T, k Kernels[T]) {
	x, y, sparse := make([]T, 3), make([]T, 5), must(NewSparse(3, []int32{2}, []T{1}))
	for _, call := range []func(){
		func() { k.Dot(x, y) },
		func() { k.Axpy(1, x, y) },
		func() { k.AxpyDot(1, x, y, y) },
		func() { k.AxpyDot(1, x, x, y) },
		func() { k.IndexedDot(make([]int32, 3), y, y) },
		func() { k.IndexedAxpy(1, make([]int32, 3), y, y) },
		func() { k.SparseDot(sparse, y) },
		func() { k.SparseAxpy(1, sparse, y) },
	} {
		wantPanic(t, "lengths differ: 3 and 5", call)
	}
	wantPanic(t, "lengths differ: 3 and 2", func() { k.SparseAxpy(1, sparse, y[:2]) })
	wantPanic(t, "5 elements are not 1 rows of 3", func() { k.Dots(y, x, x[:1]) })
	wantPanic(t, "5 elements are not 2 rows of 3", func() { k.Dots(y, x, x[:2]) })
	wantPanic(t, "5 elements are not 3 rows of 0", func() { k.Dots(y, nil, x) })
	checkIndexed(t, k, 1, nil, nil, nil)
	checkDense(t, k, 1, nil, nil, nil)
	checkSparseKernels(t, k, 1, Sparse[T]{}, nil)
}

func TestArraysStayOnTheStack(t *testing.T) {
	if mem.RaceEnabled {
		t.Skip("the race build's pointer checks move them to the heap")
	}
	sparse := must(NewSparse(40, []int32{1, 39}, []float32{1, 2}))
	allocations := testing.AllocsPerRun(10, func() {
		var x, y [40]float32
		Axpy(Dot(x[:], y[:]), x[:], y[:])
		Scale(AxpyDot(SquaredNorm(x[:]), x[:], y[:], x[:]), y[:])
		SparseAxpy(SparseDot(sparse, y[:]), sparse, y[:])
		index := [...]int32{1, 39, 1}
		IndexedAxpy(IndexedDot(index[:], x[:3], y[:]), index[:], x[:3], y[:])
		Dots(x[:], y[:8], y[8:13])
	})
	if allocations != 0 {
		t.Errorf("%v allocations, want none", allocations)
	}
}
