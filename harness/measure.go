package harness

import (
	"context"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/simdsgd/simdsgd/harness/bound"
	"github.com/simdsgd/simdsgd/harness/optimum"
	"github.com/simdsgd/simdsgd/internal/finite"
	"github.com/simdsgd/simdsgd/internal/lists"
	"github.com/simdsgd/simdsgd/internal/timing"
)

// measurement is one model at one checkpoint, by quantity and then by replica: the
// iterate's distance from x̂ for Distance, and for the others f at the iterates of its [snapshot].
type measurement map[bound.Quantity][]float64

// measure records the errors of the iterates that the replicas have just saved.
func (e *experiment[T]) measure(ctx context.Context, group []*model, ensemble *ensemble[T], step int64) error {
	var all [][]float64 // which share the passes over the rows
	for j, m := range group {
		for _, q := range m.gapsToMeasure(step) {
			all = append(all, ensemble.saved[j][q]...)
		}
	}
	values, err := e.problem.objectives(ctx, all)
	if err != nil {
		return err
	}
	for j, m := range group {
		if m.Status == Diverged {
			continue
		}
		saved, measured := ensemble.saved[j], measurement{}
		for _, q := range m.gapsToMeasure(step) {
			measured[q], values = values[:m.Replicas], values[m.Replicas:]
		}
		if !m.RateOnly {
			measured[bound.Distance] = lists.Map(saved[bound.Gap], func(x []float64) float64 { return floats.Distance(x, m.setting.X, 2) })
		}
		if replica := m.firstDiverged(saved, measured); replica >= 0 {
			stiffness, err := e.problem.stiffness(ctx)
			if err != nil {
				return err
			}
			m.Divergence = &Divergence{Step: step, Replica: replica, SafeStep: Number(1 / (2 * stiffness))}
			m.Status, m.Objective.Final, m.trace.DivergedAt = Diverged, unknown(), step
			continue
		}
		if m.Precision != "f64" {
			m.WidenedAt, m.trace.Float32Updates = ensemble.widening(j)
		}
		if !m.RateOnly {
			m.record(step, timing.Summarize(ensemble.seconds()).Median, measured)
		}
		if answers := measured[m.answer()]; answers != nil {
			m.Objective.Final = Number(stat.Mean(answers, nil))
		}
		m.StepsDone, m.weights = step, append(m.weights[:0], saved[m.answer()][0]...)
	}
	return nil
}

// gapsToMeasure returns the quantities for which m needs the objective at a checkpoint.
func (m *model) gapsToMeasure(step int64) []bound.Quantity {
	switch {
	case m.Status == Diverged, m.RateOnly && step < m.Steps:
		return nil
	case m.RateOnly:
		return []bound.Quantity{m.answer()}
	case m.Average:
		return []bound.Quantity{bound.AverageGap, bound.MeanGap, bound.Gap}
	}
	return []bound.Quantity{bound.Gap, bound.MeanGap}
}

// firstDiverged returns the first replica with a weight or an error that is not finite, or −1.
func (m *model) firstDiverged(saved snapshot, measured measurement) int {
	for i := range m.Replicas {
		if !allFinite(saved[bound.Gap][i]) || m.Average && !allFinite(saved[bound.AverageGap][i]) {
			return i
		}
		for q, values := range measured {
			if !finite.Is(m.setting.ErrorOf(q, values[i])) {
				return i
			}
		}
	}
	return -1
}

// record adds a checkpoint to the trace that is judged, and to the curve that is shown.
func (m *model) record(step int64, seconds float64, measured measurement) {
	checkpoint := Checkpoint{step, seconds, map[bound.Quantity]Band{}}
	for q, values := range measured {
		errors := m.errorsOf(q, values)
		earlier := m.trace.Samples[q]
		if q == bound.MeanGap && len(earlier) > 0 { // the probe stands for every step since the last checkpoint
			last := earlier[len(earlier)-1]
			before := float64(last.Step) / float64(step)
			floats.Scale(1-before, errors)
			floats.AddScaled(errors, before, last.Errors)
		}
		m.trace.Samples[q] = append(earlier, bound.Sample{Step: step, Errors: errors})
		checkpoint.Errors[q] = m.band(q, errors)
	}
	m.Curve = append(m.Curve, checkpoint)
}

// errorsOf turns the values of a [measurement] into errors.
func (m *model) errorsOf(q bound.Quantity, values []float64) []float64 {
	return lists.Map(values, func(value float64) float64 { return m.setting.ErrorOf(q, value) })
}

// band returns the replicas' errors as a curve shows them.
func (m *model) band(q bound.Quantity, errors []float64) Band {
	shown := func(err float64) Number { return Number(m.setting.Shown(q, err)) }
	return Band{Mean: shown(stat.Mean(errors, nil)), Low: shown(floats.Min(errors)), High: shown(floats.Max(errors))}
}

// score sets the fit of each model's last answers beside that of the optimum.
func (e *experiment[T]) score(ctx context.Context, group []*model, saved []snapshot) error {
	name := "R²"
	if e.problem.Loss.Classifying {
		name = "accuracy"
	}
	for j, m := range group {
		if m.Status == Diverged {
			continue
		}
		scores, err := optimum.Scores(ctx, e.problem.Problem, append(saved[j][m.answer()], m.setting.X))
		if err != nil {
			return err
		}
		m.Score = &Score{name, Number(stat.Mean(scores[:m.Replicas], nil)), Number(scores[m.Replicas])}
	}
	return nil
}
