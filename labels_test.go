package simdsgd

import (
	"math"
	"slices"
	"testing"
)

func TestLabelsZeroAndOne(t *testing.T) {
	onAll(t, labelsZeroAndOne[float32], labelsZeroAndOne[float64])
}

func labelsZeroAndOne[T Float](t *testing.T, k Kernels[T]) {
	signs := randomTable(seeded(), 30, 20)
	clicks := table{signs.rows, slices.Clone(signs.labels)}
	for i, y := range signs.labels {
		clicks.labels[i] = max(0, y)
	}
	for _, loss := range []testLoss{testLosses[0], testLosses[2], testLosses[3]} {
		for _, m := range matrices[T](clicks) {
			for batch := 1; batch <= 2; batch++ {
				c := trial{loss: loss, batch: batch, schemes: []Scheme{{Step: 0.1}, {Step: 0.2}, {Step: 0.1, Average: UniformAverage}}}
				checkSGD(t, k, m, signs, c, signs.draws(seeded(), 100))
			}
		}
		if got, want := loss.Derivative(0.3, 0), loss.derivative(0.3, -1); got != want {
			t.Errorf("%s: the derivative for the label 0 is %v, want %v", loss.name, got, want)
		}
	}
}

func TestLabelsThatCannotBeClasses(t *testing.T) {
	scheme := Scheme{Step: 0.1}
	for message, labels := range map[string][]float64{
		"row 2 has the label 2,":                   {1, 1, 2},
		"row 0 has the label 0.5,":                 {0.5, 1, 0},
		"row 1 has the label 0 and another has −1": {1, 0, -1},
	} {
		data := table{[][]float64{{1}, {2}, {3}}, labels}
		for _, m := range matrices[float32](data) {
			for _, loss := range []Loss{Logistic(), Hinge(), SquaredHinge()} {
				_, err := NewSGD(m, Config{Loss: loss}, scheme)
				wantError(t, message, err)
			}
			must(NewSGD(m, Config{Loss: Huber(1)}, scheme))

			// The same labels, set after the SGD is made.
			for i := range labels {
				m.SetLabel(i, 1)
			}
			s := must(NewSGD(m, Config{Loss: Logistic()}, scheme))
			for i, y := range labels {
				m.SetLabel(i, float32(y))
			}
			wantPanic(t, message, func() { s.Steps([]int32{0, 1, 2}) })
			wantError(t, message, s.Hogwild(2, 10, func(_ int, rows []int32) { copy(rows, []int32{0, 1, 2}) }))
			if s.Updates() != 0 {
				t.Error("a refused call took updates")
			}
		}
	}
}

func TestRowsCanBeRefilled(t *testing.T) {
	m := must(NewDenseMatrix[float32](3, 1))
	s := must(NewSGD(m, Config{Loss: Hinge()}, Scheme{Step: 0.25}))
	for _, label := range []float32{-1, 0, -1} { // the third row is never set
		m.SetRow(0, []float32{1}, label)
		m.SetRow(1, []float32{-0.5}, 1)
		s.Steps([]int32{0, 1, 2})
	}
	wantSame(t, "weights", s.Weights(0, nil), []float64{-1.125})

	m.SetRow(0, []float32{0x1p100}, 1)
	s.Steps([]int32{0, 0, 0})
	wantClose(t, "after a huge row", s.Weights(0, nil), []float64{0x1p98}, 1e-7)
}

func TestValuesMustBeFinite(t *testing.T) {
	for text, bad := range map[string]float32{"NaN": float32(math.NaN()), "+Inf": float32(math.Inf(1)), "-Inf": float32(math.Inf(-1))} {
		data := table{[][]float64{{1, 2}}, []float64{1}}
		dense, half, sparse := denseOf[float32](data), must(NewBFloat16Matrix(1, 2)), sparseMatrixOf[float32](data)
		half.SetRow(0, []float32{1, 2}, 1)
		for _, m := range []*DenseMatrix[float32]{dense, half} {
			wantPanic(t, "row 0: value 1 is "+text, func() { m.SetRow(0, []float32{5, bad}, 3) })
			wantPanic(t, "row 0: the label is "+text, func() { m.SetRow(0, []float32{5, 5}, bad) })
		}
		wantError(t, "row 0: value 1 is "+text, sparse.SetRow(0, []int32{0, 1}, []float32{5, bad}, 3))
		wantError(t, "row 0: the label is "+text, sparse.SetRow(0, []int32{0, 1}, []float32{5, 5}, bad))
		for _, m := range []Matrix[float32]{dense, half, sparse} {
			wantPanic(t, "row 0: the label is "+text, func() { m.SetLabel(0, bad) })
			wantSame(t, "the row afterwards", append(slices.Clone(m.Values(0)), m.Label(0)), []float32{1, 2, 1})
		}
	}
}

func TestLabelZeroKeepsItsSign(t *testing.T) {
	for layout, m := range matrices[float64](table{[][]float64{{1}}, []float64{0}}) {
		wantSame(t, layout, []float64{m.Label(0)}, []float64{0})
	}
}
