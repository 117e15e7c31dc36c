package bound

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/sgd"
)

// attainedFloor runs SGD on two equal rows with opposite labels, where the
// distance bound becomes an equality.
func attainedFloor(t *testing.T, seed uint64, replicas int) (Setting, Trace) {
	const step = 0.25
	m, err := simdsgd.NewDenseMatrix[float64](2, 1)
	if err != nil {
		t.Fatal(err)
	}
	m.SetRow(0, []float64{1}, 1)
	m.SetRow(1, []float64{1}, -1)
	plan := sgd.Plan[float64]{
		Config: simdsgd.Config{Loss: simdsgd.Squared()}, Matrix: m,
		Schemes: []simdsgd.Scheme{{Step: step}}, Order: sgd.Random, Seed: seed,
	}
	var samples []Sample
	for _, k := range []int64{1, 2, 3, 4, 7, 11, 17, 28, 45, 72, 120, 190, 300} {
		samples = append(samples, Sample{Step: k})
	}
	for number := range replicas {
		r, err := plan.NewReplica(number)
		if err != nil {
			t.Fatal(err)
		}
		for j, sample := range samples {
			if err := r.Advance(t.Context(), sample.Step-r.Updates()); err != nil {
				t.Fatal(err)
			}
			x := r.Weights(0, nil)[0]
			samples[j].Errors = append(samples[j].Errors, x*x)
		}
	}
	s := Setting{Scheme: plan.Schemes[0], Order: sgd.Random, Batch: 1, C: math.Sqrt(2 / (2 - step))}
	s.Mu, s.L, s.LMax = 1, 1, 1
	return s, Trace{Samples: map[Quantity][]Sample{Distance: samples}}
}

func TestATightBoundIsNeverViolatedAndAFalseOneAlwaysIs(t *testing.T) {
	for seed := range uint64(200) {
		s, trace := attainedFloor(t, seed, 32)
		if r := distanceBound.judge(s, trace); r.Verdict == Violated {
			t.Errorf("seed %d: the true bound is violated: %s", seed, r.Reason)
		}
		s.C /= 2
		if r := distanceBound.judge(s, trace); r.Verdict != Violated {
			t.Errorf("seed %d: with C halved the verdict is %s", seed, r.Verdict)
		}
	}
}

func traceOf(q Quantity, step int64, errors ...float64) Trace {
	return Trace{Samples: map[Quantity][]Sample{q: {{step, errors}}}}
}

