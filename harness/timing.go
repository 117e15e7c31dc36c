package harness

import (
	"context"
	"runtime/pprof"
	"slices"
	"time"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/sgd"
	"github.com/simdsgd/simdsgd/internal/baseline"
	"github.com/simdsgd/simdsgd/internal/lists"
	"github.com/simdsgd/simdsgd/internal/machine"
	"github.com/simdsgd/simdsgd/internal/phase"
	"github.com/simdsgd/simdsgd/internal/timing"
)

// readClocks gives each model the seconds of the replicas, and returns their rate.
func (e *experiment[T]) readClocks(group []*model, ensemble *ensemble[T]) Timings {
	rates := lists.Map(ensemble.replicas, (*sgd.Replica[T]).Rate)
	rates = slices.DeleteFunc(rates, func(rate float64) bool { return rate == 0 }) // interrupted before a step
	t := Timings{Threads: e.config.threadsAtOnce(), Steps: timing.Summarize(rates)}
	for _, m := range group {
		m.Seconds, m.Prefetch, m.steady = ensemble.seconds(), e.prefetch, ensemble.replicas[0].Steady()
		if m.Average {
			t.averages++
		}
	}
	return t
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
	if e.config.NoBaselines || ensembleBytes(plan, threads, false) > float64(machine.AvailableMemory()) {
		return nil, nil
	}
	plan.Hogwild = 0
	return baseline.NewTeam(plan, e.config.Replicas+1, threads)
}

// tunePrefetch chooses the prefetch distance, before the first group.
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
func (e *experiment[T]) timeBaselines(ctx context.Context, plan sgd.Plan[T], runSeconds float64, t *Timings) error {
	e.monitor.report(phase.Baseline, 0, 0)
	length := min(baselineTime, time.Duration(runSeconds*float64(time.Second)))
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
	t.InCache, t.Floor, t.PureGo = inCache.Rate(), floor.Rate(), pureGo.Rate()
	if !e.config.Hogwild { // the team's threads have separate weights, so their rate does not stand for hogwild
		t.BesideInCache = steps.Rate()
	}
	if pureGo == nil {
		t.PureGo = t.Steps
	}
	return nil
}
