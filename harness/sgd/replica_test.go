package sgd

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"
	"testing/synctest"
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

func TestAdvanceAllocatesNothing(t *testing.T) {
	for _, order := range Orders() {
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

func TestTime(t *testing.T) {
	const nap = 20 * time.Millisecond
	if took := Time(func() { time.Sleep(nap) }); took < nap/2 || took > time.Minute {
		t.Errorf("a sleep of %v took %v", nap, took)
	}
	synctest.Test(t, func(t *testing.T) { // where time.Now stands still
		if took := Time(func() {}); took <= 0 {
			t.Errorf("work within one tick took %v", took)
		}
	})
}

func TestRateLeavesOutShortLaps(t *testing.T) {
	var c Clock
	c.record(10, time.Second, false)
	if c.Steady() || c.Rate() != 10 {
		t.Errorf("with only a short lap: steady %v, rate %v", c.Steady(), c.Rate())
	}
	c.record(4000, 2*time.Second, true)
	if !c.Steady() || c.Rate() != 2000 || c.Elapsed() != 3*time.Second {
		t.Errorf("with a whole lap: steady %v, rate %v, elapsed %v", c.Steady(), c.Rate(), c.Elapsed())
	}
}

func TestCheckpoints(t *testing.T) {
	for _, c := range []struct {
		first, last int64
		count       int
		epoch       int64
		want        []int64
	}{
		{1, 1000, 7, 1, []int64{1, 3, 10, 32, 100, 320, 1000}},
		{0, 3, 25, 1, []int64{1, 2, 3}},
		{10, 1234, 1, 1, []int64{1234}},
		{999, 999, 3, 1, []int64{999}},
		{1, 1000, 7, 70, []int64{1, 3, 10, 32, 70, 280, 1000}},
	} {
		if got := Checkpoints(c.first, c.last, c.count, c.epoch); !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
