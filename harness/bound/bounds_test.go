package bound

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats/scalar"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/optimum"
	"github.com/simdsgd/simdsgd/harness/sgd"
)

var inf = math.Inf(1)

func example() Setting {
	constants := optimum.Constants{Rows: 10, Lambda: 0.25, Mu: 0.5, B: 1, A: 3, MeanSquare: 4, L: 1, LMax: 2, LongestRow: 3}
	return Setting{
		Optimum:    optimum.Optimum{Constants: constants, Sigma: 2, Value: 1, Lower: 1, Norm: 3},
		StartValue: 5, R: 3, Order: sgd.Random, Batch: 1, Scheme: simdsgd.Scheme{Step: 0.1}, C: 5,
	}
}

func changed(change func(*Setting)) Setting {
	s := example()
	change(&s)
	return s
}

func checkNear(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !scalar.EqualWithinAbsOrRel(got, want, 1e-9, 1e-9) {
		t.Errorf("%s = %.12g, want %.12g", what, got, want)
	}
}

func TestFormulas(t *testing.T) {
	atStepTwo := map[string][2]float64{ // batch 1, batch 4
		"value":            {0.81*4 + 1.25, 0.81*4 + 1.25},
		"distance":         {0.81*9 + 2.5, 0.81*9 + 2.5},
		"mean-gap":         {1.25 + 22.5, 1.25 + 22.5},
		"distance-smooth":  {0.9025*9 + 1.6, 0.9025*9 + 0.4},
		"mean-gap-smooth":  {22.5 + 0.4, 22.5 + 0.1},
		"mean-gap-decay":   {25 * (1 + math.Ln2), 25 * (1 + math.Ln2)},
		"weighted-average": {200.0 / 3, 200.0 / 3},
		"distance-shuffle": {0.950625*9 + 1.6, 0.950625*9 + 1.6},
	}
	for _, b := range All() {
		checkNear(t, b.Name, b.At(example(), 2), atStepTwo[b.Name][0])
		checkNear(t, b.Name+" with a batch", b.At(changed(func(s *Setting) { s.Batch = 4 }), 2), atStepTwo[b.Name][1])
	}
}

func TestEachSchemeListsItsBounds(t *testing.T) {
	for want, s := range map[string]Setting{
		"distance-smooth mean-gap-smooth":                  example(),
		"distance-smooth mean-gap-smooth distance-shuffle": changed(func(s *Setting) { s.Order = sgd.Shuffle }),
		"mean-gap-decay":   changed(func(s *Setting) { *s = s.WithDecayingStep() }),
		"weighted-average": changed(func(s *Setting) { *s = s.WithWeightedStep() }),
	} {
		var names []string
		for _, b := range s.bounds() {
			names = append(names, b.Name)
		}
		if got := strings.Join(names, " "); got != "value distance mean-gap "+want {
			t.Errorf("got %s, want the core bounds and %s", got, want)
		}
	}
}

func TestUnmetAssumptionsAreNamed(t *testing.T) {
	for _, c := range []struct {
		bound  Bound
		change func(*Setting)
		want   string
	}{
		{valueBound, func(*Setting) {}, ""},
		{valueBound, func(s *Setting) { s.L, s.LMax = inf, inf }, "smooth loss"},
		{distanceBound, func(s *Setting) { s.L, s.LMax = inf, inf }, ""},
		{distanceBound, func(s *Setting) { s.Mu = 0 }, "μ = 0"},
		{distanceBound, func(s *Setting) { s.Step = 1 }, "below 1/(2μ) = 1, not 1"},
		{meanGapBound, func(s *Setting) { s.Mu = 0 }, ""},
		{meanGapBound, func(s *Setting) { s.Order = sgd.File }, "file order"},
		{meanGapBound, func(s *Setting) { s.Hogwild = true }, "lock-free"},
		{meanGapBound, func(s *Setting) { *s = s.WithDecayingStep() }, "constant step"},
		{meanGapBound, func(s *Setting) { s.Step, s.B, s.C = 0.3, inf, inf }, "at most 0.25, not 0.3"},
		{meanGapBound, func(s *Setting) { s.Step, s.C = 5, inf }, "at most 4, not 5"},
		{meanGapBound, func(s *Setting) { s.Step, s.Lambda, s.C = 0.66667, 1.5, inf }, "at most 0.6666, not 0.66667"},
		{meanGapBound, func(s *Setting) { s.C = 1e200 }, "overflow"},
		{distanceSmoothBound, func(s *Setting) { s.Step = 0.3 }, "0.5/L_max = 0.25, not 0.3"},
		{distanceSmoothBound, func(s *Setting) { s.Step, s.Batch = 0.3, 2 }, ""},
		{distanceSmoothBound, func(s *Setting) { s.Step, s.Batch = 0.4, 2 }, "0.5/L_max = 0.3333"},
		{meanGapSmoothBound, func(s *Setting) { s.Step = 0.3 }, "0.5/L_max = 0.25"},
		{meanGapDecayBound, func(s *Setting) { s.B = inf }, "bounded derivative"},
		{weightedAverageBound, func(s *Setting) { s.Order = sgd.Shuffle }, "shuffled"},
		{distanceShuffleBound, func(s *Setting) { s.Step = 0.5 }, ""},
		{distanceShuffleBound, func(s *Setting) { s.Batch = 2 }, "batch 1"},
		{distanceShuffleBound, func(s *Setting) { s.Lambda = 0 }, "λ > 0"},
	} {
		if got := c.bound.unmet(changed(c.change)); !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s: got %q, want %q", c.bound.Name, got, c.want)
		}
	}
}

