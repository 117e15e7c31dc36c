package optimum_test

import (
	"math"
	"testing"

	"github.com/simdsgd/simdsgd/harness/dataset"
	"github.com/simdsgd/simdsgd/harness/loss"
	"github.com/simdsgd/simdsgd/harness/optimum"
)

func TestConstantsErrOnTheSafeSide(t *testing.T) {
	// Σ is ((2, 1), (1, 5))/3.
	least, greatest, inf := (7-math.Sqrt(13))/6, (7+math.Sqrt(13))/6, math.Inf(1)
	above := func(got, want float64) bool { return got >= want && got <= want*(1+1e-10) }
	for _, storage := range []dataset.Storage{dataset.StorageDense, dataset.StorageSparse} {
		set, err := dataset.FromDense("", [][]float64{{1, 0}, {0, 2}, {1, 1}}, []float64{1, -1, 1}, dataset.Options{Storage: storage})
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range []struct {
			loss        loss.Loss
			l, lMax, mu float64
		}{
			{loss.Logistic(), greatest/4 + 0.5, 1.5, 0.5},
			{loss.Squared(), greatest + 0.5, 4.5, least + 0.5},
			{loss.Hinge(), inf, inf, 0.5},
			{loss.SquaredHinge(), 2*greatest + 0.5, 8.5, 0.5},
			{loss.Huber(1), greatest + 0.5, 4.5, 0.5},
		} {
			p := problem(set.Matrix, c.loss, 0.5)
			got, err := p.Constants(t.Context())
			if err != nil || !above(got.A, 2) || !above(got.MeanSquare, 7.0/3) ||
				!above(got.L, c.l) || !above(got.LMax, c.lMax) || !above(c.mu, got.Mu) {
				t.Errorf("%s, %s: got %+v, %v", storage, c.loss.Name, got, err)
			}
			if solved := solve(t, p, optimum.Options{}).Constants; solved != got {
				t.Errorf("%s, %s: Solve gives %+v, Constants %+v", storage, c.loss.Name, solved, got)
			}
		}
	}
}

func TestWideDataFallBackOnTheTrace(t *testing.T) {
	got, err := problem(load(t, shapes[3]).Matrix, loss.Squared(), 0.5).Constants(t.Context())
	if err != nil || !near(got.MeanSquare, 1, 1e-6) || got.L != got.MeanSquare+0.5 || got.Mu != 0.5 || got.LongestRow != 12 {
		t.Errorf("got %+v, %v", got, err)
	}
}
