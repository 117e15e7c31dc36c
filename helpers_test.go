package simdsgd

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/simdsgd/simdsgd/internal/mem"
	"github.com/simdsgd/simdsgd/internal/rows/abi"
)

// onAll runs one test body in both precisions on every instruction set, and
// reports those that cannot run here as skipped.
func onAll(t *testing.T, f32 func(*testing.T, Kernels[float32]), f64 func(*testing.T, Kernels[float64])) {
	for isa := range ISA(len(isaNames)) {
		t.Run(isa.String()+"/f32", on(isa, f32))
		t.Run(isa.String()+"/f64", on(isa, f64))
	}
}

func on[T Float](isa ISA, body func(*testing.T, Kernels[T])) func(*testing.T) {
	return func(t *testing.T) {
		k, err := For[T](isa)
		if err != nil {
			t.Skip(err)
		}
		body(t, k)
	}
}

func must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func roundoff[T Float]() float64 {
	if mem.SizeOf[T]() == 4 {
		return 0x1p-24
	}
	return 0x1p-53
}

func lineLength[T Float]() int { return abi.LineBytes / mem.SizeOf[T]() }

func generate[E any](n int, next func() E) []E {
	s := make([]E, n)
	for i := range s {
		s[i] = next()
	}
	return s
}

func normals[T Float](r *rand.Rand, n int) []T {
	return generate(n, func() T { return T(r.NormFloat64()) })
}

// integers returns values so small that their sums of products are exact in any order.
func integers[T Float](r *rand.Rand, n int) []T {
	return generate(n, func() T { return T((1 + r.IntN(3)) * (2*r.IntN(2) - 1)) })
}

func distinct(r *rand.Rand, dim, n int) []int32 {
	index := make([]int32, n)
	for k, j := range r.Perm(dim)[:n] {
		index[k] = int32(j)
	}
	return index
}

// same is equality that tells −0 from 0 and takes any NaN for any other.
func same[T Float](a, b T) bool {
	x, y := float64(a), float64(b)
	return math.Float64bits(x) == math.Float64bits(y) || math.IsNaN(x) && math.IsNaN(y)
}

func wantSame[T Float](t *testing.T, what string, got, want []T) {
	t.Helper()
	if !slices.EqualFunc(got, want, same) {
		t.Fatalf("%s:\n got %v\nwant %v", what, got, want)
	}
}

// wantClose compares vectors relative to the largest element of want.
func wantClose(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: got %d elements, want %d", what, len(got), len(want))
	}
	size := 0.0
	for _, w := range want {
		size = max(size, math.Abs(w))
	}
	for j := range want {
		if !(math.Abs(got[j]-want[j]) <= tolerance*size) {
			t.Fatalf("%s: element %d is %v, want %v ± %.3g", what, j, got[j], want[j], tolerance*size)
		}
	}
}

func wantPanic(t *testing.T, message string, f func()) {
	t.Helper()
	defer func() {
		t.Helper()
		if got := fmt.Sprint(recover()); !strings.Contains(got, message) {
			t.Errorf("panic is %q, want it to contain %q", got, message)
		}
	}()
	f()
}

func wantError(t *testing.T, message string, err error) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), message) {
		t.Errorf("error is %v, want it to contain %q", err, message)
	}
}

// table is rows as plain float64, with values that float32 holds exactly.
type table struct {
	rows   [][]float64
	labels []float64
}

// randomTable returns rows of about unit norm and labels ±1. They have every
// number of nonzeros from none to all, and values that bfloat16 holds exactly.
func randomTable(r *rand.Rand, rows, columns int) table {
	var data table
	for i := range rows {
		row, count := make([]float64, columns), columns
		if i > 0 {
			count = r.IntN(columns + 1)
		}
		for _, j := range distinct(r, columns, count) {
			row[j] = float64(RoundBFloat16(float32(r.NormFloat64() / math.Sqrt(float64(count+3)))))
		}
		data.rows, data.labels = append(data.rows, row), append(data.labels, float64(2*r.IntN(2)-1))
	}
	return data
}

// zipfTable returns rows of very uneven length, in which a few columns are frequent and the others rare.
func zipfTable(r *rand.Rand, rows, columns, nonzeros int, value func() float64) table {
	var data table
	names := r.Perm(columns)
	for range rows {
		row := make([]float64, columns)
		for range int(float64(nonzeros) * r.ExpFloat64()) {
			row[names[int(math.Pow(float64(columns), r.Float64()))-1]] = value()
		}
		data.rows, data.labels = append(data.rows, row), append(data.labels, float64(2*r.IntN(2)-1))
	}
	return data
}

func (data table) draws(r *rand.Rand, n int) []int32 {
	return generate(n, func() int32 { return r.Int32N(int32(len(data.rows))) })
}

func denseOf[T Float](data table) *DenseMatrix[T] {
	m := must(NewDenseMatrix[T](len(data.rows), len(data.rows[0])))
	for i, row := range data.rows {
		m.SetRow(i, converted[T](row), T(data.labels[i]))
	}
	return m
}

func converted[T Float](x []float64) []T {
	to := make([]T, len(x))
	for j, v := range x {
		to[j] = T(v)
	}
	return to
}

func nonzerosOf[T Float](row []float64) (index []int32, value []T) {
	for j, v := range row {
		if v != 0 {
			index, value = append(index, int32(j)), append(value, T(v))
		}
	}
	return index, value
}

func sparseMatrixOf[T Float](data table) *SparseMatrix[T] {
	var counts []int32
	for _, row := range data.rows {
		index, _ := nonzerosOf[T](row)
		counts = append(counts, int32(len(index)))
	}
	m := must(NewSparseMatrix[T](len(data.rows[0]), counts))
	for i, row := range data.rows {
		index, value := nonzerosOf[T](row)
		must(0, m.SetRow(i, index, value, T(data.labels[i])))
	}
	return m
}

// matrices returns the table dense and sparse, packed and not, by name.
func matrices[T Float](data table) map[string]Matrix[T] {
	all := map[string]Matrix[T]{
		"dense": denseOf[T](data), "sparse": sparseMatrixOf[T](data),
		"packed dense": denseOf[T](data), "packed sparse": sparseMatrixOf[T](data),
	}
	all["packed dense"].Pack()
	all["packed sparse"].Pack()
	return all
}
