package simdsgd

import (
	"math"
	"slices"
	"strings"
	"testing"
)

type packCase struct {
	format string // in float32
	data   table
	sparse bool
}

func packCases() []packCase {
	r := seeded()
	normal, one := func() float64 { return float64(float32(r.NormFloat64() / 8)) }, func() float64 { return 1 }
	// One row is a thousand times the mean, two share every column, and one is empty.
	skewed := zipfTable(r, 1200, 3000, 1, normal)
	skewed.rows[0], skewed.rows[1] = generate(3000, func() float64 { return normal() / 8 }), make([]float64, 3000)
	skewed.rows[2] = skewed.rows[0]
	rare := zipfTable(r, 4, 1<<16+900, 200, normal)
	rare.rows[0] = generate(1<<16+900, func() float64 { return normal() / 32 })
	for _, row := range rare.rows {
		copy(row[500:], generate(20, normal))
	}
	return []packCase{
		{"dense bfloat16", zipfTable(r, 12, 70, 5, one), false},
		{"16-bit indices and", zipfTable(r, 12, 900, 150, normal), true},
		{"16-bit indices and 12 dense", table{generate(2, func() []float64 { return generate(12, normal) }), []float64{1, -1}}, true},
		{"16-bit indices", skewed, true},
		{"32-bit indices and", rare, true},
		{"dense float32", zipfTable(r, 12, 70, 50, normal), false},
	}
}

func packed[T Float](k Kernels[T], c packCase) Matrix[T] {
	var m Matrix[T] = denseOf[T](c.data)
	if c.sparse {
		m = sparseMatrixOf[T](c.data)
	}
	k.Pack(m)
	return m
}

func TestPackedRowsTakeTheSameSteps(t *testing.T) {
	onAll(t, packedSteps[float32], packedSteps[float64])
}

func packedSteps[T Float](t *testing.T, k Kernels[T]) {
	r := seeded()
	for _, c := range packCases() {
		m := packed(k, c)
		if _, narrow := any(T(0)).(float32); narrow && (c.sparse || k.ISA() != Go) && !strings.Contains(m.Format(), c.format) {
			t.Errorf("the format is %q, want %q", m.Format(), c.format)
		}
		wantRows(t, m, c.data)
		checkEverySteppingKernel(t, k, m, c.data, append([]int32{0, 0, int32(min(2, m.Rows()-1)), 1}, c.data.draws(r, 32)...))
	}
}

func checkEverySteppingKernel[T Float](t *testing.T, k Kernels[T], m Matrix[T], data table, draws []int32) {
	t.Helper()
	k.ReadRows(m, draws)
	start := generate(m.Columns(), func() float64 { return 1 / 64.0 })
	start[0] = 1
	for _, step := range []float64{0.02, 0x1p-41} { // so small a step makes the weights float64 from the start
		for _, batch := range []int{1, 2, 18} {
			for _, schemes := range [][]Scheme{{{Step: step}}, {{Step: 0.03}, {Step: step}, {Step: step, Average: UniformAverage}}} {
				checkSGD(t, k, m, data, trial{loss: testLosses[0], lambda: 0.1, batch: batch, start: start, schemes: schemes}, draws)
			}
		}
	}
	// These are widened at their second audit, and the steps after it are not small.
	few := slices.Repeat(draws, 5000/len(draws)+1)
	if m.Columns() < 2000 && !testing.Short() {
		c := trial{loss: testLosses[0], schemes: []Scheme{{Step: 0.01}, {Step: 0.02, Average: WeightedAverage}}}
		checkSGD(t, k, m, data, c, few, few)
	}
}

func wantRows[T Float](t *testing.T, m Matrix[T], data table) {
	t.Helper()
	for i, want := range data.rows {
		got, values := make([]float64, m.Columns()), []T{}
		for j, v := range m.Entries(i) {
			got[j], values = got[j]+float64(v), append(values, v)
		}
		wantSame(t, m.Format(), append(got, float64(m.Label(i))), append(want, data.labels[i]))
		wantSame(t, m.Format()+", values", m.Values(i), values)
	}
}

