package bound

import (
	"math"
	"testing"
)

func TestDisplacement(t *testing.T) {
	// In the example an update rounds weights of norm 3 twice, and its gradient's error is (3 + 1 + 4)·(2·3 + 2).
	const perUpdate, u = 2*3 + 0.1*64, float32Roundoff
	for name, c := range map[string]struct {
		change            func(*Setting)
		k, float32Updates int64
		want              float64
	}{
		"grows with each update":    {func(*Setting) {}, 10, 10, 10 * perUpdate * u},
		"levels off at 2/(αμ)":      {func(*Setting) {}, 1000, 1000, 40 * perUpdate * u},
		"float64":                   {func(*Setting) {}, 1000, 0, 40 * perUpdate * float64Roundoff},
		"fades once widened":        {func(*Setting) {}, 140, 100, 40 * perUpdate * u / math.E},
		"never beyond the drift":    {func(s *Setting) { s.Mu = 0 }, 1e6, 1e6, 3e-3},
		"a distant start":           {func(s *Setting) { s.StartNorm = 7 }, 1, 1, (2*7 + 0.1*8*16) * u},
		"a small batch, row by row": {func(s *Setting) { s.Batch = 16 }, 1, 1, (17*3 + 0.1*23*8) * u},
		"a large batch, summed":     {func(s *Setting) { s.Batch = 17 }, 1, 1, (2*3 + 0.1*24*8) * u},
		"a decaying step":           {func(s *Setting) { *s = s.WithDecayingStep() }, 199, 99, (99*2*3 + 4*(1+math.Log(100))*64) * u / 2},
	} {
		if got := changed(c.change).displacement(c.k, c.k, c.float32Updates); !(math.Abs(got/c.want-1) < 1e-6) {
			t.Errorf("%s: got %g, want %g", name, got, c.want)
		}
	}
}

func TestGapFromADistance(t *testing.T) {
	checkNear(t, "by smoothness", example().gapFrom(2), 2)
	checkNear(t, "by the bound on the gradient", example().gapFrom(100), 500)
	checkNear(t, "with a kink", changed(func(s *Setting) { s.L, s.LMax = inf, inf }).gapFrom(2), 10)
	checkNear(t, "with no bound on the gradient", changed(func(s *Setting) { s.B = inf }).gapFrom(0), 0)
}

func TestTheLevelOfAMeanCoversTheMeanOfTheLevels(t *testing.T) {
	const steps = 3000
	for _, s := range []Setting{example(), example().WithWeightedStep()} {
		for _, float32Updates := range []int64{0, 1, 70, 1000, steps} {
			var even, weighted float64
			for k := range int64(steps) {
				level := s.roundingLevel(Gap, k, float32Updates)
				even += level / steps
				weighted += level * float64(k+1) / (steps * (steps + 1) / 2)
			}
			mean, average := s.roundingLevel(MeanGap, steps, float32Updates), s.roundingLevel(AverageGap, steps, float32Updates)
			if mean < even || mean > 10*even || average < weighted {
				t.Errorf("decay %v, %d in float32: levels %g and %g for means of %g and %g", s.Decay, float32Updates, mean, average, even, weighted)
			}
		}
	}
}