func TestGradientBound(t *testing.T) {
	for name, c := range map[string]struct {
		change     func(*Setting)
		step, want float64
	}{
		"B, no regulariser":      {func(s *Setting) { s.Lambda = 0 }, 100, 2},
		"B and the ball":         {func(*Setting) {}, 4, 2 + 3},
		"B, within R":            {func(*Setting) {}, 0.3, 2 + 0.25*(3+3)},
		"B, at the floor":        {func(s *Setting) { s.Radius = 1 }, 0.64, 2 + 0.25*(3+1+4)},
		"B, coarse":              {func(s *Setting) { s.coarse = true }, 0.3, 2 + 3},
		"a start off the ball":   {func(s *Setting) { s.StartNorm = 40 }, 4, 2 + 10},
		"αλ > 1":                 {func(*Setting) {}, 4.1, inf},
		"smooth, within R":       {func(s *Setting) { s.B = inf }, 0.25, 2 + 2*3},
		"smooth, at the floor":   {func(s *Setting) { s.B, s.R = inf, 1 }, 0.25, 2 + 2*2},
		"smooth, μ = 0":          {func(s *Setting) { s.B, s.Mu = inf, 0 }, 0.25, 2 + 2*5},
		"smooth, too large step": {func(s *Setting) { s.B = inf }, 0.26, inf},
	} {
		checkNear(t, name, changed(c.change).gradientBound(c.step, 32), c.want)
	}
}

func TestAutomaticStepMinimisesTheDistanceBound(t *testing.T) {
	const steps = 5000
	s := example()
	choice, note := s.WithAutomaticStep(steps)
	at := func(step float64) float64 {
		s.Step, s.C = step, choice.C
		return distanceBound.At(s, steps)
	}
	if best := at(choice.Step); note != "" || at(0.99*choice.Step) < best || at(1.01*choice.Step) < best {
		t.Errorf("step %v (note: %q) is not the best", choice.Step, note)
	}
	if choice, note := s.WithAutomaticStep(1); note == "" || choice.Step != 1/(2*s.LMax) {
		t.Errorf("for one step got %v (note: %q), want the horizon step at its cap", choice.Step, note)
	}
	s.Mu, s.Lambda = 0, 0
	if choice, note := s.WithAutomaticStep(steps); note == "" || choice.Step != s.WithHorizonStep(steps).Step || choice.C != s.WithHorizonStep(steps).C {
		t.Errorf("for μ = 0 got %v (note: %q), want the horizon step", choice, note)
	}
}

func TestHorizonStepGivesTheSquareRootRate(t *testing.T) {
	for c, s := range map[float64]Setting{3.5: example(), 2 + 6*math.Sqrt(3): changed(func(s *Setting) { s.B = inf })} {
		s = s.WithHorizonStep(400)
		checkNear(t, "mean-gap at the horizon", meanGapBound.At(s, 400), s.R*c/20)
	}
}

func TestBlame(t *testing.T) {
	for _, c := range []struct {
		bound  Bound
		change func(*Setting)
		steps  int64
		want   string
	}{
		{valueBound, func(s *Setting) { s.L = 5 }, 1000, "C² is 6.25× the gradients' second moment at the optimum, and L is 10× μ"},
		{valueBound, func(s *Setting) { s.Sigma, s.Batch = 5, 4 }, 1000, "it gains nothing from the batch"},
		{distanceBound, func(*Setting) {}, 2, "it is still falling, at the slowest rate that μ = 0.5 allows"},
		{distanceSmoothBound, func(s *Setting) { s.L = 5 }, 1000, "it takes the least curvature, μ = 0.5, for every direction"},
		{meanGapBound, func(*Setting) {}, 2, "its term R²/(2αT) = 22.5 has yet to fall, which takes more steps or a larger step"},
		{meanGapSmoothBound, func(*Setting) {}, 1000, "its floor grows with the step of 0.1"},
		{weightedAverageBound, func(s *Setting) { *s = s.WithWeightedStep() }, 2, "C² is 6.25× the gradients' second moment at the optimum"},
	} {
		if got := c.bound.blame(changed(c.change), c.steps); got != c.want {
			t.Errorf("%s: got %q, want %q", c.bound.Name, got, c.want)
		}
	}
}

func TestBatchVarianceAwayFromTheOptimum(t *testing.T) {
	checkNear(t, "σ²/b + (1 − 1/b)‖f'(u)‖²", changed(func(s *Setting) { s.Batch, s.Gradient = 4, 1 }).batchVariance(), 1+0.75)
}
