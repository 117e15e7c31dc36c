package sgd

import (
	"context"
	"errors"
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
	var c stopwatch
	c.record(10, time.Second, false)
	if c.Steady() || c.Rate() != 10 {
		t.Errorf("with only a short lap: steady %v, rate %v", c.Steady(), c.Rate())
	}
	c.record(4000, 2*time.Second, true)
	if !c.Steady() || c.Rate() != 2000 || c.Elapsed() != 3*time.Second {
		t.Errorf("with a whole lap: steady %v, rate %v, elapsed %v", c.Steady(), c.Rate(), c.Elapsed())
	}
}
