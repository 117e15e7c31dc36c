package harness

import (
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/simdsgd/simdsgd/harness/dataset"
	"github.com/simdsgd/simdsgd/internal/machine"
)

func TestSetSpeed(t *testing.T) {
	at := func(median float64) Rate { return Rate{Median: median} }
	r := Result{Data: Data{Layout: "sparse", Rows: 10, Bytes: 400, Nonzeros: 50}, Batch: 1, Models: 1}
	timings := Timings{Threads: 2, Steps: at(3e8), PureGo: at(1e8), Floor: at(8e8), InCache: at(12e8)}
	r.SetSpeed(timings)
	got := []float64{r.TotalStepsPerSecond.Median, r.Throughput.GBPerSecond, r.Throughput.GFLOPsPerSecond, r.ReadFloor.GBPerSecond, r.ReadFloor.Fraction, r.PureGo.Ratio, r.InCache.Ratio}
	if want := []float64{6e8, 12, 6, 16, 0.75, 3, 0.5}; !floats.EqualApprox(got, want, 1e-12) || r.Limit != "memory" {
		t.Errorf("got %v and the limit %q, want %v", got, r.Limit, want)
	}

	// The floor has no say, and steps that were timed beside those in the cache count for more than the run's.
	timings.Floor, timings.BesideInCache = at(6e8), at(11e8)
	r.Hogwild = true
	r.SetSpeed(timings)
	if r.Limit != "core" || r.TotalStepsPerSecond.Median != 3e8 {
		t.Errorf("the limit is %q, and the total %v", r.Limit, r.TotalStepsPerSecond.Median)
	}
}

func TestTotalCountsOnlyThreadsThatRunAtOnce(t *testing.T) {
	cpus := len(machine.Allowed().CPUs)
	for _, c := range []struct{ threads, replicas, want int }{{1, 3, 1}, {8, 1, 1}, {cpus + 1, cpus + 1, cpus}} {
		results, err := RunSpec(t.Context(), "dense:n=50,d=4", dataset.Options{}, Config{Steps: []int64{100}, Threads: c.threads, Replicas: c.replicas, RateOnly: true})
		if err != nil {
			t.Fatal(err)
		}
		if r := results[0]; r.TotalStepsPerSecond.Median != float64(c.want)*r.StepsPerSecond.Median || r.Limit == "" || r.Prefetch != 1 {
			t.Errorf("%+v: the total is %v for %v each, the limit %q and the prefetch %v", c, r.TotalStepsPerSecond.Median, r.StepsPerSecond.Median, r.Limit, r.Prefetch)
		}
	}
}
