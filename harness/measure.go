package harness

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/bound"
	"github.com/simdsgd/simdsgd/harness/internal/finite"
	"github.com/simdsgd/simdsgd/harness/sgd"
	"github.com/simdsgd/simdsgd/internal/timing"
)

// model is one run of a trial, with what has been measured of it.
type model struct {
	rule    Rule
	setting bound.Setting
	notes   []string

	done       int64     // the last checkpoint at which every replica was finite
	weights    []float64 // the first replica's answer there
	final      []float64 // the objective of each replica's answer there, if it was measured
	divergence *Divergence
	trace      bound.Trace
	seconds    []float64 // at each sample of the gap
}

func (m *model) note(format string, args ...any) {
	m.notes = append(m.notes, fmt.Sprintf(format, args...))
}

func (m *model) add(q bound.Quantity, step int64, errors []float64) {
	m.trace.Samples[q] = append(m.trace.Samples[q], bound.Sample{Step: step, Errors: errors})
}

func (m *model) averages() bool { return m.setting.Average != simdsgd.NoAverage }

func (m *model) answer(s sgd.Saved) []float64 {
	if m.averages() {
		return s.Average
	}
	return s.Iterate
}

func (e *experiment[T]) recordStart(m *model) {
	m.trace.Samples, m.seconds = map[bound.Quantity][]bound.Sample{}, []float64{0}
	m.add(bound.Gap, 0, slices.Repeat([]float64{e.known.GapOf(e.known.Start)}, e.config.Replicas))
	m.add(bound.Distance, 0, slices.Repeat([]float64{e.distanceError(e.start)}, e.config.Replicas))
}

func (e *experiment[T]) distanceError(x []float64) float64 {
	return e.known.DistanceOf(floats.Distance(x, e.problem.optimum.X, 2))
}

// measure records the errors of the iterates that the replicas have just saved.
func (e *experiment[T]) measure(ctx context.Context, t trial, ensemble *sgd.Ensemble[T], step int64) error {
	var iterates [][]float64
	counts := make([]int, len(t.models))
	for j, m := range t.models {
		if m.divergence == nil {
			wanted := e.wanted(m, ensemble.Saved[j], step == t.steps())
			iterates, counts[j] = append(iterates, wanted...), len(wanted)
		}
	}
	all, err := e.problem.objectives(ctx, iterates)
	if err != nil {
		return err
	}
	for j, m := range t.models {
		if m.divergence != nil {
			continue
		}
		saved, values := ensemble.Saved[j], slices.Collect(slices.Chunk(all[:counts[j]], e.config.Replicas))
		all = all[counts[j]:]
		if !e.config.RateOnly {
			values = append(values, mapped(saved, func(s sgd.Saved) float64 { return e.distanceError(s.Iterate) }))
		}
		if replica := firstDiverged(saved, values); replica >= 0 {
			stiffness, err := e.problem.stiffness(ctx)
			if err != nil {
				return err
			}
			m.divergence = &Divergence{Step: step, Replica: replica, SafeStep: Number(1 / (2 * stiffness))}
			m.trace.DivergedAt = step
			continue
		}
		if !e.config.RateOnly {
			m.record(step, values)
			m.trace.Float32Updates = ensemble.Float32Updates(j)
			m.seconds = append(m.seconds, timing.Summarize(mapped(ensemble.Replicas, seconds)).Median)
		}
		if len(values) > 0 {
			m.final = values[0]
		}
		m.done, m.weights = step, append(m.weights[:0], m.answer(saved[0])...)
	}
	return nil
}

// wanted returns the iterates whose objective is needed: every replica's answer,
// then its probe, then its iterate if that is not the answer.
func (e *experiment[T]) wanted(m *model, saved []sgd.Saved, last bool) [][]float64 {
	iterates := mapped(saved, m.answer)
	if e.config.RateOnly {
		if !last {
			return nil
		}
		return iterates
	}
	iterates = append(iterates, mapped(saved, func(s sgd.Saved) []float64 { return s.Probe })...)
	if m.averages() {
		iterates = append(iterates, mapped(saved, func(s sgd.Saved) []float64 { return s.Iterate })...)
	}
	return iterates
}

// record takes the objectives that wanted asked for, and then the distances, each by replica.
func (m *model) record(step int64, values [][]float64) {
	gaps := func(kind int) []float64 { return mapped(values[kind], m.setting.GapOf) }
	if m.averages() {
		m.add(bound.AverageGap, step, gaps(0))
		m.add(bound.Gap, step, gaps(2))
	} else {
		m.add(bound.Gap, step, gaps(0))
	}
	m.add(bound.Distance, step, values[len(values)-1])

	// The probe stands for every step since the last checkpoint.
	means, before := gaps(1), float64(m.done)/float64(step)
	floats.Scale(1-before, means)
	if earlier := m.trace.Samples[bound.MeanGap]; len(earlier) > 0 {
		floats.AddScaled(means, before, earlier[len(earlier)-1].Errors)
	}
	m.add(bound.MeanGap, step, means)
}

// firstDiverged returns the first replica with a weight or a measure that is not finite, or −1.
func firstDiverged(saved []sgd.Saved, values [][]float64) int {
	for i, s := range saved {
		if !allFinite(s.Iterate) || !allFinite(s.Average) || slices.ContainsFunc(values, func(v []float64) bool { return !finite.Is(v[i]) }) {
			return i
		}
	}
	return -1
}

func mapped[From, To any](from []From, f func(From) To) []To {
	to := make([]To, len(from))
	for i, x := range from {
		to[i] = f(x)
	}
	return to
}
