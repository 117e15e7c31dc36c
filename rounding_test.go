package simdsgd

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/simdsgd/simdsgd/internal/audit"
)

var (
	driftSteps  = flag.Int("drift-steps", 150_000, "rows that each trial of TestFloat32FollowsFloat64 draws")
	driftTrials = flag.Int("drift-trials", 60, "trials of TestFloat32FollowsFloat64")
)

// two is a problem without noise: every update has the same direction.
var two = table{[][]float64{{float64(float32(0.7))}, {float64(float32(-0.7))}}, []float64{1, -1}}

// train takes that many rows, the same for every caller, and returns the SGD.
func train[T Float](k Kernels[T], m Matrix[T], c Config, rows int, schemes ...Scheme) *SGD[T] {
	s, r, batch := must(k.NewSGD(m, c, schemes...)), seeded(), max(1, c.Batch)
	draws := make([]int32, max(1, 4096/batch)*batch)
	for range max(1, rows/len(draws)) {
		for i := range draws {
			draws[i] = r.Int32N(int32(m.Rows()))
		}
		s.Steps(draws)
	}
	return s
}

func distance(got, want []float64) float64 {
	apart := plainAxpy(-1, want, got)
	return math.Sqrt(plainDot(apart, apart) / max(plainDot(want, want), math.SmallestNonzeroFloat64))
}

// Each of these starts as late in a schedule as its first step says, where float32 loses every update.
func TestSmallUpdatesAreNotLost(t *testing.T) {
	for _, isa := range Supported() {
		for _, c := range []struct {
			config Config
			scheme Scheme
		}{
			{Config{Loss: Hinge(), Lambda: 1, Start: []float64{0.7}}, Scheme{Step: 2e-8, Decay: 2e-8}},
			{Config{Loss: Hinge(), Lambda: 1, Start: []float64{0.7}}, Scheme{Step: 2e-8, Average: UniformAverage}},
			{Config{Loss: Logistic(), Lambda: 0.01, Start: []float64{4.003}}, Scheme{Step: 2e-6}},
			{Config{Loss: Squared(), Start: []float64{1}}, Scheme{Step: 1e-7}},
			{Config{Loss: Squared(), Start: []float64{1}, Batch: 16}, Scheme{Step: 1e-6}},
		} {
			const rows = 300_000
			want := train(Best[float64](), denseOf[float64](two), c.config, rows, c.scheme)
			for layout, m := range matrices[float32](two) {
				got := train(must(For[float32](isa)), m, c.config, rows, c.scheme)
				wantClose(t, fmt.Sprint(isa, layout, c), got.Average(0, got.Weights(0, nil)), want.Average(0, nil), 1e-4)
			}
		}
	}
}

// Most samples of these rows miss the one column whose updates are lost.
func TestRareColumnsLoseNoUpdates(t *testing.T) {
	if testing.Short() {
		t.Skip("takes 2·10⁷ steps")
	}
	r := seeded()
	mostlyEmpty, mostlyNoise := randomTable(r, 1000, 3), randomTable(r, 1000, 3)
	for i := range 1000 {
		mostlyEmpty.rows[i], mostlyNoise.rows[i][2] = make([]float64, 3), 0
		if i%100 == 0 {
			mostlyEmpty.rows[i][2], mostlyEmpty.labels[i] = two.rows[0][0], 1
		}
		if i%30 == 0 {
			mostlyNoise.rows[i][2], mostlyNoise.labels[i] = 0x1p-17, 1
		}
	}
	for name, c := range map[string]struct {
		data   table
		config Config
		step   float64
	}{
		"among empty rows": {mostlyEmpty, Config{Loss: Hinge(), Lambda: 0.01, Start: []float64{0, 0, 0.7}}, 3e-8},
		"beside noise":     {mostlyNoise, Config{Loss: Logistic(), Lambda: 1e-5, Start: []float64{0, 0, 1}}, 0.01},
	} {
		const rows = 4_000_000
		want := train(Best[float64](), denseOf[float64](c.data), c.config, rows, Scheme{Step: c.step})
		m, r := denseOf[float32](c.data), seeded()
		model := must(NewModel[float32](3, c.config, Scheme{Step: c.step}))
		for range want.Updates() {
			i := int(r.Int32N(1000))
			model.Step(m.Row(i), m.Label(i))
		}
		wantClose(t, name+", Model", model.Weights(nil), want.Weights(0, nil), 1e-3)
		wantClose(t, name+", SGD", train(Best[float32](), m, c.config, rows, Scheme{Step: c.step}).Weights(0, nil), want.Weights(0, nil), 1e-3)
	}
}

