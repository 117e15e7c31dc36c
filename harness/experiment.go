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
	"github.com/simdsgd/simdsgd/internal/lists"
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

	start    []float64
	known    bound.Setting // without a step, and in a rate-only run without the optimum
	prefetch float64       // 0 until it is chosen
}

// run solves the problem, schedules the runs and takes them. With an error it returns the results so far.
func (e *experiment[T]) run(ctx context.Context) (results []Result, err error) {
	if err := e.during(ctx, phase.Optimum, e.findSetting); err != nil {
		return nil, err
	}
	groups, err := e.schedule(ctx)
	if err != nil {
		return nil, err
	}
	for _, group := range groups {
		e.monitor.expect(group[0].Steps, e.config.Replicas)
	}
	for _, group := range groups {
		finished, err := e.runGroup(ctx, group)
		results = append(results, finished...)
		if err != nil {
			return results, err
		}
	}
	return results, nil
}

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
	e.known = bound.Setting{StartValue: values[0], StartNorm: floats.Norm(e.start, 2), Order: c.Order, Hogwild: c.Hogwild, Batch: c.Batch}
	if c.Average {
		e.known.Average = simdsgd.UniformAverage
	}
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

// runGroup takes the steps of a group. It returns results with an error only if that is the context's.
func (e *experiment[T]) runGroup(ctx context.Context, group []*model) ([]Result, error) {
	c := e.config
	plan := sgd.Plan[T]{
		Config:  simdsgd.Config{Loss: e.problem.Loss.Kernel, Lambda: c.Lambda, Batch: c.Batch, Start: c.Start},
		Schemes: lists.Map(group, func(m *model) simdsgd.Scheme { return m.setting.Scheme }),
		Kernels: e.kernels, Matrix: e.set.Matrix, Order: c.Order, Seed: c.Seed, Progress: e.monitor.stepped,
	}
	if c.Hogwild {
		plan.Hogwild = c.Threads
	}
	if need, have := ensembleBytes(plan, c.Replicas, !c.RateOnly), float64(machine.AvailableMemory()); need > have {
		return nil, fmt.Errorf("%w: %d replicas need %.3g GB, and %.3g GB is available", dataset.ErrTooLarge, c.Replicas, need/1e9, have/1e9)
	}
	if err := e.tunePrefetch(ctx, plan); err != nil && ctx.Err() == nil { // a cancelled run still gives its results
		return nil, err
	}
	ensemble, err := newEnsemble(plan, c.Replicas, c.threadsAtOnce(), !c.RateOnly)
	if err != nil {
		return nil, err
	}
	err = e.stepAndMeasure(ctx, group, ensemble)
	timings := e.readClocks(group, ensemble)
	if err == nil && c.Target > 0 {
		err = e.findTarget(ctx, plan, group[0])
	}
	if err == nil && !c.NoBaselines {
		err = e.timeBaselines(ctx, plan, group[0].Seconds[0], &timings)
	}
	if err != nil && ctx.Err() == nil {
		return nil, err
	}
	var results []Result
	for _, m := range group {
		err = cmp.Or(err, ctx.Err()) // each exact curve can take a while
		if err != nil && m.Status == OK {
			m.Status = Interrupted
		}
		m.SetSpeed(timings)
		e.conclude(m)
		results = append(results, m.Result)
	}
	return results, err
}

// stepAndMeasure moves the replicas through the checkpoints until every model has ended or diverged, and scores them.
func (e *experiment[T]) stepAndMeasure(ctx context.Context, group []*model, ensemble *ensemble[T]) error {
	e.monitor.stepped(0)
	for _, step := range e.checkpoints(group) {
		err := e.during(ctx, phase.SGD, func(ctx context.Context) error { return ensemble.advance(ctx, step) })
		if err != nil {
			return err
		}
		err = e.during(ctx, phase.Measure, func(ctx context.Context) error { return e.measure(ctx, group, ensemble, step) })
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(group, func(m *model) bool { return m.Status == OK }) {
			e.monitor.stepped((group[0].Steps - step) * int64(e.config.Replicas))
			break
		}
	}
	if e.config.RateOnly {
		return nil
	}
	return e.during(ctx, phase.Measure, func(ctx context.Context) error { return e.score(ctx, group, ensemble.saved) })
}