func TestVerdicts(t *testing.T) {
	const late = 1000 // where the example's distance bound is 2.5
	distances := func(errors ...float64) Trace { return traceOf(Distance, late, errors...) }
	inFloat32 := func(trace Trace) Trace {
		trace.Float32Updates = late
		return trace
	}
	// In float32 the rounding levels of these are 1.5 and 9.4.
	large := changed(func(s *Setting) { s.Norm = 1.43e5 })
	larger := changed(func(s *Setting) { s.Norm = 3.57e5 })
	for name, c := range map[string]struct {
		setting Setting
		trace   Trace
		verdict Verdict
		reason  string
	}{
		"well below":                   {example(), distances(1, 1.1, 0.9), Holds, ""},
		"within the margin":            {example(), distances(1, 2, 3), Inconclusive, "at step 1000"},
		"one replica":                  {example(), distances(0.001), Inconclusive, "one replica"},
		"a little above":               {example(), distances(5, 5, 5), Inconclusive, "by 100%: more replicas"},
		"far above":                    {example(), distances(50, 50, 50), Violated, "odds"},
		"overflowing":                  {example(), distances(1e308, 1e308, 0), Violated, "odds"},
		"step 0 only":                  {example(), traceOf(Distance, 0, 1e9, 1e9), Inconclusive, "no checkpoint"},
		"above by rounding":            {large, inFloat32(distances(slices.Repeat([]float64{7}, 30)...)), Inconclusive, "no more than rounding can explain"},
		"beyond rounding":              {large, inFloat32(distances(slices.Repeat([]float64{13}, 30)...)), Violated, "odds"},
		"float64 explains none":        {large, distances(slices.Repeat([]float64{7}, 30)...), Violated, "odds"},
		"below the level, and met":     {larger, inFloat32(distances(1, 1.1, 0.9)), Holds, ""},
		"below the level, and missed":  {larger, inFloat32(distances(15, 15, 15)), Inconclusive, "rounding alone could exceed the bound at every checkpoint: try a larger step, scaled data or f64"},
		"below the level, and far off": {larger, inFloat32(distances(500, 500, 500)), Violated, "odds"},
		"stalled in f64":               {changed(func(s *Setting) { s.Norm = 1e20 }), distances(9, 9), Inconclusive, "step or scaled data"},
		"a bound of 0":                 {changed(func(s *Setting) { s.R, s.C = 0, 0 }), distances(0, 0), Inconclusive, "rounding"},
		"diverged":                     {example(), Trace{Samples: distances(1, 1).Samples, DivergedAt: 2000}, Diverged, "step 2000"},
		"diverged and unmet":           {changed(func(s *Setting) { s.Step = 3 }), Trace{DivergedAt: 5}, NotApplicable, "needs a step"},
	} {
		r := distanceBound.judge(c.setting, c.trace)
		if _, err := json.Marshal(r); err != nil || r.Verdict != c.verdict || !strings.Contains(r.Reason, c.reason) {
			t.Errorf("%s: got %s (%s), JSON error %v", name, r.Verdict, r.Reason, err)
		}
	}
}

func TestPointSlackAndVacuous(t *testing.T) {
	r := distanceBound.judge(example(), traceOf(Distance, 1000, 0.4, 0.5, 0.6))
	checkNear(t, "slack", r.Slack, 5)
	checkNear(t, "margin", r.Points[0].Margin, 6.964556734283*0.1/math.Sqrt(3))
	if early := distanceBound.judge(example(), traceOf(Distance, 3, 1, 1)); r.Vacuous || !early.Vacuous {
		t.Errorf("vacuous is %v at the floor and %v above the start", r.Vacuous, early.Vacuous)
	}
}

func TestTheSolversErrorIsAllowedFor(t *testing.T) {
	s := changed(func(s *Setting) { s.Lower, s.Radius = 0.5, 2 })
	checkNear(t, "a distance", s.ErrorOf(Distance, 5), 9)
	checkNear(t, "a distance within the radius", s.ErrorOf(Distance, 1), 0)
	if r := valueBound.judge(s, traceOf(Gap, 1000, s.ErrorOf(Gap, 2.2), s.ErrorOf(Gap, 2.2))); r.Verdict != Holds {
		t.Errorf("1.2 above f(x̂), under a bound of 1.25: %s", r.Verdict)
	}

	s = changed(func(s *Setting) { s.Mu, s.Lower = 0, 0 })
	point := meanGapBound.judge(s, traceOf(MeanGap, 45, s.ErrorOf(MeanGap, 1.5), s.ErrorOf(MeanGap, 1.5))).Points[0]
	checkNear(t, "the gap with no certificate", point.Measured, 0.5)
	checkNear(t, "its bound", point.Bound, 2.25)
}

func TestShuffleIsJudgedOnlyAtWholeEpochs(t *testing.T) {
	s := changed(func(s *Setting) { s.Order = sgd.Shuffle })
	trace := Trace{Samples: map[Quantity][]Sample{Distance: {{15, []float64{1e9, 1e9}}, {20, []float64{1, 1}}}}}
	reports := s.Judge(trace)
	r := reports[slices.IndexFunc(reports, func(r Report) bool { return r.Sharpest })]
	if r.Name != "distance-shuffle" || r.Verdict != Holds || len(r.Points) != 1 {
		t.Errorf("the sharpest is %+v", r)
	}
}
