package optimum_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/loss"
	"github.com/simdsgd/simdsgd/harness/optimum"
)

func dense[T simdsgd.Float](t testing.TB, rows [][]T, labels []T) simdsgd.Matrix[T] {
	t.Helper()
	m, err := simdsgd.NewDenseMatrix[T](len(rows), len(rows[0]))
	if err != nil {
		t.Fatal(err)
	}
	for i, row := range rows {
		m.SetRow(i, row, labels[i])
	}
	return m
}

func TestKnownOptima(t *testing.T) {
	for _, c := range []struct {
		loss  loss.Loss
		x     []float64
		value float64
	}{
		{loss.Logistic(), []float64{0.530707903, -0.231332009}, 0.5856420205},
		{loss.Squared(), []float64{0.896551724, -0.137931034}, 0.5517241379},
		{loss.Hinge(), []float64{1, -0.5}, 0.4791666667},
		{loss.SquaredHinge(), []float64{0.843881857, -0.320675105}, 0.3305203938},
		{loss.Huber(1), []float64{0.8, -0.181818182}, 0.5363636364},
	} {
		labels := []float64{1, -1, 2}
		if c.loss.Classifying {
			labels[2] = 1
		}
		m := dense(t, [][]float64{{1, 0}, {0, 2}, {1, 1}}, labels)
		o, err := optimum.Solve(t.Context(), optimum.Problem[float64]{Matrix: m, Loss: c.loss, Lambda: 0.5}, optimum.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if !o.Certified || !floats.EqualApprox(o.X, c.x, 1e-9) || math.Abs(o.Value-c.value) > 1e-10 {
			t.Errorf("%s: got %+v, want %v at %v", c.loss.Name, o, c.value, c.x)
		}
	}
}
