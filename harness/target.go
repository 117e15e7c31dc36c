package harness

import (
	"context"
	"slices"

	"github.com/simdsgd/simdsgd/harness/bound"
	"github.com/simdsgd/simdsgd/harness/sgd"
	"github.com/simdsgd/simdsgd/internal/phase"
	"github.com/simdsgd/simdsgd/internal/timing"
)

// findTarget finds when m, the only model of the plan, reached the target of the configuration.
func (e *experiment[T]) findTarget(ctx context.Context, plan sgd.Plan[T], m *model) error {
	e.monitor.report(phase.Target, 0, 0)
	plan.Progress = nil
	return e.during(ctx, phase.Target, func(ctx context.Context) error {
		target := &Target{Gap: e.config.Target}
		steps, reached, err := e.stepsToTarget(ctx, plan, m)
		if reached {
			target.Steps, target.Seconds = &steps, new(0.0)
			*target.Seconds, err = e.timeAlone(ctx, plan, steps)
		}
		if err == nil {
			m.Target = target
		}
		return err
	})
}

// stepsToTarget runs the replicas again on the same draws. From the last checkpoint at which
// the gap was still over twice the target, it measures them each time their steps grow by 10%.
func (e *experiment[T]) stepsToTarget(ctx context.Context, plan sgd.Plan[T], m *model) (steps int64, reached bool, err error) {
	target, answer := Number(e.config.Target), m.answer()
	start := m.Curve[0].Errors[bound.Gap].Mean
	if start <= target {
		return 0, true, nil
	}
	near := slices.IndexFunc(m.Curve[1:], func(c Checkpoint) bool { return min(start, c.Errors[answer].Mean) <= 2*target })
	if near < 0 {
		return 0, false, nil
	}
	collectGarbage() // the replicas of the run, which take as much memory
	ensemble, err := newEnsemble(plan, m.Replicas, e.config.threadsAtOnce(), false)
	if err != nil {
		return 0, false, err
	}
	steps = m.Curve[near].Step
	for _, checkpoint := range m.Curve[near+1:] {
		for steps < checkpoint.Step {
			steps = min(steps+max(1, steps/10), checkpoint.Step)
			if err := ensemble.advance(ctx, steps); err != nil {
				return 0, false, err
			}
			values, err := e.problem.objectives(ctx, ensemble.saved[0][answer])
			if err != nil {
				return 0, false, err
			}
			if m.band(answer, m.errorsOf(answer, values)).Mean <= target {
				return steps, true, nil
			}
		}
	}
	return 0, false, nil
}

// timeAlone returns the median time in which a new replica takes that many steps without a stop.
// Each has a number that no other replica has had, so that its rows are not waiting in the cache.
func (e *experiment[T]) timeAlone(ctx context.Context, plan sgd.Plan[T], steps int64) (float64, error) {
	times := make([]float64, e.config.Replicas)
	for i := range times {
		r, err := plan.NewReplica(2*maxReplicas + i)
		if err != nil {
			return 0, err
		}
		collectGarbage()
		if err := r.Advance(ctx, steps); err != nil {
			return 0, err
		}
		times[i] = r.Elapsed().Seconds()
	}
	return timing.Summarize(times).Median, nil
}
