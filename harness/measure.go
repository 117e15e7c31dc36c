package harness

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/bound"
	"github.com/simdsgd/simdsgd/harness/sgd"
	"github.com/simdsgd/simdsgd/internal/finite"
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
	widenedAt  *int64
	score      *Score
	target     *Target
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

// measurement is one model at one checkpoint, by replica. What a run does not need is nil.
type measurement struct {
	answers, probes, iterates []float64 // their objectives
	distances                 []float64
}

// measure records the errors of the iterates that the replicas have just saved.
func (e *experiment[T]) measure(ctx context.Context, t trial, ensemble *sgd.Ensemble[T], step int64) error {
	measurements, err := e.evaluate(ctx, t, ensemble.Saved, step)
	if err != nil {
		return err
	}
	for j, m := range t.models {
		if m.divergence != nil {
			continue
		}
		saved, measured := ensemble.Saved[j], measurements[j]
		if replica := measured.firstDiverged(saved); replica >= 0 {
			stiffness, err := e.problem.stiffness(ctx)
			if err != nil {
				return err
			}
			m.divergence = &Divergence{Step: step, Replica: replica, SafeStep: Number(1 / (2 * stiffness))}
			m.trace.DivergedAt = step
			continue
		}
		m.widenedAt = firstWidening(ensemble.Replicas, j)
		if !e.config.RateOnly {
			m.record(step, measured)
			m.trace.Float32Updates = ensemble.Float32Updates(j)
			m.seconds = append(m.seconds, timing.Summarize(mapped(ensemble.Replicas, seconds)).Median)
		}
		m.done, m.final, m.weights = step, measured.answers, append(m.weights[:0], m.answer(saved[0])...)
	}
	return nil
}

// firstWidening returns the first update at which a replica widened the float32 weights of a model, or nil.
func firstWidening[T simdsgd.Float](replicas []*sgd.Replica[T], model int) (first *int64) {
	for _, r := range replicas {
		update, widened := r.Widened(model)
		if widened && precisionName[T]() == "f32" && (first == nil || update < *first) {
			first = &update
		}
	}
	return first
}

// evaluate measures every model that has not diverged. All their iterates share the passes over the rows.
func (e *experiment[T]) evaluate(ctx context.Context, t trial, saved [][]sgd.Saved, step int64) ([]measurement, error) {
	measurements := make([]measurement, len(t.models))
	var iterates [][]float64
	var targets []*[]float64
	for j, m := range t.models {
		if m.divergence != nil || e.config.RateOnly && step < t.steps() {
			continue
		}
		request := func(target *[]float64, iterate func(sgd.Saved) []float64) {
			targets, iterates = append(targets, target), append(iterates, mapped(saved[j], iterate)...)
		}
		request(&measurements[j].answers, m.answer)
		if e.config.RateOnly {
			continue
		}
		request(&measurements[j].probes, func(s sgd.Saved) []float64 { return s.Probe })
		if m.averages() {
			request(&measurements[j].iterates, func(s sgd.Saved) []float64 { return s.Iterate })
		}
		measurements[j].distances = mapped(saved[j], func(s sgd.Saved) float64 { return e.distanceError(s.Iterate) })
	}
	values, err := e.problem.objectives(ctx, iterates)
	if err != nil {
		return nil, err
	}
	for k, target := range targets {
		*target = values[k*e.config.Replicas:][:e.config.Replicas]
	}
	return measurements, nil
}

func (m *model) record(step int64, measured measurement) {
	gaps := func(objectives []float64) []float64 { return mapped(objectives, m.setting.GapOf) }
	if m.averages() {
		m.add(bound.AverageGap, step, gaps(measured.answers))
		m.add(bound.Gap, step, gaps(measured.iterates))
	} else {
		m.add(bound.Gap, step, gaps(measured.answers))
	}
	m.add(bound.Distance, step, measured.distances)

	// The probe stands for every step since the last checkpoint.
	means, before := gaps(measured.probes), float64(m.done)/float64(step)
	floats.Scale(1-before, means)
	if earlier := m.trace.Samples[bound.MeanGap]; len(earlier) > 0 {
		floats.AddScaled(means, before, earlier[len(earlier)-1].Errors)
	}
	m.add(bound.MeanGap, step, means)
}

// firstDiverged returns the first replica with a weight or a measure that is not finite, or −1.
func (m measurement) firstDiverged(saved []sgd.Saved) int {
	for i, s := range saved {
		notFinite := func(values []float64) bool { return values != nil && !finite.Is(values[i]) }
		if !allFinite(s.Iterate) || !allFinite(s.Average) || slices.ContainsFunc([][]float64{m.answers, m.probes, m.iterates, m.distances}, notFinite) {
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
