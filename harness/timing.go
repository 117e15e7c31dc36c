package harness

import (
	"context"
	"runtime/pprof"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/sgd"
	"github.com/simdsgd/simdsgd/internal/timing"
)

// speed is what the clocks of a trial say.
type speed struct {
	rate        Rate
	seconds     []float64
	steady      bool
	floor, pure *Rate // nil unless they were timed
}

func seconds[T simdsgd.Float](r *sgd.Replica[T]) float64 { return r.Elapsed().Seconds() }

func newSpeed[T simdsgd.Float](replicas []*sgd.Replica[T]) speed {
	rates := mapped(replicas, func(r *sgd.Replica[T]) float64 { return r.Rate() })
	return speed{
		rate:    timing.Summarize(slices.DeleteFunc(rates, func(rate float64) bool { return rate == 0 })), // interrupted before a step
		seconds: mapped(replicas, seconds),
		steady:  replicas[0].Steady(),
	}
}

// A baseline is timed this many times, each for as long as a replica of the run
// took, up to baselineTime.
const (
	baselineSamples = 7
	baselineTime    = 10 * time.Millisecond
)

// timeBaselines times the plan's rows being only read, and its steps in pure Go.
func (e *experiment[T]) timeBaselines(ctx context.Context, plan sgd.Plan[T], s *speed) error {
	e.monitor.report(Comparing, 0, 0)
	length := min(baselineTime, time.Duration(s.seconds[0]*float64(time.Second)))
	plan.Progress = nil
	// Each baseline draws rows of its own, which nothing else has left in the cache.
	reader, err := plan.NewReplica(e.config.Replicas)
	if err != nil {
		return err
	}
	lap := reader.Lap()
	tasks := []*timing.Task{{Length: length, Run: func(laps int) time.Duration { return reader.Read(int64(laps) * lap) }}}
	if plan.Kernels.ISA() != simdsgd.Go {
		plan.Kernels = simdsgd.Kernels[T]{}
		pureGo, err := plan.NewReplica(e.config.Replicas + 1)
		if err != nil {
			return err
		}
		tasks = append(tasks, stepTask(ctx, pureGo, length))
	}
	err = e.monitor.labelled(ctx, Comparing, e.kernels.ISA(), func(ctx context.Context) error {
		return timing.Interleave(ctx, baselineSamples, tasks...)
	})
	if err != nil {
		return err
	}
	rates := mapped(tasks, func(task *timing.Task) Rate {
		floats.Scale(float64(lap), task.Rates)
		return timing.Summarize(task.Rates)
	})
	s.floor, s.pure = &rates[0], &s.rate
	if len(rates) > 1 {
		s.pure = &rates[1]
	}
	return nil
}

// stepTask returns the task of taking whole laps on a replica that runs in pure Go.
func stepTask[T simdsgd.Float](ctx context.Context, r *sgd.Replica[T], length time.Duration) *timing.Task {
	run := func(laps int) time.Duration {
		before := r.Elapsed()
		if r.Advance(ctx, int64(laps)*r.Lap()) != nil {
			return length // cancelled, which the sampler finds next
		}
		return r.Elapsed() - before
	}
	return &timing.Task{Run: run, Length: length, Labels: pprof.Labels("isa", simdsgd.Go.String())}
}

// addSpeed fills in the rates of r, and what they come to in the hardware's units.
func (e *experiment[T]) addSpeed(r *Result, t trial, s speed) {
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
	rate := s.rate.Median
	r.StepsPerSecond, r.Seconds = s.rate, s.seconds
	r.Throughput = Throughput{rate * batch, rate * batch * gigabytes, rate * batch * flops / 1e9}
	if floor := s.floor; floor != nil {
		r.ReadFloor = &ReadFloor{*floor, floor.Median * batch * gigabytes, rate / floor.Median}
		if r.Hogwild {
			r.ReadFloor.Fraction /= float64(r.Threads)
		}
	}
	if pure := s.pure; pure != nil {
		r.PureGo = &Comparison{*pure, rate / pure.Median}
	}
	if !s.steady && r.Status == OK {
		r.Notes = append(r.Notes, "The run is too short to time well: its rate is mostly the cost of starting and stopping.")
	}
}
