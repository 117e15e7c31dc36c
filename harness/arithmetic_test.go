package harness

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/bound"
	"github.com/simdsgd/simdsgd/harness/dataset"
	"github.com/simdsgd/simdsgd/harness/loss"
	"github.com/simdsgd/simdsgd/harness/sgd"
)

func checkClose(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if len(got) != len(want) || !(floats.Distance(got, want, 2) <= tolerance*floats.Norm(want, 2)) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// everywhere runs test on every instruction set, in both precisions and both layouts.
func everywhere(t *testing.T, test func(t *testing.T, run func(data string, c Config) Result, rounding float64)) {
	for _, isa := range simdsgd.Supported() {
		for precision, rounding := range map[string]float64{"f32": 2e-5, "f64": 1e-12} {
			for _, storage := range []dataset.Storage{dataset.StorageDense, dataset.StorageSparse} {
				t.Run(fmt.Sprint(isa, "/", precision, "/", storage), func(t *testing.T) {
					test(t, func(data string, c Config) Result {
						t.Helper()
						c.Kernel, c.Precision = isa.String(), precision
						return runWith(t, data, dataset.Options{Storage: storage}, c)[0]
					}, rounding)
				})
			}
		}
	}
}

// byFormula returns the answer of SGD in file order, computed as the formula reads.
func byFormula(rows [][]float64, labels []float64, l loss.Loss, c Config) []float64 {
	x, sum, total := make([]float64, len(rows[0])), make([]float64, len(rows[0])), 0.0
	for k := range int(c.Steps[0]) {
		step, weight := c.Step[0].Size, 1.0
		switch c.Step[0].Rule {
		case Decay:
			step = 1 / (c.Lambda * float64(k+1))
		case Weighted:
			step, weight = 2/(c.Lambda*float64(k+2)), float64(k+1)
		}
		floats.AddScaled(sum, weight, x)
		total += weight
		gradient := floats.ScaleTo(make([]float64, len(x)), c.Lambda, x)
		for b := range c.Batch {
			i := (k*c.Batch + b) % len(rows)
			floats.AddScaled(gradient, l.Derivative(floats.Dot(rows[i], x), labels[i])/float64(c.Batch), rows[i])
		}
		floats.AddScaled(x, -step, gradient)
	}
	if c.Average || c.Step[0].Rule == Weighted {
		return floats.ScaleTo(x, 1/total, sum)
	}
	return x
}

func TestEveryLossAndSchemeFollowsTheFormula(t *testing.T) {
	const data = "1 1:0.375 / -1 2:0.75 3:-0.125 / 1 1:0.25 2:0.5"
	rows, labels := [][]float64{{0.375, 0, 0}, {0, 0.75, -0.125}, {0.25, 0.5, 0}}, []float64{1, -1, 1}
	everywhere(t, func(t *testing.T, run func(string, Config) Result, rounding float64) {
		for _, name := range loss.Names() {
			l, err := loss.Parse(name, 1)
			if err != nil {
				t.Fatal(err)
			}
			c := Config{Loss: name, Lambda: 2, Steps: []int64{31}, Order: sgd.File, Replicas: 1, RateOnly: true, NoBaselines: true}
			for _, step := range append(steps(0.1, 0.5, 0.6), Step{Rule: Decay}, Step{Rule: Weighted}) { // αλ = 0.2, 1 and 1.2
				for _, c.Average = range []bool{false, true} {
					for _, c.Batch = range []int{1, 2} {
						c.Step = []Step{step}
						what := fmt.Sprintf("%s, step %v, average %v, batch %d", name, step, c.Average, c.Batch)
						checkClose(t, what, weights(run(data, c)), byFormula(rows, labels, l, c), rounding)
					}
				}
			}
		}
	})
}

func TestSparseAndDenseRowsGiveTheSameIterates(t *testing.T) {
	for _, average := range []bool{false, true} {
		c := quick(func(c *Config) {
			c.Step, c.Average, c.Precision = append(steps(0.01, 1), Step{Rule: Decay}, Step{Rule: Weighted}), average, "f64"
			c.Replicas = 1
		})
		dense := runWith(t, smallSparse, dataset.Options{Storage: dataset.StorageDense}, c)
		for i, sparse := range runWith(t, smallSparse, dataset.Options{Storage: dataset.StorageSparse}, c) {
			checkClose(t, c.Step[i].String(), weights(sparse), weights(dense[i]), 1e-11)
		}
	}
}

func TestLogisticLossAtExtremeMargins(t *testing.T) {
	everywhere(t, func(t *testing.T, run func(string, Config) Result, rounding float64) {
		for start, want := range map[float64][2]float64{1: {710, 1 - 0.71}, -1: {0, -1}, 1e27: {710e27, 1e27}} {
			r := run("-1 1:710 / 1 1:-710", quick(func(c *Config) { c.Lambda, c.Start, c.Step, c.Steps = 0, []float64{start}, steps(0.001), []int64{1} }))
			checkClose(t, "the loss and the next weight", []float64{float64(r.Objective.Start), r.Weights[0].Value}, want[:], rounding)
		}
	})
}

func TestRowsWhoseSquaresOverflowFloat32(t *testing.T) {
	everywhere(t, func(t *testing.T, run func(string, Config) Result, rounding float64) {
		for _, name := range loss.Names() {
			for _, step := range []Step{{Rule: Auto}, FixedStep(0.1)} {
				r := run("1 1:2e19 / -1 1:1", quick(func(c *Config) { c.Loss, c.Step, c.Steps = name, []Step{step}, []int64{200} }))
				holding(t, r)
				checkClose(t, "A", []float64{float64(r.Constants.A)}, []float64{2e19}, rounding)
				if r.Status == OK && !(r.Objective.Final.Known() && allFinite(weights(r))) || name != "hinge" && !r.Constants.LMax.Known() {
					t.Errorf("%s, step %v: status %s with %+v and %+v", name, step, r.Status, r.Objective, r.Constants)
				}
			}
		}
	})
}

func TestAValueBeyondFloat32IsRefused(t *testing.T) {
	_, err := tryRun(t.Context(), "1 1:1e39", dataset.Options{}, quick())
	if err == nil || !strings.Contains(err.Error(), "line 1") || !strings.Contains(err.Error(), "f64") {
		t.Errorf("got %v", err)
	}
}

func TestDivergenceNamesItsStepAndASafeOne(t *testing.T) {
	everywhere(t, func(t *testing.T, run func(string, Config) Result, _ float64) {
		for _, rateOnly := range []bool{false, true} {
			c := Config{Step: steps(3), RateOnly: rateOnly}
			r := run("1 1:1", c)
			if r.Status != Diverged || !r.Failed() || r.Divergence.Step <= r.StepsDone || r.Divergence.Step > r.Steps/100 || r.Objective.Final.Known() {
				t.Fatalf("status %s, with %+v after %d of %d steps", r.Status, r.Divergence, r.StepsDone, r.Steps)
			}
			c.Step, c.Steps = steps(float64(r.Divergence.SafeStep)), []int64{100}
			checkClose(t, "the weight after safe steps", weights(run("1 1:1", c)), []float64{1}, 1e-6)
		}
	})
}

func TestATinyRegulariserIsNotRoundedAway(t *testing.T) {
	// The margin stays above 1/2, where this hinge has no gradient.
	r := run(t, "1 1:2 / -1 1:-2", Config{
		Loss: "hinge", Lambda: 2e-6, Step: steps(0.01), Steps: []int64{1e6}, Start: []float64{1},
		Replicas: 1, RateOnly: true, NoBaselines: true,
	})
	checkClose(t, "x", weights(r), []float64{math.Exp(-0.02)}, 1e-7)
}

func TestALongAverageInFloat32(t *testing.T) {
	if testing.Short() {
		t.Skip("takes 10⁷ steps")
	}
	for _, data := range []string{smallDense, smallSparse} {
		c := Config{Lambda: 0.01, Step: steps(0.01), Steps: []int64{1e7}, Average: true, Replicas: 1, RateOnly: true, NoBaselines: true}
		single := run(t, data, c)
		c.Precision = "f64"
		checkClose(t, data, weights(single), weights(run(t, data, c)), 1e-4)
	}
}

func TestSeparableDataWithNoRegulariser(t *testing.T) {
	r := run(t, "1 1:1 2:0.5 / -1 1:-1 / 1 1:2 2:-1", quick(func(c *Config) { c.Lambda = 0 }))
	if r.Status != OK || r.Optimum.Certified || r.Optimum.Error.Known() || !strings.Contains(r.Optimum.Reason, "no minimiser") {
		t.Errorf("status %s, optimum %+v", r.Status, r.Optimum)
	}
	if got := holding(t, r); r.Bounds[2].Verdict != bound.Holds || r.Bounds[0].Verdict != bound.NotApplicable || r.Bounds[1].Verdict != bound.NotApplicable {
		t.Errorf("these hold: %s; value is %s, distance %s", got, r.Bounds[0].Verdict, r.Bounds[1].Verdict)
	}
}

func TestDegenerateData(t *testing.T) {
	if _, err := tryRun(t.Context(), "1 1:0 / -1 2:0", dataset.Options{}, quick()); err == nil || !strings.Contains(err.Error(), "every row is empty") {
		t.Errorf("empty rows give %v", err)
	}
	for _, data := range []string{"1 1:1 / -1 1:1", "2 1:1 2:3", "1 1:1 / -1 1:2 / 1 1:3"} {
		for _, lambda := range []float64{0, 0.1} {
			for _, step := range []Step{{Rule: Auto}, {Rule: Horizon}, FixedStep(0.01)} {
				results, err := tryRun(t.Context(), data, dataset.Options{}, quick(func(c *Config) { c.Lambda, c.Step = lambda, []Step{step} }))
				if err != nil {
					t.Fatalf("%s, λ = %v, step %v: %v", data, lambda, step, err)
				}
				checkJSON(t, results)
				holding(t, results[0])
				if results[0].Status != OK || !results[0].Objective.Final.Known() {
					t.Errorf("%s, λ = %v, step %v: %+v", data, lambda, step, results[0])
				}
			}
		}
	}
}

func TestAnOptimalStartIsTimedWithANote(t *testing.T) {
	const xor = "a,b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n"
	check := func(data string, c Config) {
		t.Helper()
		r := runWith(t, "-", dataset.Options{Stdin: strings.NewReader(data)}, c)[0]
		notes := strings.Join(r.Notes, " ")
		holding(t, r)
		if r.Status != OK || !(r.StepsPerSecond.Median > 0) || !strings.Contains(notes, "already optimal") || strings.Contains(notes, "too large") {
			t.Errorf("%q, %s, λ = %v, %s: status %s, %v steps a second, notes %q", data, r.Loss, r.Lambda, r.StepRule, r.Status, r.StepsPerSecond.Median, notes)
		}
	}
	if !testing.Short() {
		check(xor, DefaultConfig())
	}
	// The last gradient cancels only to within rounding.
	for _, data := range []string{"-1 1:0\n1 2:1\n1 1:1\n-1 1:1 2:1\n", "1 1:1\n-1 1:1\n", "1 1:0.1\n1 1:0.2\n-1 1:0.3\n"} {
		for _, name := range loss.Names() {
			for _, lambda := range []float64{0, 0.01} {
				for _, rule := range []Rule{Auto, Horizon} {
					check(data, quick(func(c *Config) { c.Loss, c.Lambda, c.Step, c.Precision = name, lambda, []Step{{Rule: rule}}, "f64" }))
				}
			}
		}
	}
	check("0 1:1\n0 1:2\n", quick(func(c *Config) { c.Loss = "squared" }))
	check("2 1:1\n4 1:2\n", quick(func(c *Config) { c.Loss, c.Lambda, c.Start = "squared", 0, []float64{2} }))
}