// The updates of the last column are lost in each of these, and only one part of the audit can see it.
func TestTheAuditLooksEverywhere(t *testing.T) {
	lost, hinge := Scheme{Step: 2e-8}, Config{Loss: Hinge(), Lambda: 1}
	for name, c := range map[string]struct {
		columns int
		layout  string
		start   float64
		schemes []Scheme
	}{
		"far along a dense row":       {audit.MostColumns + 9, "dense", 0.7, []Scheme{lost}},
		"at a sparse row's index":     {9, "sparse", 0.7, []Scheme{lost}},
		"in the last lane of a sweep": {1, "dense", 0.7, []Scheme{{Step: 0.01}, lost}},
		"just before the hinge bends": {1, "dense", 1.4293, []Scheme{lost}}, // which is at update 25,000
	} {
		hinge.Start = make([]float64, c.columns)
		row := make([]float64, c.columns)
		row[c.columns-1], hinge.Start[c.columns-1] = two.rows[0][0], c.start
		s := train(Best[float32](), matrices[float32](table{[][]float64{row}, []float64{1}})[c.layout], hinge, 2*audit.First, c.schemes...)
		if _, wide := s.Widened(len(c.schemes) - 1); !wide {
			t.Errorf("%s: the weights are still float32", name)
		}
	}
}

func TestRowsRefilledLateAreAudited(t *testing.T) {
	m := denseOf[float32](two)
	s := train(Best[float32](), m, Config{Loss: Hinge(), Lambda: 1e-3}, 4*audit.LongestInterval+audit.First, Scheme{Step: 0.01})
	m.SetRow(0, []float32{1e-6}, 1)
	s.Steps(make([]int32, audit.LongestInterval))
	if at, wide := s.Widened(0); !wide || at <= 4*audit.LongestInterval+audit.First {
		t.Errorf("widened is %v, at update %d; want it after the refill", wide, at)
	}
}

// The errors of different rows cancel, but those of copies do not.
func TestCopiesOfARowAreAuditedAsOne(t *testing.T) {
	widenedAt := func(copies int) int64 {
		data := table{slices.Repeat(two.rows, copies), slices.Repeat(two.labels, copies)}
		at, _ := train(Best[float32](), denseOf[float32](data), Config{Loss: Hinge()}, 50_000, Scheme{Step: 1e-5}).Widened(0)
		return at
	}
	if few, many := widenedAt(1), widenedAt(3000); few == 0 || many != few {
		t.Errorf("two rows are widened at update %d, and their copies at %d", few, many)
	}
}

func TestSumsAreSettledWithoutAFold(t *testing.T) {
	config, scheme := Config{Loss: Logistic()}, Scheme{Step: 0.1, Average: UniformAverage}
	s, m := train(Best[float32](), denseOf[float32](two), config, 2*settleEvery, scheme), must(NewModel[float32](1, config, scheme))
	for range 2 * settleEvery {
		m.Step([]float32{1}, 1)
	}
	if s.bundles[0].settledAt == 0 || m.settledAt == 0 {
		t.Errorf("the SGD settled at update %d, and the Model at %d", s.bundles[0].settledAt, m.settledAt)
	}
}

// driftTrial returns a small problem, often without noise or with columns of very different sizes, and a way to train on it.
func driftTrial(r *rand.Rand) (table, Config, []Scheme) {
	pick := func(from ...int) int { return from[r.IntN(len(from))] }
	data := randomTable(r, pick(1, 2, 3, 10, 200, 3000), pick(1, 2, 5, 20, 40))
	switch r.IntN(6) {
	case 3:
		data.rows, data.labels = slices.Repeat(data.rows, 1+3000/len(data.rows)), slices.Repeat(data.labels, 1+3000/len(data.rows))
	case 0:
		data = two
	case 1:
		data = zipfTable(r, pick(5, 100), 60, 4, func() float64 { return 1 })
	case 2:
		for _, row := range data.rows {
			row[0] /= 512
		}
	}
	c := Config{Loss: testLosses[r.IntN(len(testLosses))].Loss, Lambda: []float64{0, 1e-4, 0.01, 1}[r.IntN(4)], Batch: pick(1, 1, 1, 2, 16, 17, 300)}
	if r.IntN(2) == 0 {
		c.Start = normals[float64](r, len(data.rows[0]))
	}
	schemes := generate(pick(1, 1, 1, 3), func() Scheme {
		s := Scheme{Step: math.Pow(10, -1.5-6.5*r.Float64()), Average: Averaging(pick(0, 0, 1, 2))}
		if c.Loss == Hinge() { // one rounding can flip its derivative, which moves the iterate by a whole step
			s.Step = min(s.Step, 1e-5)
		}
		s.Decay = float64(pick(0, 0, 1, 2)) * s.Step * c.Lambda / 2
		return s
	})
	return data, c, schemes
}

