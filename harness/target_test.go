package harness

import (
	"math"
	"testing"

	"github.com/simdsgd/simdsgd/harness/bound"
	"github.com/simdsgd/simdsgd/harness/dataset"
)

// noiseFree has one row, so with the squared loss and λ = 0 its gap is (1 − α)^(2k)/2, and μ = 1.
const noiseFree = "1 1:1"

func onNoiseFree(c *Config) { c.Loss, c.Lambda, c.Precision = "squared", 0, "f64" }

func TestTargetIsResolvedToATenth(t *testing.T) {
	const target = 1e-3
	results := runWith(t, noiseFree, dataset.Options{}, quick(onNoiseFree, func(c *Config) {
		c.Step, c.Target = steps(0.5, 0.03, 0.001, 0.0001, 3), target
	}))
	for _, r := range results {
		got, want := r.Target, math.Ceil(math.Log(2*target)/(2*math.Log(1-r.Step)))
		switch {
		case r.Models != 1 || got.Gap != target:
			t.Errorf("step %v shares its clock among %d, with the target %v", r.Step, r.Models, got.Gap)
		case !(want <= float64(r.Steps)):
			if got.Steps != nil || got.Seconds != nil {
				t.Errorf("step %v cannot reach the target", r.Step)
			}
		case got.Steps == nil || float64(*got.Steps) < want || float64(*got.Steps) > 1.1*want || *got.Seconds < 0:
			t.Errorf("step %v: got %+v, want %v steps", r.Step, got, want)
		}
	}
	if got := run(t, noiseFree, quick(onNoiseFree, func(c *Config) { c.Target = 0.6 })).Target; *got.Steps != 0 || *got.Seconds != 0 {
		t.Errorf("the start is within the target, but it took %d steps", *got.Steps)
	}
}

func TestTargetGoesByTheAnswer(t *testing.T) {
	c := quick(func(c *Config) { c.Step, c.Target, c.Precision = []Step{{Rule: Weighted}}, 1e-3, "f64" })
	reached := *run(t, smallDense, c).Target.Steps
	c.Target, c.Steps = 0, []int64{reached * 10 / 11, reached}
	for i, r := range runWith(t, smallDense, dataset.Options{}, c) {
		if gap := r.Objective.Final - r.Optimum.Value; (gap <= 1e-3) != (i == 1) {
			t.Errorf("the target is reached at step %d, but a run of %d steps ends at the gap %v", reached, r.Steps, gap)
		}
	}
}

func TestFittedRate(t *testing.T) {
	r := run(t, noiseFree, quick(onNoiseFree, func(c *Config) { c.Step, c.Steps = steps(0.01), []int64{500} }))
	for _, q := range []bound.Quantity{bound.Gap, bound.Distance} {
		fitted, theory := r.Rates(q)
		checkClose(t, "rates", []float64{float64(fitted), float64(theory)}, []float64{0.99 * 0.99, 0.98}, 1e-6)
	}

	// With noise the gap falls at the same rate, to a floor.
	r = run(t, "3 1:1 / 1 1:1", quick(onNoiseFree, func(c *Config) { c.Step, c.Replicas, c.Checkpoints = steps(0.01), 200, 30 }))
	if fitted, _ := r.Rates(bound.Gap); !r.Ending.Settled || !(math.Abs(float64(1-fitted)/0.0199-1) < 0.05) {
		t.Errorf("the rate is %v, want 0.9801", fitted)
	}
}

func TestScores(t *testing.T) {
	for _, c := range []struct {
		data, loss, name string
		final, optimum   float64
	}{
		{"1 1:1 / 1 1:2 / -1 1:-1 / -1 1:0.5", "logistic", "accuracy", 0.75, 0.75},
		{"1 1:1 / 3 1:3", "squared", "R²", 1 - 5*0.9*0.9, 1}, // one step to x = 0.1
	} {
		r := run(t, c.data, quick(func(config *Config) {
			config.Loss, config.Lambda, config.Order, config.Step, config.Steps = c.loss, 0, "file", steps(0.1), []int64{1}
		}))
		checkClose(t, c.name, []float64{float64(r.Score.Final), float64(r.Score.Optimum)}, []float64{c.final, c.optimum}, 1e-6)
		if r.Score.Name != c.name {
			t.Errorf("%s has the score %s", c.loss, r.Score.Name)
		}
	}
}

func TestWideningIsRecorded(t *testing.T) {
	for precision, want := range map[string]bool{"f32": true, "f64": false} {
		r := run(t, "1 1:0.7", quick(func(c *Config) {
			c.Loss, c.Lambda, c.Start, c.Step, c.Steps = "squared", 0.01, []float64{1}, steps(1e-8), []int64{200_000}
			c.Replicas, c.Precision = 1, precision
		}))
		if (r.WidenedAt != nil) != want {
			t.Errorf("%s: widened at %v", precision, r.WidenedAt)
		}
	}
}
