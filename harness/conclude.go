package harness

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/simdsgd/simdsgd/harness/bound"
	"github.com/simdsgd/simdsgd/harness/sgd"
	"github.com/simdsgd/simdsgd/internal/finite"
)

// result turns what was measured of a model into verdicts.
func (e *experiment[T]) result(t trial, m *model, speed speed, interrupted bool) Result {
	c, l := e.config, e.problem.Loss
	r := Result{
		Data: e.data(), Loss: l.Name, Delta: l.Delta, Lambda: c.Lambda,
		StepRule: m.rule, Step: m.setting.Step, Steps: t.steps(), Replicas: c.Replicas, Seed: c.Seed,
		Order: c.Order, Batch: c.Batch, Average: m.averages(), Precision: precisionOf(e.set), Kernel: e.kernels.ISA().String(),
		Threads: c.Threads, Hogwild: c.Hogwild, RateOnly: c.RateOnly, Models: len(t.models),
		Status: OK, StepsDone: m.done, Divergence: m.divergence, WidenedAt: m.widenedAt, Score: m.score, Target: m.target,
		Objective: Objective{Number(e.known.Start), unknown()}, Bounds: []bound.Report{}, Notes: m.notes,
	}
	if m.divergence != nil {
		r.Status = Diverged
	} else {
		if interrupted {
			r.Status = Interrupted
		}
		if m.final != nil {
			r.Objective.Final = Number(stat.Mean(m.final, nil))
		}
		if r.Objective.Final > r.Objective.Start && (c.RateOnly || !m.setting.StartIsOptimal()) {
			r.Notes = append(r.Notes, "The objective ends above its start: the step is too large for this data.")
		}
	}
	if m.done > 0 {
		r.Weights = make([]Weight, 0, len(m.weights))
		for column, value := range e.set.Weights(m.weights) {
			r.Weights = append(r.Weights, Weight{column, value})
		}
	}
	e.addSpeed(&r, t, speed)
	if c.RateOnly {
		return r
	}
	s := m.setting
	r.Optimum = &Optimum{Number(s.Value), Number(s.Error), Number(s.Radius), s.Certified, s.Reason, e.problem.solveTime.Seconds()}
	if s.Mu == 0 {
		r.Optimum.Error, r.Optimum.Distance = unknown(), unknown()
		r.Notes = append(r.Notes, "Gaps are measured against the solver's last point, which stands in for x*.")
	}
	r.Constants = &Constants{Number(s.L), Number(s.Mu), Number(s.C), Number(s.R), Number(s.LMax), Number(s.Sigma), Number(s.A)}
	r.Bounds, r.Curve = s.Judge(m.trace), m.curve()
	if r.Status == OK {
		r.Ending = m.ending()
		e.addExact(r.Curve, s)
	}
	return r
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

func (m *model) curve() []Checkpoint {
	curve := make([]Checkpoint, len(m.seconds))
	for j, sample := range m.trace.Samples[bound.Gap] {
		curve[j] = Checkpoint{sample.Step, m.seconds[j], map[bound.Quantity]Band{}}
	}
	for q, samples := range m.trace.Samples {
		shown := func(err float64) Number { return Number(m.setting.Shown(q, err)) }
		for j, s := range samples { // some quantities have no step 0
			band := Band{Mean: shown(stat.Mean(s.Errors, nil)), Low: shown(floats.Min(s.Errors)), High: shown(floats.Max(s.Errors))}
			curve[len(curve)-len(samples)+j].Errors[q] = band
		}
	}
	return curve
}

func (e *experiment[T]) addExact(curve []Checkpoint, s bound.Setting) {
	if s.Decay != 0 || s.Order != sgd.Random || s.Hogwild || e.problem.exactMoments() == nil {
		return
	}
	gaps, distances := e.problem.exactMoments().Curve(e.start, s.Step, s.Batch, mapped(curve, func(c Checkpoint) int64 { return c.Step }))
	for q, exact := range map[bound.Quantity][]float64{bound.Gap: gaps, bound.Distance: distances} {
		for j, c := range curve {
			if band := c.Errors[q]; finite.Is(exact[j]) {
				band.Exact = new(Number(exact[j]))
				c.Errors[q] = band
			}
		}
	}
}

// ending takes the floor from the last three quarters of the run, or from its last half if the fall is over only by then.
func (m *model) ending() *Ending {
	ending, _ := m.endingFrom(m.done / 4)
	if later, fallen := m.endingFrom(m.done / 2); !ending.Settled && fallen {
		return later
	}
	return ending
}

// endingFrom takes the floor from the checkpoints from a step on. It reports whether μ alone shows that the fall is over by then.
func (m *model) endingFrom(step int64) (_ *Ending, fallen bool) {
	s, gaps, meanGaps := m.setting, m.trace.Samples[bound.Gap], m.trace.Samples[bound.MeanGap]
	from := min(len(gaps)-2, slices.IndexFunc(gaps, func(g bound.Sample) bool { return g.Step >= step }))
	floors := make([]float64, len(gaps[0].Errors))
	for _, sample := range gaps[from:] {
		floats.AddScaled(floors, 1/float64(len(gaps)-from), sample.Errors)
	}
	allowance := s.Value - s.Lower
	floor := stat.Mean(floors, nil) - allowance
	resolved := floor > 1e-12*s.Value && (s.Mu == 0 || floor > allowance)

	// μ understates the true rate, so the fall also counts as over if the replicas show none.
	fallen = math.Exp(-2*s.Step*s.Mu*float64(gaps[from].Step))*(s.Start-s.Value) <= floor/20
	settled := fallen || isLevel(gaps[from:]) && isLevel(m.trace.Samples[bound.Distance][from:])

	againstOptimum := func(err float64) Number { return Number(err - allowance) }
	return &Ending{mapped(floors, againstOptimum), resolved && settled, mapped(meanGaps[len(meanGaps)-1].Errors, againstOptimum)}, fallen
}

// isLevel reports whether the replicas show no fall from the first sample to the last. One replica cannot.
func isLevel(samples []bound.Sample) bool {
	first, last := samples[0].Errors, samples[len(samples)-1].Errors
	drop, margin := bound.Sample{Errors: floats.SubTo(make([]float64, len(first)), first, last)}.MeanAndMargin()
	return len(first) > 1 && drop < margin
}
