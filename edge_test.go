package simdsgd

import (
	"slices"
	"testing"
)

// checkEveryUse holds the rows, the margins and the steps of a matrix to its table.
func checkEveryUse[T Float](t *testing.T, k Kernels[T], m Matrix[T], data table) {
	t.Helper()
	wantRows(t, m, data)
	r := seeded()
	x, draws := integers[float64](r, m.Columns()), data.draws(r, 18)
	factor, want, wantSum := integers[float64](r, len(draws)), make([]float64, len(draws)), x
	for n, i := range draws {
		want[n], wantSum = plainDot(data.rows[i], x), plainAxpy(factor[n], data.rows[i], wantSum)
	}
	got, sum := make([]float64, 2*len(draws)), slices.Clone(x)
	k.NewPanel(m, x, x).Margins(draws, got)
	wantClose(t, m.Format()+", panel", got, slices.Concat(want, want), 1e-12)
	k.Margins(m, draws, x, got[:len(draws)])
	wantClose(t, m.Format()+", margins", got[:len(draws)], want, 1e-12)
	k.AddRows(m, draws, factor, sum)
	wantClose(t, m.Format()+", sum", sum, wantSum, 1e-12)
	k.ReadRows(m, draws)
	for _, batch := range []int{1, 18} {
		schemes := []Scheme{{Step: 0.1}, {Step: 0.2}, {Step: 0.1, Average: UniformAverage}}
		checkSGD(t, k, m, data, trial{loss: testLosses[0], lambda: 0.1, batch: batch, start: x, schemes: schemes[:1]}, draws)
		checkSGD(t, k, m, data, trial{loss: testLosses[0], lambda: 0.1, batch: batch, schemes: schemes}, draws)
	}
}

func TestNoRows(t *testing.T) { onAll(t, noRows[float32], noRows[float64]) }

func noRows[T Float](t *testing.T, k Kernels[T]) {
	for _, columns := range []int{0, 3, 700} {
		for _, m := range []Matrix[T]{must(NewDenseMatrix[T](0, columns)), must(NewSparseMatrix[T](columns, nil))} {
			for range 3 { // as made, packed, and packed again
				start := integers[float64](seeded(), columns)
				s := must(k.NewSGD(m, Config{Loss: Logistic(), Batch: 20, Start: start}, Scheme{Step: 1}))
				s.Steps(nil)
				wantSame(t, m.Format(), s.Model(0).Averaged().Weights(nil), start)
				wantPanic(t, "row 0 of a matrix with 0 rows", func() { k.Margins(m, []int32{0}, start, []float64{0}) })
				wantError(t, "row 0 of a matrix with 0 rows", s.Hogwild(2, 1, func(int, []int32) {}))
				k.Pack(m)
			}
		}
	}
}

func TestRowsNeverSet(t *testing.T) { onAll(t, rowsNeverSet[float32], rowsNeverSet[float64]) }

func rowsNeverSet[T Float](t *testing.T, k Kernels[T]) {
	for _, columns := range []int{0, 1, 30, 700} {
		data := randomTable(seeded(), 3, columns)
		data.rows[1], data.rows[2] = make([]float64, columns), make([]float64, columns)
		data.labels[1], data.labels[2] = 0, 0
		index, value := nonzerosOf[T](data.rows[0])
		dense, sparse := must(NewDenseMatrix[T](3, columns)), must(NewSparseMatrix[T](columns, []int32{int32(columns), int32(columns / 2), int32(columns)}))
		dense.SetRow(0, value, T(data.labels[0]))
		must(0, sparse.SetRow(0, index, value, T(data.labels[0])))
		for _, m := range []Matrix[T]{dense, sparse} {
			checkEveryUse(t, k, m, data)
			k.Pack(m)
			checkEveryUse(t, k, m, data)
		}
	}
}

// The last column of 65,536 has the largest index of 16 bits.
func TestColumnsAroundSixteenBits(t *testing.T) {
	for _, columns := range []int{1 << 16, 1<<16 + 1} {
		data := table{[][]float64{slices.Repeat([]float64{1.0 / 256}, columns), make([]float64, columns), make([]float64, columns)}, []float64{1, -1, 1}}
		data.rows[0][columns-1], data.rows[1][3] = 0.5, 1
		m := sparseMatrixOf[float32](data)
		m.Pack()
		for _, isa := range Supported() {
			checkEveryUse(t, must(For[float32](isa)), m, data)
		}
	}
}

func TestPackOnOneInstructionSetAndStepOnAnother(t *testing.T) {
	r := seeded()
	normal, one := func() float64 { return float64(RoundBFloat16(float32(r.NormFloat64() / 8))) }, func() float64 { return 1 }
	for _, data := range []table{zipfTable(r, 9, 70, 5, one), zipfTable(r, 9, 400, 90, normal)} {
		for _, packer := range Supported() {
			for _, sparse := range []bool{false, true} {
				m := packed(must(For[float32](packer)), packCase{data: data, sparse: sparse})
				for _, isa := range Supported() {
					checkEveryUse(t, must(For[float32](isa)), m, data)
				}
			}
		}
	}
}

func TestRenumberAroundPack(t *testing.T) { onAll(t, renumberAround[float32], renumberAround[float64]) }

func renumberAround[T Float](t *testing.T, k Kernels[T]) {
	r := seeded()
	for _, value := range []float64{1, 0.125} { // ones are packed as bits
		data := zipfTable(r, 9, 25, 8, func() float64 { return value })
		m := sparseMatrixOf[T](data)
		for range 3 { // before Pack, after it, and once more
			x, draws, to := integers[float64](r, 25), data.draws(r, 20), distinct(r, 25, 25)
			panel, s := k.NewPanel(m, x), must(k.NewSGD(m, Config{Loss: Logistic()}, Scheme{Step: 0.1}))
			must(0, m.Renumber(to))
			for i, row := range data.rows {
				data.rows[i] = make([]float64, len(row))
				for j, v := range row {
					data.rows[i][to[j]] = v
				}
			}
			checkEveryUse(t, k, m, data)

			// What was made before goes by the new numbers too.
			margin := make([]float64, 1)
			panel.Set(x)
			panel.Margins([]int32{1}, margin)
			wantSame(t, "an older panel", margin, []float64{plainDot(data.rows[1], x)})
			s.Steps(draws)
			want, _ := trial{loss: testLosses[0]}.plain(data, Scheme{Step: 0.1}, draws)
			wantClose(t, "an older SGD", s.Weights(0, nil), want, 500*roundoff[T]())
			k.Pack(m)
		}
	}
}
