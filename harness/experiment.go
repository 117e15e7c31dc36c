package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/bound"
	"github.com/simdsgd/simdsgd/harness/dataset"
	"github.com/simdsgd/simdsgd/harness/sgd"
	"github.com/simdsgd/simdsgd/internal/finite"
	"github.com/simdsgd/simdsgd/internal/machine"
	"github.com/simdsgd/simdsgd/internal/phase"
)

// experiment is one [Config] on one data set.
type experiment[T simdsgd.Float] struct {
	config  Config
	set     *dataset.Set[T]
	problem *cachedProblem[T]
	kernels simdsgd.Kernels[T]
	monitor *monitor

	start  []float64
	known  bound.Setting // without a scheme, and in a rate-only run without the optimum
	trials []trial

	prefetch float64 // 0 until it is chosen
}

// trial is the runs that share their drawn rows and their clocks.
type trial struct {
	checkpoints []int64
	models      []*model
}

func (t trial) steps() int64 { return t.checkpoints[len(t.checkpoints)-1] }

// during runs work as a phase of the experiment.
func (e *experiment[T]) during(ctx context.Context, name string, work func(context.Context) error) error {
	kernels := e.kernels
	if name == phase.Optimum || name == phase.Measure {
		kernels = e.problem.Kernels
	}
	return phase.Do(ctx, name, e.set.Name, kernels.ISA().String(), work)
}

// findSetting finds what the bounds need to know of the problem and the start.
func (e *experiment[T]) findSetting(ctx context.Context) error {
	c, p := e.config, e.problem
	e.start = c.Start
	if e.start == nil {
		e.start = make([]float64, p.Matrix.Columns())
	}
	if len(e.start) != p.Matrix.Columns() {
		return fmt.Errorf("the start has %d weights for %d stored columns", len(e.start), p.Matrix.Columns())
	}
	values, err := p.objectives(ctx, [][]float64{e.start})
	if err != nil {
		return err
	}
	if !finite.Is(values[0]) {
		return errors.New("the objective at the start is not finite in float64: scale the data down")
	}
	e.known = bound.Setting{Start: values[0], StartNorm: floats.Norm(e.start, 2), Order: c.Order, Hogwild: c.Hogwild, Batch: c.Batch}
	if c.RateOnly {
		e.known.Lambda = c.Lambda // for the decaying steps
		return nil
	}
	if err := p.solve(ctx, e.monitor); err != nil {
		return err
	}
	e.known.Optimum, e.known.R = *p.optimum, p.optimum.Distance(e.start)
	return nil
}

// run takes the steps of a trial. It returns results with an error only if that is the context's.
func (e *experiment[T]) run(ctx context.Context, t trial) ([]Result, error) {
	c := e.config
	plan := sgd.Plan[T]{
		Config:  simdsgd.Config{Loss: e.problem.Loss.Kernel, Lambda: c.Lambda, Batch: c.Batch, Start: c.Start},
		Kernels: e.kernels, Matrix: e.set.Matrix, Order: c.Order, Seed: c.Seed, Progress: e.monitor.stepped,
	}
	for _, m := range t.models {
		plan.Schemes = append(plan.Schemes, m.setting.Scheme)
	}
	threads := c.Threads
	if c.Hogwild {
		plan.Hogwild, threads = threads, 1
	}
	if need, have := plan.EnsembleBytes(c.Replicas, !c.RateOnly), float64(machine.AvailableMemory()); need > have {
		return nil, fmt.Errorf("%w: %d replicas need %.3g GB, and %.3g GB is available", dataset.ErrTooLarge, c.Replicas, need/1e9, have/1e9)
	}
	if err := e.tunePrefetch(ctx, plan); err != nil && ctx.Err() == nil { // a cancelled run still gives its results
		return nil, err
	}
	ensemble, err := plan.NewEnsemble(c.Replicas, threads, !c.RateOnly)
	if err != nil {
		return nil, err
	}
	err = e.stepAndMeasure(ctx, t, ensemble)
	speed := newSpeed(ensemble.Replicas)
	if err == nil && !c.RateOnly {
		err = e.score(ctx, t, ensemble.Saved)
	}
	if err == nil && c.Target > 0 {
		err = e.findTarget(ctx, plan, t.models[0])
	}
	if err == nil && !c.NoBaselines {
		err = e.timeBaselines(ctx, plan, &speed)
	}
	if err != nil && ctx.Err() == nil {
		return nil, err
	}
	var results []Result
	for _, m := range t.models {
		err = cmp.Or(err, ctx.Err()) // each exact curve can take a while
		results = append(results, e.result(t, m, speed, err != nil))
	}
	return results, err
}

// stepAndMeasure moves the replicas through the checkpoints, until every model has ended or diverged.
func (e *experiment[T]) stepAndMeasure(ctx context.Context, t trial, ensemble *sgd.Ensemble[T]) error {
	e.monitor.stepped(0)
	for _, step := range t.checkpoints {
		err := e.during(ctx, phase.SGD, func(ctx context.Context) error { return ensemble.Advance(ctx, step) })
		if err != nil {
			return err
		}
		err = e.during(ctx, phase.Measure, func(ctx context.Context) error { return e.measure(ctx, t, ensemble, step) })
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(t.models, func(m *model) bool { return m.divergence == nil }) {
			e.monitor.stepped((t.steps() - step) * int64(e.config.Replicas))
			break
		}
	}
	return nil
}