func TestFloat32FollowsFloat64(t *testing.T) {
	r, worst, trials := seeded(), 0.0, *driftTrials
	if testing.Short() {
		trials /= 6
	}
	for n := range trials {
		data, c, schemes := driftTrial(r)
		isa, layout := Supported()[n%len(Supported())], []string{"dense", "sparse", "packed dense", "packed sparse"}[r.IntN(4)]
		want := train(Best[float64](), denseOf[float64](data), c, *driftSteps, schemes...)
		got := train(must(For[float32](isa)), matrices[float32](data)[layout], c, *driftSteps, schemes...)
		for i := range schemes {
			apart := max(distance(got.Weights(i, nil), want.Weights(i, nil)), distance(got.Average(i, nil), want.Average(i, nil)))
			if worst = max(worst, apart); !(apart <= 1e-3) {
				at, wide := got.Widened(i)
				t.Errorf("trial %d, %v, %s %d×%d, %+v, %+v: %.2g apart; widened: %v at %d", n, isa, layout, len(data.rows), len(data.rows[0]), c, schemes[i], apart, wide, at)
			}
		}
	}
	t.Logf("at most %.2g apart", worst)
}

func TestOrdinaryStepsStayInFloat32(t *testing.T) {
	data := randomTable(seeded(), 2000, 50)
	for layout, m := range matrices[float32](data) {
		for _, batch := range []int{1, 16, 256} {
			s := train(Best[float32](), m, Config{Loss: Logistic(), Lambda: 1e-4, Batch: batch}, 300_000, Scheme{Step: 0.01})
			if at, wide := s.Widened(0); wide {
				t.Errorf("%s, batch %d: widened at update %d", layout, batch, at)
			}
		}
	}
	s := train(Best[float32](), denseOf[float32](two), Config{Loss: Hinge(), Lambda: 1}, 100_000, Scheme{Step: 1, Decay: 1})
	if at, wide := s.Widened(0); !wide || at == 0 {
		t.Errorf("a decaying step: widened is %v, at update %d; want it some way into the run", wide, at)
	}
}

func TestHogwildLosesNoSmallUpdates(t *testing.T) {
	s := must(NewSGD(denseOf[float32](two), Config{Loss: Hinge(), Lambda: 1, Start: []float64{0.7}}, Scheme{Step: 2e-8}))
	must(0, s.Hogwild(1, 500_000, func(int, []int32) {}))
	wantClose(t, "weights", s.Weights(0, nil), []float64{0.7}, 1e-4)

	// From zero, the first audit finds nothing, and a later one must come within the call.
	s = must(NewSGD(denseOf[float32](two), Config{Loss: Hinge()}, Scheme{Step: 1e-6}))
	must(0, s.Hogwild(1, 1_000_000, func(int, []int32) {}))
	wantClose(t, "from zero", s.Weights(0, nil), []float64{0.7}, 1e-5)
}

func TestNumbersBeyondFloat32(t *testing.T) {
	for name, c := range map[string]struct {
		size, label, step, lambda float64
		start                     []float64
	}{
		"a huge step on tiny rows": {size: 0x1p-56, label: 1, step: 1e32, lambda: 1e-34},
		"a tiny step on huge rows": {size: 0x1p70, label: 1, step: 1e-44},
		"huge labels":              {size: 1, label: 0x1p120, step: 0.1, lambda: 0.1},
		"a huge start":             {size: 1, label: 1, step: 1e-3, start: []float64{1e39, 0}},
		"tiny updates":             {size: 0x1p-70, label: 0x1p-80, step: 0.1},
	} {
		data := table{[][]float64{{c.size, 0}, {c.size, c.size}}, []float64{c.label, c.label / 2}}
		trial := trial{loss: testLosses[1], lambda: c.lambda, start: c.start, schemes: []Scheme{{Step: c.step}}}
		for _, m := range matrices[float32](data) {
			t.Run(name, func(t *testing.T) { checkSGD(t, Best[float32](), m, data, trial, data.draws(seeded(), 3000)) })
		}
	}
}

func TestUntouchedWeightsNeverBecomeSubnormal(t *testing.T) {
	m := sparseMatrixOf[float32](table{[][]float64{{1, 0}}, []float64{1}})
	for _, schemes := range [][]Scheme{{{Step: 0.1}}, {{Step: 0.1}, {Step: 0.2}}} {
		s := must(NewSGD(m, Config{Loss: Logistic(), Lambda: 0.1, Start: []float64{0, 1}}, schemes...))
		for range 200 {
			s.Steps(make([]int32, 100))
			stored, _ := s.bundles[0].weights.Slices()
			if len(stored) == 0 || slices.ContainsFunc(stored, func(v float32) bool { return v != 0 && math.Abs(float64(v)) < 0x1p-126 }) {
				t.Fatalf("after %d updates the float32 weights are %v", s.Updates(), stored)
			}
		}
	}
}

func TestLongSumOfOnes(t *testing.T) {
	if testing.Short() {
		t.Skip("takes 512 MB")
	}
	ones := slices.Repeat([]float32{1}, 1<<27)
	for _, isa := range Supported() {
		if k := must(For[float32](isa)); k.Dot(ones, ones) != 1<<27 || k.AxpyDot(0, ones, ones, ones) != 1<<27 {
			t.Errorf("%v: the sum is %v", isa, k.Dot(ones, ones))
		}
	}
}
