package harness

import (
	"context"
	"slices"
	"time"

	"golang.org/x/perf/benchmath"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/sgd"
)

// Summarize returns the median of samples with its interval. With no samples all are 0.
func Summarize(samples []float64) Rate {
	if len(samples) == 0 {
		return Rate{}
	}
	sample := benchmath.NewSample(slices.Clone(samples), &benchmath.DefaultThresholds)
	s := benchmath.AssumeNothing.Summary(sample, 0.95)
	return Rate{s.Center, max(s.Lo, slices.Min(samples)), min(s.Hi, slices.Max(samples)), samples}
}

// timing is what the clocks of a trial say.
type timing struct {
	rate        Rate
	seconds     []float64
	steady      bool
	floor, pure *Rate // nil unless they were timed
}

func seconds[T simdsgd.Float](r *sgd.Replica[T]) float64 { return r.Elapsed().Seconds() }

func newTiming[T simdsgd.Float](replicas []*sgd.Replica[T]) timing {
	rates := mapped(replicas, func(r *sgd.Replica[T]) float64 { return r.Rate() })
	return timing{
		rate:    Summarize(slices.DeleteFunc(rates, func(rate float64) bool { return rate == 0 })), // interrupted before a step
		seconds: mapped(replicas, seconds),
		steady:  replicas[0].Steady(),
	}
}

// A baseline is timed this many times after a warm-up, each for as long as a
// replica of the run took, up to baselineTime.
const (
	baselineSamples = 7
	baselineTime    = 10 * time.Millisecond
)

// timeBaselines times the plan's rows being only read, and its steps in pure Go.
func (e *experiment[T]) timeBaselines(ctx context.Context, plan sgd.Plan[T], t *timing) error {
	e.monitor.report(Comparing, 0, 0)
	length := min(baselineTime, time.Duration(t.seconds[0]*float64(time.Second)))
	plan.Progress = nil
	sample := func(plan sgd.Plan[T], lap func(context.Context, *sgd.Replica[T]) (time.Duration, error)) (*Rate, error) {
		r, err := plan.NewReplica(e.config.Replicas) // rows of its own, which the run has not left in the cache
		if err != nil {
			return nil, err
		}
		var rates []float64
		err = e.monitor.labelled(ctx, Comparing, plan.Kernels.ISA(), func(ctx context.Context) error {
			for range 1 + baselineSamples {
				var steps int64
				var elapsed time.Duration
				for ; elapsed <= length; steps += r.Lap() {
					took, err := lap(ctx, r)
					if err != nil {
						return err
					}
					elapsed += took
				}
				rates = append(rates, float64(steps)/elapsed.Seconds())
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		return new(Summarize(rates[1:])), nil
	}

	var err error
	if t.floor, err = sample(plan, readLap); err != nil {
		return err
	}
	if t.pure = &t.rate; plan.Kernels.ISA() != simdsgd.Go {
		plan.Kernels = simdsgd.Kernels[T]{}
		t.pure, err = sample(plan, stepLap)
	}
	return err
}

func readLap[T simdsgd.Float](ctx context.Context, r *sgd.Replica[T]) (time.Duration, error) {
	return r.Read(r.Lap()), ctx.Err()
}

func stepLap[T simdsgd.Float](ctx context.Context, r *sgd.Replica[T]) (time.Duration, error) {
	before := r.Elapsed()
	err := r.Advance(ctx, r.Lap())
	return r.Elapsed() - before, err
}

// addTiming fills in the rates of r, and what they come to in the hardware's units.
func (e *experiment[T]) addTiming(r *Result, t trial, timing timing) {
	m := e.set.Matrix
	rows, batch := float64(m.Rows()), float64(r.Batch)
	gigabytes, elements := float64(m.Bytes())/rows/1e9, float64(m.Columns())
	if e.set.Sparse() {
		elements = float64(e.set.Nonzeros) / rows
	}
	flops := 0.0
	for _, model := range t.models {
		flops += 4 * elements // a dot and an axpy
		if model.averages() {
			flops += 2 * elements
		}
	}
	rate := timing.rate.Median
	r.StepsPerSecond, r.Seconds = timing.rate, timing.seconds
	r.Throughput = Throughput{rate * batch, rate * batch * gigabytes, rate * batch * flops / 1e9}
	if floor := timing.floor; floor != nil {
		r.ReadFloor = &ReadFloor{*floor, floor.Median * batch * gigabytes, rate / floor.Median}
		if r.Hogwild {
			r.ReadFloor.Fraction /= float64(r.Threads)
		}
	}
	if pure := timing.pure; pure != nil {
		r.PureGo = &Comparison{*pure, rate / pure.Median}
	}
	if !timing.steady && r.Status == OK {
		r.Notes = append(r.Notes, "The run is too short to time well: its rate is mostly the cost of starting and stopping.")
	}
}
