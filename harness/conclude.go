package harness

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/simdsgd/simdsgd/harness/bound"
	"github.com/simdsgd/simdsgd/harness/sgd"
	"github.com/simdsgd/simdsgd/internal/finite"
	"github.com/simdsgd/simdsgd/internal/lists"
)

// conclude finishes the result of a model with its weights, its verdicts and its notes.
func (e *experiment[T]) conclude(m *model) {
	s := m.setting
	if m.StepsDone > 0 {
		m.Weights = make([]Weight, 0, len(m.weights))
		for column, value := range e.set.Weights(m.weights) {
			m.Weights = append(m.Weights, Weight{column, value})
		}
	}
	if m.Objective.Final > m.Objective.Start && (m.RateOnly || !s.StartIsOptimal()) {
		m.note("The objective ends above its start: the step is too large for this data.")
	}
	if !m.steady && m.Status == OK {
		m.note("The run is too short to time well: its rate is mostly the cost of starting and stopping.")
	}
	if m.RateOnly {
		return
	}
	if s.Mu == 0 {
		m.note("Gaps are measured against the solver's last point, which stands in for x*.")
	}
	m.Bounds = s.Judge(m.trace)
	if m.Status == OK {
		m.Ending = m.ending()
		e.addExact(m.Curve, s)
	}
}

// addExact adds the expected errors to a curve, where they can be computed.
func (e *experiment[T]) addExact(curve []Checkpoint, s bound.Setting) {
	if s.Decay != 0 || s.Order != sgd.Random || s.Hogwild {
		return
	}
	moments := e.problem.exactMoments()
	if moments == nil {
		return
	}
	gaps, distances := moments.Curve(e.start, s.Step, s.Batch, lists.Map(curve, func(c Checkpoint) int64 { return c.Step }))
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
	ending, _ := m.endingFrom(m.StepsDone / 4)
	if later, fallen := m.endingFrom(m.StepsDone / 2); !ending.Settled && fallen {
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
	fallen = math.Exp(-2*s.Step*s.Mu*float64(gaps[from].Step))*(s.StartValue-s.Value) <= floor/20
	settled := fallen || isLevel(gaps[from:]) && isLevel(m.trace.Samples[bound.Distance][from:])

	againstOptimum := func(err float64) Number { return Number(err - allowance) }
	return &Ending{lists.Map(floors, againstOptimum), resolved && settled, lists.Map(meanGaps[len(meanGaps)-1].Errors, againstOptimum)}, fallen
}

// isLevel reports whether the replicas show no fall from the first sample to the last. One replica cannot.
func isLevel(samples []bound.Sample) bool {
	first, last := samples[0].Errors, samples[len(samples)-1].Errors
	drop, uncertainty := bound.Sample{Errors: floats.SubTo(make([]float64, len(first)), first, last)}.MeanAndMargin()
	return len(first) > 1 && drop < uncertainty
}
