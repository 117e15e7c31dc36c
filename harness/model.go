package harness

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/bound"
)

// model is one of the models that step on the same draws: its result so far, and what is needed to finish that.
type model struct {
	Result
	setting bound.Setting
	trace   bound.Trace
	weights []float64 // the first replica's answer at StepsDone
	steady  bool      // see [sgd.Replica.Steady]
}

// newModel returns a run at step 0, with all of its result that is known by then.
func (e *experiment[T]) newModel(ctx context.Context, step Step, steps int64) (*model, error) {
	s, note, err := e.settingFor(ctx, step, steps)
	if err != nil {
		return nil, err
	}
	c, p := e.config, e.problem
	m := &model{setting: s, Result: Result{
		Data: e.data(), Loss: p.Loss.Name, Delta: p.Loss.Delta, Lambda: c.Lambda,
		StepRule: step.Rule, Step: s.Step, Steps: steps, Replicas: c.Replicas, Seed: c.Seed,
		Order: c.Order, Batch: c.Batch, Average: s.Average != simdsgd.NoAverage, Precision: c.Precision, Kernel: e.kernels.ISA().String(),
		Threads: c.Threads, Hogwild: c.Hogwild, RateOnly: c.RateOnly, Models: e.groupSize(),
		Status: OK, Objective: Objective{Number(s.StartValue), unknown()}, Bounds: []bound.Report{},
	}}
	if note != "" {
		m.note(note)
	}
	if c.RateOnly {
		return m, nil
	}
	m.Constants = &Constants{Number(s.L), Number(s.Mu), Number(s.C), Number(s.R), Number(s.LMax), Number(s.Sigma), Number(s.A)}
	m.Optimum = &Optimum{Number(s.Value), Number(s.Error), Number(s.Radius), s.Certified, s.Reason, p.solveTime.Seconds()}
	if s.Mu == 0 {
		m.Optimum.Error, m.Optimum.Distance = unknown(), unknown()
	}
	m.trace.Samples = map[bound.Quantity][]bound.Sample{}
	m.record(0, 0, measurement{
		bound.Gap:      slices.Repeat([]float64{s.StartValue}, c.Replicas),
		bound.Distance: slices.Repeat([]float64{floats.Distance(e.start, s.X, 2)}, c.Replicas),
	})
	return m, nil
}

func (m *model) note(text string) { m.Notes = append(m.Notes, text) }

// answer returns the quantity that is measured at the weights that m reports.
func (m *model) answer() bound.Quantity {
	if m.Average {
		return bound.AverageGap
	}
	return bound.Gap
}

func (e *experiment[T]) data() Data {
	set := e.set
	d := Data{
		Name: set.Name, Rows: set.Matrix.Rows(), Columns: set.SourceColumns, StoredColumns: set.Matrix.Columns(),
		Nonzeros: set.Nonzeros, Layout: "dense", Format: set.Matrix.Format(), Bytes: set.Matrix.Bytes(), Notes: set.Notes, Warnings: set.Warnings, Reading: set.Reading,
	}
	if set.Sparse() {
		d.Layout = "sparse"
	}
	if e.problem.Loss.Classifying || set.Labels.Recoded {
		d.Signs = set.Labels.Signs()
	}
	return d
}
