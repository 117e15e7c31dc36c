package workload

import (
	"context"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/harness/dataset"
	"github.com/simdsgd/simdsgd/harness/sgd"
	"github.com/simdsgd/simdsgd/internal/baseline"
)

// The experiment on each shape: long enough that no core bound is vacuous, and with few
// checkpoints, since each costs a pass over the data.
const (
	sgdLoss        = "logistic"
	sgdSteps       = 250_000
	sgdQuickSteps  = 150_000
	sgdReplicas    = 4
	sgdCheckpoints = 4
)

// SGD is one shape of data, in one precision, on one instruction set.
type SGD struct {
	Name string // of the benchmark

	// Run loads the data and runs the experiment.
	Run func(context.Context) (Outcome, error)

	shape shape
}

// Outcome is the result of an experiment, and a way to time more steps with its settings.
type Outcome struct {
	Result harness.Result
	// NewTeam returns so many more replicas.
	NewTeam func(threads int) (*baseline.Team, error)
}

// sgdOn lists a shape on every instruction set. They share its data and its optimum.
func sgdOn[T simdsgd.Float](s shape, precision string, steps int64) (all []SGD) {
	e := &experiment[T]{shape: s, precision: precision, steps: steps}
	for _, isa := range simdsgd.Supported() {
		settings := harness.Result{
			Data: harness.Data{Name: s.spec()}, Loss: sgdLoss, Lambda: s.lambda,
			StepRule: harness.Auto, Steps: steps, Order: sgd.Random, Precision: precision, Kernel: isa.String(),
		}
		run := func(ctx context.Context) (Outcome, error) { return e.run(ctx, isa) }
		all = append(all, SGD{nameIn(bench.File{Runs: []harness.Result{settings}}), run, s})
	}
	return all
}

// experiment is SGD on one shape, whose data is loaded on first use.
type experiment[T simdsgd.Float] struct {
	shape     shape
	precision string
	steps     int64
	set       *dataset.Set[T]
	runner    *harness.Runner[T] // keeps the optimum from one instruction set to the next
	// Every replica to be timed has its own number, or it would find its rows in the cache where another left them.
	replicas int
}

func (e *experiment[T]) run(ctx context.Context, isa simdsgd.ISA) (Outcome, error) {
	if e.set == nil {
		set, err := dataset.Load[T](ctx, e.shape.spec(), dataset.Options{BFloat16: e.precision == "bf16"})
		if err != nil {
			return Outcome{}, err
		}
		e.set, e.runner = set, harness.NewRunner(set)
	}
	results, err := e.runner.Run(ctx, harness.Config{
		Loss: sgdLoss, Lambda: e.shape.lambda, Steps: []int64{e.steps}, Replicas: sgdReplicas, Checkpoints: sgdCheckpoints,
		Seed: 1, Kernel: isa.String(), Threads: sgdReplicas, NoBaselines: true,
	})
	if err != nil {
		return Outcome{}, err
	}
	r := results[0]
	r.Data.Notes, r.Weights = append(e.shape.notes(), r.Data.Notes...), nil
	r.Threads = 1                     // more only shorten the wait: the iterates are the same, and the rate is timed again
	kernels, _ := simdsgd.For[T](isa) // the run has shown that it is supported
	plan := sgd.Plan[T]{
		Config:  simdsgd.Config{Loss: simdsgd.Logistic(), Lambda: r.Lambda},
		Kernels: kernels, Matrix: e.set.Matrix, Schemes: []simdsgd.Scheme{{Step: r.Step}}, Order: r.Order, Seed: r.Seed,
	}
	newTeam := func(threads int) (*baseline.Team, error) {
		e.replicas += threads
		return baseline.NewTeam(plan, e.replicas-threads, threads)
	}
	return Outcome{r, newTeam}, nil
}
