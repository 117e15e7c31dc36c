package moments

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/simdsgd/simdsgd"
)

func matrix(t *testing.T, rows [][]float64, labels ...float64) simdsgd.Matrix[float64] {
	t.Helper()
	m, err := simdsgd.NewDenseMatrix[float64](len(rows), len(rows[0]))
	if err != nil {
		t.Fatal(err)
	}
	for i, row := range rows {
		m.SetRow(i, row, labels[i])
	}
	return m
}

func checkNear(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= 1e-9) {
		t.Errorf("%s = %.12g, want %.12g", what, got, want)
	}
}

func TestExactMatchesEnumeration(t *testing.T) {
	m := matrix(t, [][]float64{{1, 0}, {0, 2}, {1, 1}}, 1, -1, 2)
	optimum := []float64{26.0 / 29, -4.0 / 29}
	exact := New(m, 0.5, optimum)
	gaps, distances := exact.Curve([]float64{0, 0}, 0.1, 1, []int64{0, 6})
	checkNear(t, "f(x_0)", gaps[0]+0.5517241379, 1)
	checkNear(t, "E f(x_6)", gaps[1]+0.5517241379, 0.7398227644)
	checkNear(t, "E‖x_6 − x*‖²", distances[1], 0.2785008727)

	start, want := []float64{1, 2}, 0.0
	for path := range int32(81) {
		s, err := simdsgd.NewSGD(m, simdsgd.Config{Loss: simdsgd.Squared(), Lambda: 0.5, Batch: 2, Start: start}, simdsgd.Scheme{Step: 0.1})
		if err != nil {
			t.Fatal(err)
		}
		s.Steps([]int32{path % 3, path / 3 % 3, path / 9 % 3, path / 27})
		x := s.Weights(0, nil)
		floats.Sub(x, optimum)
		want += floats.Dot(x, x) / 81
	}
	_, distances = exact.Curve(start, 0.1, 2, []int64{2})
	checkNear(t, "the distance after two batches of two", distances[0], want)
}

func TestExactKeepsATinyStep(t *testing.T) {
	const step, steps = 1e-14, 5e13
	_, distances := New(matrix(t, [][]float64{{1}, {1}}, 1, -1), 0, []float64{0}).Curve([]float64{0}, step, 1, []int64{steps})
	checkNear(t, "E x² over the floor", distances[0]/(step/(2-step)), 1-math.Exp(-2*step*steps))
}
