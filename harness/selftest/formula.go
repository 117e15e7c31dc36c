package selftest

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/loss"
)

// plain is SGD as its formula reads: in float64, with no scale and no kernel.
type plain struct {
	table
	simdsgd.Config
	simdsgd.Scheme
	x, sum   []float64
	k, total float64
}

func newPlain(d table, c simdsgd.Config, s simdsgd.Scheme) *plain {
	return &plain{table: d, Config: c, Scheme: s, x: slices.Clone(c.Start), sum: make([]float64, len(c.Start))}
}

func (p *plain) margin(i int32) float64 { return floats.Dot(p.rows[i], p.x) }

func (p *plain) update(batch []int32) {
	weight := 1.0
	if p.Average == simdsgd.WeightedAverage {
		weight = p.k + 1
	}
	floats.AddScaled(p.sum, weight, p.x)
	p.total += weight

	slopes := make([]float64, len(batch))
	for b, i := range batch {
		slopes[b] = p.Loss.Derivative(p.margin(i), p.labels[i])
	}
	step := p.Step / (1 + p.Decay*p.k)
	floats.Scale(1-step*p.Lambda, p.x)
	for b, i := range batch {
		floats.AddScaled(p.x, -step*slopes[b]/float64(len(batch)), p.rows[i])
	}
	p.k++
}

// plainFormula holds every loss and scheme to the formula, alone and in a sweep.
// The rows are few, so that one often comes twice running, and the run is long
// enough for a scale that is never folded to underflow.
func plainFormula(s subject, t *comparisons) {
	const lambda = 0.5
	sweep := []simdsgd.Scheme{
		{Step: 0.7},
		{Step: 0.01},
		{Step: 0.2, Average: simdsgd.UniformAverage},
		{Step: 1 / lambda, Decay: 1},
		{Step: 1 / lambda, Decay: 0.5, Average: simdsgd.WeightedAverage},
	}
	d := unevenRows()
	start := s.load(d)
	for _, name := range loss.Names() {
		config := simdsgd.Config{Loss: must(loss.Parse(name, 0.7)).Kernel, Lambda: lambda, Start: axes[0]}
		for _, config.Batch = range []int{1, 3} {
			for _, schemes := range append(slices.Collect(slices.Chunk(sweep, 1)), sweep) {
				compareWithFormula(s, t, name, start(config, schemes...), d, config, schemes, []int{1, 1, 1, 2, 3, 5, 8, 17, 70, 1800 / config.Batch})
			}
		}
	}
}

// packedFormats holds each format to the formula, with one, two and four lanes of weights,
// and in float64 weights too, which a tiny step brings on.
func packedFormats(s subject, t *comparisons) {
	tables := packedTables()
	for _, name := range slices.Sorted(maps.Keys(tables)) {
		d := tables[name]
		start := s.load(d)
		config := simdsgd.Config{Loss: simdsgd.Logistic(), Lambda: 0.5, Start: make([]float64, len(d.rows[0]))}
		for _, config.Batch = range []int{1, 3} {
			for _, schemes := range [][]simdsgd.Scheme{
				{{Step: 0.02}, {Step: 0.03, Average: simdsgd.UniformAverage}},
				{{Step: 0.02}, {Step: 0.03}},
				{{Step: 0.02}, {Step: 1e-13}},
			} {
				compareWithFormula(s, t, name, start(config, schemes...), d, config, schemes, []int{7})
			}
		}
	}
}

// compareWithFormula compares after each of some runs of updates.
func compareWithFormula(s subject, t *comparisons, name string, got trainer, d table, config simdsgd.Config, schemes []simdsgd.Scheme, runs []int) {
	var want []*plain
	for _, scheme := range schemes {
		want = append(want, newPlain(d, config, scheme))
	}
	random := rand.New(rand.NewPCG(3, 3))
	for _, updates := range runs {
		var draws []int32
		for range updates {
			batch := drawAwayFromKinks(random, want, config.Batch)
			for _, p := range want {
				p.update(batch)
			}
			draws = append(draws, batch...)
		}
		got.Steps(draws)
		for model, p := range want {
			compare := func(what string, x, right []float64) {
				t.near(floats.Distance(x, right, 2), 0, s.tolerance*max(1, floats.Norm(right, 2)),
					"%s, batch %d, model %d of %d with step %g/(1 + %g·k): the error of the %s at step %g",
					name, config.Batch, model+1, len(want), p.Step, p.Decay, what, p.k)
			}
			compare("iterate", got.Weights(model, nil), p.x)
			if p.Average != simdsgd.NoAverage {
				compare("average", got.Average(model, nil), floats.ScaleTo(make([]float64, len(p.sum)), 1/p.total, p.sum))
			}
		}
	}
}

// smallUpdates takes steps that are each less than half a unit in the last place
// of a float32 weight, as a long run with a decaying step does in the end. If they
// are dropped, the regulariser alone moves the weights, towards 0.
func smallUpdates(s subject, t *comparisons) {
	const steps = 150_000
	d := table{rows: [][]float64{{0.7}}, labels: []float64{1}}
	config := simdsgd.Config{Loss: simdsgd.Hinge(), Lambda: 1, Start: []float64{0.5}}
	wide := config
	wide.Start = embed(config.Start)
	start, draws := s.load(d.embedded()), make([]int32, steps)
	for _, scheme := range []simdsgd.Scheme{{Step: 2e-8}, {Step: 2e-8, Decay: 1e-6, Average: simdsgd.UniformAverage}} {
		got, want := start(wide, scheme), newPlain(d, config, scheme)
		got.Steps(draws)
		for range steps {
			want.update(draws[:1])
		}
		t.near(floats.Distance(got.Weights(0, nil), embed(want.x), 2)/want.x[0], 0, s.drift,
			"with step %g/(1 + %g·k), the relative error of the iterate", scheme.Step, scheme.Decay)
	}
}

// drawAwayFromKinks returns rows on which rounding cannot tip the hinge's derivative.
func drawAwayFromKinks(random *rand.Rand, models []*plain, n int) []int32 {
	batch := make([]int32, 0, n)
	for len(batch) < n {
		i := int32(random.IntN(len(models[0].rows)))
		if !slices.ContainsFunc(models, func(p *plain) bool { return math.Abs(1-p.labels[i]*p.margin(i)) < 1e-3 }) {
			batch = append(batch, i)
		}
	}
	return batch
}