func TestBFloat16Rows(t *testing.T) {
	r := seeded()
	for _, columns := range []int{1, 16, 17, 32, 33, 100, 1100, 5000} {
		data, m := randomTable(r, 5, columns), must(NewBFloat16Matrix(5, columns))
		for i, row := range data.rows {
			m.SetRow(i, converted[float32](plainAxpy(1e-3, row, row)), float32(data.labels[i])) // rounding takes the extra away
		}
		wantRows(t, m, data)
		for _, isa := range Supported() {
			checkEverySteppingKernel(t, must(For[float32](isa)), m, data, data.draws(r, 36))
		}
	}
}

func TestRoundBFloat16(t *testing.T) {
	for x, want := range map[float32]float32{
		0: 0, 255: 255, 257: 256, 259: 260, 257.01: 258, -257.01: -258, 0.1: 0x1.9ap-4,
		math.MaxFloat32: 0x1.fep127, float32(math.Inf(-1)): float32(math.Inf(-1)),
	} {
		if got := RoundBFloat16(x); got != want {
			t.Errorf("%v rounds to %v, want %v", x, got, want)
		}
	}
	if got := RoundBFloat16(math.Float32frombits(0x7f800001)); !math.IsNaN(float64(got)) {
		t.Errorf("NaN rounds to %v", got)
	}
}

func TestPackOrdersTheColumns(t *testing.T) {
	data := table{[][]float64{{0, 2, 3}, {0, 0, 4}, {5, 6, 7}}, []float64{1, -1, 1}}
	m := sparseMatrixOf[float64](data)
	old := must(NewSGD(m, Config{Loss: Squared()}, Scheme{Step: 1}))
	order := m.Pack()
	if !slices.Equal(order, []int32{2, 1, 0}) || !slices.Equal(m.Pack(), order) {
		t.Errorf("the order is %v", order)
	}
	wantRows(t, m, data)
	wantPanic(t, "was packed after", func() { old.Steps([]int32{0}) })
	wantError(t, "cannot be set", m.SetRow(1, []int32{0}, []float64{1}, 1))

	must(0, m.Renumber(order))
	wantRows(t, m, table{[][]float64{{3, 2, 0}, {4, 0, 0}, {7, 6, 5}}, data.labels})
	if got := SparseDot(m.Row(2), []float64{1, 10, 100}); got != 567 || !slices.IsSorted(m.Pack()) {
		t.Errorf("after renumbering: the product is %v, and the order %v", got, m.Pack())
	}
}

// So many rows are moved in several runs, each of which releases memory.
func TestPackMovesLargeMatrices(t *testing.T) {
	const rowCount, columns = 9000, 500
	m, row := must(NewDenseMatrix[float32](rowCount, columns)), make([]float32, columns)
	fill := func(i int) []float32 {
		for j := range row {
			row[j] = float32((i + j) % 251)
		}
		return row
	}
	for i := range rowCount {
		m.SetRow(i, fill(i), float32(i))
	}
	before := m.Bytes()
	m.Pack()
	if Selected() != Go && m.Bytes() > before*6/10 {
		t.Errorf("%s takes %d bytes, and took %d", m.Format(), m.Bytes(), before)
	}
	for i := range rowCount {
		wantSame(t, "row", append(m.Row(i), m.Label(i)), append(fill(i), float32(i)))
	}
	wantPanic(t, "cannot be set", func() { m.SetRow(0, row, 1) })
}

func TestPrefetchChangesNoResult(t *testing.T) {
	for _, columns := range []int{20, 3000} {
		data := randomTable(seeded(), 9, columns)
		for layout, m := range matrices[float32](data) {
			weights := func() []float64 {
				return train(Best[float32](), m, Config{Loss: Logistic()}, 1, Scheme{Step: 0.1}).Weights(0, nil)
			}
			want := weights()
			for _, scale := range []float64{1.0 / 16, 3, 16} {
				m.SetPrefetch(scale)
				wantSame(t, layout, weights(), want)
			}
			wantPanic(t, "scale is NaN", func() { m.SetPrefetch(math.NaN()) })
		}
	}
}
