package harness

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/dataset"
	"github.com/simdsgd/simdsgd/harness/loss"
	"github.com/simdsgd/simdsgd/internal/phase"
)

// Run runs an experiment on set, and returns one result for each length and step
// of config, in that order. Divergence and violated bounds are results, not errors.
//
// If ctx is cancelled, Run soon returns its error together with the results so
// far, of which the last are marked [Interrupted].
//
// Run sets the labels of set as the loss needs them, so two calls must not use one set at once.
func Run[T simdsgd.Float](ctx context.Context, set *dataset.Set[T], config Config) ([]Result, error) {
	return NewRunner(set).Run(ctx, config)
}

// RunSpec loads a file, "-" or a generator in the precision of config, and calls [Run].
func RunSpec(ctx context.Context, spec string, options dataset.Options, config Config) ([]Result, error) {
	if err := config.Validate(); err != nil {
		return nil, err
	}
	options.BFloat16 = options.BFloat16 || config.Precision == "bf16"
	options.Kernel = cmp.Or(options.Kernel, config.Kernel)
	if config.Precision == "f64" {
		return runSpec[float64](ctx, spec, options, config)
	}
	return runSpec[float32](ctx, spec, options, config)
}

func runSpec[T simdsgd.Float](ctx context.Context, spec string, options dataset.Options, config Config) ([]Result, error) {
	m := &monitor{callback: config.Progress, data: filepath.Base(spec)}
	if options.Progress == nil {
		options.Progress = func(_ string, done, total int64) { m.report(phase.Load, done, total) }
	}
	var set *dataset.Set[T]
	err := phase.Do(ctx, phase.Load, m.data, simdsgd.Selected().String(), func(ctx context.Context) (err error) {
		set, err = dataset.Load[T](ctx, spec, options)
		return err
	})
	if err != nil {
		return nil, err
	}
	return Run(ctx, set, config)
}

// Runner runs experiments on one data set, one at a time. It keeps the optimum
// of the last, and reuses it while the loss and lambda stay the same.
type Runner[T simdsgd.Float] struct {
	set     *dataset.Set[T]
	problem *cachedProblem[T]
}

// NewRunner returns a runner on set.
func NewRunner[T simdsgd.Float](set *dataset.Set[T]) *Runner[T] { return &Runner[T]{set: set} }

// Run is [Run] on the runner's set.
func (r *Runner[T]) Run(ctx context.Context, config Config) ([]Result, error) {
	if err := config.Validate(); err != nil {
		return nil, err
	}
	results, err := r.run(ctx, config.withDefaults())
	if err != nil {
		err = fmt.Errorf("%s: %w", r.set.Name, err)
	}
	return results, err
}

// run chooses the problem and the kernels of a valid config, and runs its experiment.
func (r *Runner[T]) run(ctx context.Context, config Config) ([]Result, error) {
	name := config.Loss
	if name == "" {
		name = loss.Squared().Name
		if r.set.Labels.Binary() {
			name = loss.Logistic().Name
		}
	}
	l, err := loss.Parse(name, config.Delta)
	if err != nil {
		return nil, err
	}
	if err := r.set.UseLabels(l.Classifying); err != nil {
		return nil, err
	}
	if p := r.problem; p == nil || p.Loss.Name != l.Name || p.Loss.Delta != l.Delta || p.Lambda != config.Lambda {
		r.problem = newCachedProblem(r.set.Matrix, l, config.Lambda)
	}
	config.Precision = precisionOf(r.set)
	kernels, _ := kernelsFor[T](config.Kernel) // Validate has found them
	e := &experiment[T]{
		config: config, set: r.set, problem: r.problem, kernels: kernels,
		monitor: &monitor{callback: config.Progress, data: r.set.Name},
	}
	return e.run(ctx)
}
