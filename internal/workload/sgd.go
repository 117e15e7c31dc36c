package workload

import (
	"context"
	"time"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/harness/dataset"
	"github.com/simdsgd/simdsgd/harness/sgd"
)

// The experiment on each shape: long enough for the bounds to fall, and with few
// checkpoints, since each costs a pass over the data.
const (
	sgdLoss        = "logistic"
	sgdLambda      = 0.01
	sgdSteps       = 250_000
	sgdQuickSteps  = 25_000
	sgdReplicas    = 4
	sgdCheckpoints = 4
)

// SGD is one shape of data, in one precision, on one instruction set.
type SGD struct {
	Name string // of the benchmark

	// Run loads the data and runs the experiment. Beside its result it returns
	// another replica with the same settings, whose steps are there to be timed.
	Run func(context.Context) (harness.Result, Replica, error)

	shape shape
}

// Replica is an [sgd.Replica] of either precision.
type Replica interface {
	Advance(ctx context.Context, steps int64) error
	Read(steps int64) time.Duration
}

// Stepper returns a function that takes so many more steps of a replica.
func Stepper(r Replica) func(steps int) {
	return func(steps int) {
		_ = r.Advance(context.Background(), int64(steps)) // fails only if cancelled, or under hogwild
	}
}

// sgdOn lists a shape on every instruction set. They share its data and its optimum.
func sgdOn[T simdsgd.Float](s shape, precision string, steps int64) (all []SGD) {
	e := &experiment[T]{shape: s, steps: steps}
	for _, isa := range simdsgd.Supported() {
		settings := harness.Result{
			Data: harness.Data{Name: s.spec()}, Loss: sgdLoss, Lambda: sgdLambda,
			StepRule: harness.Auto, Steps: steps, Order: sgd.Random, Precision: precision, Kernel: isa.String(),
		}
		run := func(ctx context.Context) (harness.Result, Replica, error) { return e.run(ctx, isa) }
		all = append(all, SGD{nameIn(bench.File{Runs: []harness.Result{settings}}), run, s})
	}
	return all
}

// experiment is SGD on one shape, whose data is loaded on first use.
type experiment[T simdsgd.Float] struct {
	shape  shape
	steps  int64
	set    *dataset.Set[T]
	runner *harness.Runner[T] // keeps the optimum from one instruction set to the next
}

func (e *experiment[T]) run(ctx context.Context, isa simdsgd.ISA) (harness.Result, Replica, error) {
	if e.set == nil {
		set, err := dataset.Load[T](ctx, e.shape.spec(), dataset.Options{})
		if err != nil {
			return harness.Result{}, nil, err
		}
		e.set, e.runner = set, harness.NewRunner(set)
	}
	results, err := e.runner.Run(ctx, harness.Config{
		Loss: sgdLoss, Lambda: sgdLambda, Steps: []int64{e.steps}, Replicas: sgdReplicas, Checkpoints: sgdCheckpoints,
		Seed: 1, Kernel: isa.String(), NoBaselines: true,
	})
	if err != nil {
		return harness.Result{}, nil, err
	}
	r := results[0]
	r.Data.Notes, r.Weights = e.shape.notes(), nil
	kernels, _ := simdsgd.For[T](isa) // the run has shown that it is supported
	replica, err := sgd.Plan[T]{
		Config:  simdsgd.Config{Loss: simdsgd.Logistic(), Lambda: r.Lambda},
		Kernels: kernels, Matrix: e.set.Matrix, Schemes: []simdsgd.Scheme{{Step: r.Step}}, Order: r.Order, Seed: r.Seed,
	}.NewReplica(int(isa)) // its own draws, or it would find its rows in the cache where another left them
	return r, replica, err
}
