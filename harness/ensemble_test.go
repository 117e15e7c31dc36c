package harness

import (
	"math"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/bound"
	"github.com/simdsgd/simdsgd/harness/sgd"
)

// oneRow returns the row (1) with a label.
func oneRow[T simdsgd.Float](t *testing.T, label T) simdsgd.Matrix[T] {
	m, err := simdsgd.NewDenseMatrix[T](1, 1)
	if err != nil {
		t.Fatal(err)
	}
	m.SetRow(0, []T{1}, label)
	return m
}

func TestEnsembleSavesTheRightIterates(t *testing.T) {
	// The only weight of this plan is the number of steps taken.
	e, err := newEnsemble(sgd.Plan[float64]{
		Config: simdsgd.Config{Loss: simdsgd.Huber(1)}, Kernels: simdsgd.Best[float64](), Matrix: oneRow[float64](t, 1e9),
		Schemes: []simdsgd.Scheme{{Step: 1, Average: simdsgd.UniformAverage}}, Order: sgd.Random,
	}, 400, 2, true)
	if err != nil {
		t.Fatal(err)
	}
	from := 0.0
	for _, to := range []float64{1, 5, 12} {
		if err := e.advance(t.Context(), int64(to)); err != nil {
			t.Fatal(err)
		}
		saved, probes := e.saved[0], make([]float64, int(to-from))
		for i := range e.replicas {
			iterate, average, probe := saved[bound.Gap][i][0], saved[bound.AverageGap][i][0], saved[bound.MeanGap][i][0]
			if iterate != to || math.Abs(average-(to-1)/2) > 1e-12 || probe < from || probe >= to {
				t.Fatalf("from step %v to %v a replica saved %v, with the average %v and the probe %v", from, to, iterate, average, probe)
			}
			probes[int(probe-from)]++
		}
		statistic := stat.ChiSquare(probes, slices.Repeat([]float64{400 / (to - from)}, len(probes)))
		if slices.Contains(probes, 0) || len(probes) > 1 && (distuv.ChiSquared{K: to - from - 1}).Survival(statistic) < 1e-5 {
			t.Errorf("from step %v to %v the probes are not uniform: %v", from, to, probes)
		}
		from = to
	}
}

func TestEnsembleBytesIsAboutWhatAnEnsembleKeeps(t *testing.T) {
	m, err := simdsgd.NewSparseMatrix[float64](100_000, []int32{0})
	if err != nil {
		t.Fatal(err)
	}
	live := func() float64 {
		var memory runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&memory)
		return float64(memory.HeapAlloc)
	}
	for _, average := range []simdsgd.Averaging{simdsgd.NoAverage, simdsgd.UniformAverage} {
		plan := sgd.Plan[float64]{Config: simdsgd.Config{Loss: simdsgd.Squared()}, Matrix: m, Order: sgd.Random}
		plan.Schemes = []simdsgd.Scheme{{Step: 1, Average: average}}
		before := live()
		e, err := newEnsemble(plan, 3, 1, true)
		if err == nil {
			err = e.advance(t.Context(), 5)
		}
		if share := ensembleBytes(plan, 3, true) / (live() - before); err != nil || share < 0.8 || share > 1.3 {
			t.Errorf("average %v: the estimate is %.2f of the memory; error %v", average, share, err)
		}
		runtime.KeepAlive(e)
	}
}

func TestFloat32UpdatesStopWhenTheWeightsAreWidened(t *testing.T) {
	m := oneRow[float32](t, 1)
	const steps = 100_000
	for step, widens := range map[float64]bool{0.3: false, 1e-8: true} {
		plan := sgd.Plan[float32]{Config: simdsgd.Config{Loss: simdsgd.Hinge(), Lambda: 1, Start: []float64{0.5}}, Matrix: m, Order: sgd.Random}
		plan.Schemes = []simdsgd.Scheme{{Step: step}}
		e, err := newEnsemble(plan, 2, 1, false)
		if err == nil {
			err = e.advance(t.Context(), steps)
		}
		if err != nil {
			t.Fatal(err)
		}
		if _, got := e.widening(0); got > steps || (got < steps) != widens {
			t.Errorf("step %v: %d of %d updates were in float32", step, got, steps)
		}
	}
}
