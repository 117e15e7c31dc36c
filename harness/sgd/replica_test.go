package sgd

import (
	"context"
	"errors"
	"math"
	"runtime"
	"testing"
	"time"

	"github.com/simdsgd/simdsgd"
)

// counter returns a plan whose only weight is the number of steps taken.
func counter(t *testing.T) Plan[float64] {
	m, err := simdsgd.NewDenseMatrix[float64](1, 1)
	if err != nil {
		t.Fatal(err)
	}
	m.SetRow(0, []float64{1}, 1e9)
	return Plan[float64]{
		Config: simdsgd.Config{Loss: simdsgd.Huber(1)}, Kernels: simdsgd.Best[float64](), Matrix: m,
		Schemes: []simdsgd.Scheme{{Step: 1, Average: simdsgd.UniformAverage}}, Order: Random,
	}
}

func TestEnsembleSavesTheRightIterates(t *testing.T) {
	e, err := counter(t).NewEnsemble(400, 2, true)
	if err != nil {
		t.Fatal(err)
	}
	from := 0.0
	for _, to := range []float64{1, 5, 12} {
		if err := e.Advance(t.Context(), int64(to)); err != nil {
			t.Fatal(err)
		}
		probes := map[float64]float64{}
		for _, saved := range e.Saved[0] {
			if saved.Iterate[0] != to || math.Abs(saved.Average[0]-(to-1)/2) > 1e-12 || saved.Probe[0] < from || saved.Probe[0] >= to {
				t.Fatalf("from step %v to %v a replica saved %+v", from, to, saved)
			}
			probes[saved.Probe[0]]++
		}
		if to-from > 1 {
			checkUniform(t, probes, int(to-from))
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
		plan := Plan[float64]{Config: simdsgd.Config{Loss: simdsgd.Squared()}, Matrix: m, Order: Random}
		plan.Schemes = []simdsgd.Scheme{{Step: 1, Average: average}}
		before := live()
		e, err := plan.NewEnsemble(3, 1, true)
		if err == nil {
			err = e.Advance(t.Context(), 5)
		}
		if share := plan.EnsembleBytes(3, true) / (live() - before); err != nil || share < 0.8 || share > 1.3 {
			t.Errorf("average %v: the estimate is %.2f of the memory; error %v", average, share, err)
		}
		runtime.KeepAlive(e)
	}
}

func TestAdvanceAllocatesNothing(t *testing.T) {
	for _, order := range orders {
		plan := counter(t)
		plan.Order, plan.Batch = order, 3
		r, err := plan.NewReplica(0)
		if err != nil {
			t.Fatal(err)
		}
		ctx := t.Context()
		if n := testing.AllocsPerRun(3, func() { err = r.Advance(ctx, 5000) }); n != 0 || err != nil || r.Updates() != 20000 {
			t.Errorf("%s: %v allocations, %d updates, error %v", order, n, r.Updates(), err)
		}
	}
}

func TestAdvanceStopsAfterTheLapThatIsCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	plan := counter(t)
	plan.Progress = func(int64) { cancel() }
	r, err := plan.NewReplica(0)
	if err != nil {
		t.Fatal(err)
	}
	if err := r.Advance(ctx, 1e15); !errors.Is(err, context.Canceled) || r.Updates() != r.Lap() {
		t.Errorf("stopped after %d steps with %v", r.Updates(), err)
	}
}

func TestRateLeavesOutShortLaps(t *testing.T) {
	var c clock
	c.record(10, time.Second, false)
	if c.Steady() || c.Rate() != 10 {
		t.Errorf("with only a short lap: steady %v, rate %v", c.Steady(), c.Rate())
	}
	c.record(4000, 2*time.Second, true)
	if !c.Steady() || c.Rate() != 2000 || c.Elapsed() != 3*time.Second {
		t.Errorf("with a whole lap: steady %v, rate %v, elapsed %v", c.Steady(), c.Rate(), c.Elapsed())
	}
}

func TestFloat32UpdatesStopWhenTheWeightsAreWidened(t *testing.T) {
	m, err := simdsgd.NewDenseMatrix[float32](1, 1)
	if err != nil {
		t.Fatal(err)
	}
	m.SetRow(0, []float32{1}, 1)
	const steps = 100_000
	for step, widens := range map[float64]bool{0.3: false, 1e-8: true} {
		plan := Plan[float32]{Config: simdsgd.Config{Loss: simdsgd.Hinge(), Lambda: 1, Start: []float64{0.5}}, Matrix: m, Order: Random}
		plan.Schemes = []simdsgd.Scheme{{Step: step}}
		e, err := plan.NewEnsemble(2, 1, false)
		if err == nil {
			err = e.Advance(t.Context(), steps)
		}
		if err != nil {
			t.Fatal(err)
		}
		if got := e.Float32Updates(0); got > steps || (got < steps) != widens {
			t.Errorf("step %v: %d of %d updates were in float32", step, got, steps)
		}
	}
}
