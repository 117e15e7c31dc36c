package harness

import (
	"context"
	"runtime/pprof"
	"slices"
	"time"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/sgd"
	"github.com/simdsgd/simdsgd/internal/baseline"
	"github.com/simdsgd/simdsgd/internal/machine"
	"github.com/simdsgd/simdsgd/internal/phase"
	"github.com/simdsgd/simdsgd/internal/timing"
)

// speed is what the clocks of a trial say.
type speed struct {
	Timings
	seconds []float64
	steady  bool
}

func seconds[T simdsgd.Float](r *sgd.Replica[T]) float64 { return r.Elapsed().Seconds() }

func newSpeed[T simdsgd.Float](replicas []*sgd.Replica[T]) speed {
	rates := mapped(replicas, func(r *sgd.Replica[T]) float64 { return r.Rate() })
	rates = slices.DeleteFunc(rates, func(rate float64) bool { return rate == 0 }) // interrupted before a step
	return speed{Timings{Steps: timing.Summarize(rates)}, mapped(replicas, seconds), replicas[0].Steady()}
}

// threadsAtOnce returns how many threads of a run take steps at the same time.
func (c Config) threadsAtOnce() int {
	threads := min(c.Threads, len(machine.Allowed().CPUs))
	if c.Hogwild {
		return threads
	}
	return min(threads, c.Replicas)
}

// newTeam returns an independent replica for each thread of the run, with draws unlike the run's.
// It returns nil if there are to be no baselines, or their weights would not fit in memory.
func (e *experiment[T]) newTeam(plan sgd.Plan[T]) (*baseline.Team, error) {
	threads := e.config.threadsAtOnce()
	if e.config.NoBaselines || plan.EnsembleBytes(threads, false) > float64(machine.AvailableMemory()) {
		return nil, nil
	}
	plan.Hogwild = 0
	return baseline.NewTeam(plan, e.config.Replicas+1, threads)
}

// tunePrefetch chooses the prefetch distance, before the first trial.
func (e *experiment[T]) tunePrefetch(ctx context.Context, plan sgd.Plan[T]) error {
	if e.prefetch != 0 {
		return nil
	}
	defer collectGarbage()
	team, err := e.newTeam(plan)
	if team == nil {
		return err
	}
	return e.during(ctx, phase.Baseline, func(ctx context.Context) error {
		e.prefetch, err = team.TunePrefetch(ctx)
		return err
	})
}

// A baseline is timed this many times, each for as long as a replica of the run
// took, up to baselineTime.
const (
	baselineSamples = 7
	baselineTime    = 5 * time.Millisecond
)

// timeBaselines times, in turns, the plan's steps, the same in the cache and in pure Go, and its rows being only read.
func (e *experiment[T]) timeBaselines(ctx context.Context, plan sgd.Plan[T], s *speed) error {
	e.monitor.report(phase.Baseline, 0, 0)
	length := min(baselineTime, time.Duration(s.seconds[0]*float64(time.Second)))
	team, err := e.newTeam(plan)
	if team == nil {
		return err
	}
	steps, inCache, floor := team.Steps(length), team.InCache(length), team.Floor(length)
	tasks := []*timing.Task{steps, inCache, floor}
	var pureGo *timing.Task
	if plan.Kernels.ISA() != simdsgd.Go {
		plan.Kernels = simdsgd.Kernels[T]{}
		inGo, err := baseline.NewTeam(plan, e.config.Replicas, 1)
		if err != nil {
			return err
		}
		inGo.Labels = pprof.Labels("isa", simdsgd.Go.String())
		pureGo = inGo.Steps(length)
		tasks = append(tasks, pureGo)
	}
	err = e.during(ctx, phase.Baseline, func(ctx context.Context) error {
		return timing.Interleave(ctx, baselineSamples, tasks...)
	})
	if err != nil {
		return err
	}
	s.InCache, s.Floor, s.PureGo = inCache.Rate(), floor.Rate(), pureGo.Rate()
	if !e.config.Hogwild { // whose threads share their weights, as the team's do not
		s.BesideInCache = steps.Rate()
	}
	if pureGo == nil {
		s.PureGo = s.Steps
	}
	return nil
}

// addSpeed fills in the rates of r, and what they come to in the hardware's units.
func (e *experiment[T]) addSpeed(r *Result, t trial, s speed) {
	s.Threads = e.config.threadsAtOnce()
	for _, model := range t.models {
		if model.averages() {
			s.averages++
		}
	}
	r.Seconds, r.Prefetch = s.seconds, e.prefetch
	r.SetSpeed(s.Timings)
	if !s.steady && r.Status == OK {
		r.Notes = append(r.Notes, "The run is too short to time well: its rate is mostly the cost of starting and stopping.")
	}
}
