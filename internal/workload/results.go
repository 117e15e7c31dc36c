package workload

import (
	"runtime/pprof"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/internal/baseline"
	"github.com/simdsgd/simdsgd/internal/phase"
	"github.com/simdsgd/simdsgd/internal/timing"
)

// shapeTimings is the runs on one shape while their steps are timed.
type shapeTimings struct {
	runs     []harness.Result
	steps    []*timing.Task // one for each run
	prefetch float64

	// The rest is on the best instruction set, which is the last.
	best                           Outcome
	floor, inCache                 *timing.Task
	allSteps, allFloor, allInCache *timing.Task // on all cores
	threads                        int
}

func (s *shapeTimings) labels(phaseName string) pprof.LabelSet {
	return phase.Labels(phaseName, s.best.Result.Data.Name, s.best.Result.Kernel)
}

func (s *shapeTimings) newTeam(threads int, phaseName string) (*baseline.Team, error) {
	team, err := s.best.NewTeam(threads)
	if err == nil {
		team.Labels = s.labels(phaseName)
	}
	return team, err
}

// results returns the runs with the interleaved timings in place of the experiments' own, which shared the machine.
func (s *shapeTimings) results() []harness.Result {
	for i := range s.runs {
		r, t := &s.runs[i], harness.Timings{Threads: 1, Steps: s.steps[i].Rate(), Floor: s.floor.Rate()}
		if i > 0 && s.runs[0].Kernel == simdsgd.Go.String() {
			t.PureGo = s.steps[0].Rate()
		}
		if i == len(s.runs)-1 {
			t.InCache = s.inCache.Rate()
			r.AllCores = s.allCores(*r, t.Steps)
		}
		if t.Steps.Median == 0 { // interrupted before its turn
			t = harness.Timings{Threads: 1}
		}
		r.Prefetch = s.prefetch
		r.SetSpeed(t)
		for j, c := range r.Curve {
			if t.Steps.Median > 0 {
				r.Curve[j].Seconds = float64(c.Step) / t.Steps.Median
			}
		}
	}
	return s.runs
}

// allCores returns the figures of a run on all cores, if it was timed there.
func (s *shapeTimings) allCores(r harness.Result, oneCore harness.Rate) *harness.AllCores {
	total, threads := s.allSteps.Rate(), float64(s.threads)
	if total.Median == 0 {
		return nil
	}
	r.SetSpeed(harness.Timings{Threads: s.threads, Steps: total.Times(1 / threads), Floor: s.allFloor.Rate(), InCache: s.allInCache.Rate()})
	return &harness.AllCores{
		Threads: s.threads, TotalStepsPerSecond: total, Scaling: total.Median / oneCore.Median, GBPerSecond: threads * r.Throughput.GBPerSecond,
		ReadFloor: r.ReadFloor, InCache: r.InCache, Limit: r.Limit,
	}
}
