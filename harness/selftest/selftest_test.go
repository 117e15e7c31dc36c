package selftest

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/loss"
	"github.com/simdsgd/simdsgd/harness/sgd"
)

func TestEveryImplementationPasses(t *testing.T) {
	var outcomes []Outcome
	if testing.Short() {
		for _, c := range checks {
			outcomes = append(outcomes, c.on(newSubject[float32](simdsgd.Selected(), false)))
		}
	} else {
		outcomes = must(Run(t.Context()))
		if want := 4 * len(checks) * len(simdsgd.Supported()); len(outcomes) != want {
			t.Errorf("%d outcomes, want %d", len(outcomes), want)
		}
	}
	for _, o := range outcomes {
		if !o.Passed {
			t.Errorf("%+v", o)
		}
	}
}

func TestRunStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if outcomes, err := Run(ctx); len(outcomes) != 0 || !errors.Is(err, context.Canceled) {
		t.Errorf("got %d outcomes and %v", len(outcomes), err)
	}
}

type fault string

const (
	noFault       fault = "none"
	largeStep     fault = "step 10% too large"
	noRegulariser fault = "regulariser dropped"
	twice         fault = "regulariser applied twice"
	flipped       fault = "sign flipped for one class"
	shortRow      fault = "last element of a row skipped"
	neverDrawn    fault = "one row never drawn"
	correlated    fault = "draws correlated between replicas"
	staleMargin   fault = "a stale margin"
	unfolded      fault = "the scale not folded"
	lateAverage   fault = "average off by one iterate"
	drift         fault = "small updates dropped by float32 weights"
)

// faulty is a second SGD that holds x = scale·v, right but for one fault.
type faulty struct {
	fault
	table
	simdsgd.Config
	models []*faultyModel
}

type faultyModel struct {
	simdsgd.Scheme
	v, previous, sum []float64
	scale, k, total  float64
}

func (f fault) inject(s subject) subject {
	s.load = func(d table) starter {
		if f == shortRow {
			d = withoutLastElements(d)
		}
		return func(c simdsgd.Config, schemes ...simdsgd.Scheme) trainer {
			t := &faulty{fault: f, table: d, Config: c}
			for _, scheme := range schemes {
				m := &faultyModel{Scheme: scheme, v: make([]float64, len(d.rows[0])), sum: make([]float64, len(d.rows[0])), scale: 1}
				copy(m.v, c.Start)
				m.previous = slices.Clone(m.v)
				t.models = append(t.models, m)
			}
			return t
		}
	}
	s.sampler = func(order sgd.Order, rows int, seed uint64, replica int) func([]int32) {
		switch f {
		case neverDrawn:
			rows--
		case correlated:
			return partlyShared(sgd.NewSampler(order, rows, seed, replica), sgd.NewSampler(order, rows, seed, -1), order)
		}
		return sgd.NewSampler(order, rows, seed, replica)
	}
	return s
}

func withoutLastElements(d table) table {
	cut := table{labels: d.labels}
	for _, row := range d.rows {
		cut.rows = append(cut.rows, append(slices.Clone(row[:columns-1]), 0))
	}
	return cut
}

// partlyShared takes one random draw in ten from a stream that all replicas share.
func partlyShared(own, shared func([]int32), order sgd.Order) func([]int32) {
	return func(rows []int32) {
		own(rows)
		for k := 0; k < len(rows) && order == sgd.Random; k += 10 {
			shared(rows[k : k+1])
		}
	}
}

func (f *faulty) Steps(draws []int32) {
	for batch := range slices.Chunk(draws, max(1, f.Batch)) {
		for _, m := range f.models {
			f.update(m, batch)
		}
	}
}

func (f *faulty) update(m *faultyModel, batch []int32) {
	if f.fault != lateAverage {
		m.accumulate()
	}
	slopes := make([]float64, len(batch))
	for b, i := range batch {
		v := m.v
		if f.fault == staleMargin {
			v = m.previous
		}
		slopes[b] = f.Loss.Derivative(m.scale*floats.Dot(f.rows[i], v), f.labels[i])
		if f.fault == flipped && f.labels[i] < 0 {
			slopes[b] = -slopes[b]
		}
	}
	step := m.Step / (1 + m.Decay*m.k)
	if f.fault == largeStep {
		step *= 1.1
	}
	shrink := 1 - step*f.Lambda
	switch f.fault {
	case noRegulariser:
		shrink = 1
	case twice:
		shrink *= shrink
	}
	m.scale *= shrink
	if shrink == 0 || math.Abs(m.scale) < 1e-2 && f.fault != unfolded {
		floats.Scale(m.scale, m.v)
		m.scale = 1
	}
	copy(m.previous, m.v)
	for b, i := range batch {
		floats.AddScaled(m.v, -step*slopes[b]/float64(len(batch))/m.scale, f.rows[i])
	}
	if f.fault == drift {
		for j, v := range m.v {
			m.v[j] = float64(float32(v))
		}
	}
	if f.fault == lateAverage {
		m.accumulate()
	}
	m.k++
}

func (m *faultyModel) accumulate() {
	weight := 1.0
	if m.Average == simdsgd.WeightedAverage {
		weight += m.k
	}
	floats.AddScaled(m.sum, weight*m.scale, m.v)
	m.total += weight
}

func (f *faulty) Weights(model int, _ []float64) []float64 {
	return floats.ScaleTo(make([]float64, len(f.rows[0])), f.models[model].scale, f.models[model].v)
}

func (f *faulty) Average(model int, _ []float64) []float64 {
	return floats.ScaleTo(make([]float64, len(f.rows[0])), 1/f.models[model].total, f.models[model].sum)
}

// Each fault must get past float32's tolerance, which is the wider one.
func TestInjectedFaultsAreCaught(t *testing.T) {
	if testing.Short() {
		t.Skip("runs no kernel")
	}
	steps := []string{"plain-formula", "test-values", "enumeration", "exact-moments"}
	for f, catchers := range map[fault][]string{
		noFault:       nil,
		largeStep:     append([]string{"floor-attained", "rate-attained"}, steps...),
		noRegulariser: steps,
		twice:         steps,
		flipped:       steps,
		shortRow:      steps[:3],
		neverDrawn:    {"draws", "exact-moments", "floor-attained"},
		correlated:    {"draws"},
		staleMargin:   steps,
		unfolded:      {"plain-formula"},
		lateAverage:   {"plain-formula"},
		drift:         {"small-updates"},
	} {
		t.Run(string(f), func(t *testing.T) {
			t.Parallel()
			s := f.inject(newSubject[float32](simdsgd.Go, false))
			for _, c := range checks {
				if f != noFault && !slices.Contains(catchers, c.name) {
					continue
				}
				if o := c.on(s); o.Passed != (f == noFault) {
					t.Errorf("%s: passed = %v: %s", c.name, o.Passed, o.Detail)
				}
			}
		})
	}
}

func BenchmarkRun(b *testing.B) {
	for b.Loop() {
		must(Run(b.Context()))
	}
}

func TestEveryLossHasKnownValues(t *testing.T) {
	for _, name := range loss.Names() {
		if !slices.ContainsFunc(knowns, func(k known) bool { return k.loss.Name == name }) {
			t.Errorf("the selftest does not check the %s loss: add its values to knowns", name)
		}
	}
}
