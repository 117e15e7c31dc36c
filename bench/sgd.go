package bench

import (
	"context"
	"runtime/pprof"
	"time"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/harness/dataset"
	"github.com/simdsgd/simdsgd/harness/sgd"
)

// The experiment behind each SGD row: long enough for the bounds to fall, and
// with few iterates to evaluate, since each costs a pass over the data.
const (
	rowLoss        = "logistic"
	rowLambda      = 0.01
	rowSteps       = 250_000
	quickSteps     = 25_000
	rowReplicas    = 4
	rowCheckpoints = 4
)

// sgdShape is the rows of the matrix that share their data.
type sgdShape struct {
	shape
	precision string
	steps     int64
	isas      []simdsgd.ISA
}

// workload names the rows as workloadOf names their results.
func (s sgdShape) workload() Workload {
	return workloadOf(harness.Result{
		Data: harness.Data{Name: s.spec()}, Loss: rowLoss, Lambda: rowLambda,
		StepRule: harness.Auto, Steps: s.steps, Order: sgd.Random, Precision: s.precision,
	})
}

// problem is a shape in memory, in either precision.
type problem interface {
	// row runs the experiment on an instruction set.
	row(ctx context.Context, isa simdsgd.ISA) (sgdRow, error)
}

// sgdRow is an experiment's result, and a replica of it to time.
type sgdRow struct {
	harness.Result
	replica
}

// replica is what is timed of an [sgd.Replica].
type replica interface {
	Advance(ctx context.Context, steps int64) error
	Read(steps int64) time.Duration
}

func (s sgdShape) load(ctx context.Context) (problem, error) {
	if s.precision == "f64" {
		return loadProblem[float64](ctx, s)
	}
	return loadProblem[float32](ctx, s)
}

type problemOf[T simdsgd.Float] struct {
	shape  sgdShape
	set    *dataset.Set[T]
	runner *harness.Runner[T] // keeps the optimum from one instruction set to the next
}

func loadProblem[T simdsgd.Float](ctx context.Context, s sgdShape) (problem, error) {
	set, err := dataset.Load[T](ctx, s.spec(), dataset.Options{})
	if err != nil {
		return nil, err
	}
	return problemOf[T]{s, set, harness.NewRunner(set)}, nil
}

func (p problemOf[T]) row(ctx context.Context, isa simdsgd.ISA) (sgdRow, error) {
	kernels, err := simdsgd.For[T](isa)
	if err != nil {
		return sgdRow{}, err
	}
	results, err := p.runner.Run(ctx, harness.Config{
		Loss: rowLoss, Lambda: rowLambda, Steps: []int64{p.shape.steps}, Replicas: rowReplicas, Checkpoints: rowCheckpoints,
		Seed: 1, Kernel: isa.String(), NoBaselines: true,
	})
	if err != nil {
		return sgdRow{}, err
	}
	r := results[0]
	r.Data.Notes, r.Weights = p.shape.notes(), nil
	timed, err := sgd.Plan[T]{
		Config:  simdsgd.Config{Loss: simdsgd.Logistic(), Lambda: r.Lambda},
		Kernels: kernels, Matrix: p.set.Matrix, Schemes: []simdsgd.Scheme{{Step: r.Step}}, Order: r.Order, Seed: r.Seed,
	}.NewReplica(int(isa)) // its own draws, or it would find its rows in the cache where another left them
	return sgdRow{r, timed}, err
}

// stepper returns a function that takes so many more steps of a replica.
func stepper(r replica) func(steps int) {
	return func(steps int) {
		_ = r.Advance(context.Background(), int64(steps)) // fails only if cancelled, or under hogwild
	}
}

// timedShape is the rows of one shape while their steps are timed.
type timedShape struct {
	rows  []harness.Result
	steps []*task // one for each row
	read  *task   // the read floor, on the best instruction set
}

func (s *timedShape) add(row sgdRow, slice time.Duration) {
	labels := func(phase harness.Phase) pprof.LabelSet {
		return pprof.Labels("phase", string(phase), "data", row.Data.Name, "isa", row.Kernel)
	}
	s.rows = append(s.rows, row.Result)
	s.steps = append(s.steps, &task{labels: labels(harness.Stepping), slice: slice, run: clocked(stepper(row.replica))})
	s.read = &task{labels: labels(harness.Comparing), slice: slice, run: func(steps int) time.Duration { return row.Read(int64(steps)) }}
}

// results returns the rows with the interleaved timings in place of the experiments' own.
func (s *timedShape) results() []harness.Result {
	for i := range s.rows {
		if len(s.steps[i].rates) == 0 {
			continue
		}
		r, rate := &s.rows[i], harness.Summarize(s.steps[i].rates)
		t, change := &r.Throughput, rate.Median/r.StepsPerSecond.Median
		t.RowsPerSecond, t.GBPerSecond, t.GFLOPsPerSecond = change*t.RowsPerSecond, change*t.GBPerSecond, change*t.GFLOPsPerSecond
		r.StepsPerSecond = rate
		if len(s.read.rates) > 0 {
			floor := harness.Summarize(s.read.rates)
			fraction := rate.Median / floor.Median
			r.ReadFloor = &harness.ReadFloor{StepsPerSecond: floor, GBPerSecond: t.GBPerSecond / fraction, Fraction: fraction}
		}
		if first := s.rows[0]; i > 0 && first.Kernel == simdsgd.Go.String() {
			r.PureGo = &harness.Comparison{StepsPerSecond: first.StepsPerSecond, Ratio: rate.Median / first.StepsPerSecond.Median}
		}
	}
	return s.rows
}
