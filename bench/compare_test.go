package bench

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/floats"

	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/harness/bound"
	"github.com/simdsgd/simdsgd/internal/timing"
)

// runAt returns a run whose eight rates lie evenly within 1% of rate.
func runAt(data, kernel string, rate float64, changes ...func(*harness.Result)) harness.Result {
	var rates []float64
	for i := range 8 {
		rates = append(rates, rate*(0.99+0.02*float64(i)/7))
	}
	r := harness.Result{
		Data: harness.Data{Name: data, Rows: 10}, Loss: "logistic", Lambda: 0.01, StepRule: harness.Auto, Steps: 100, Replicas: 8, Seed: 1,
		Order: "random", Precision: "f32", Kernel: kernel, Status: harness.OK, StepsPerSecond: timing.Summarize(rates),
		Objective: harness.Objective{Final: 0.5}, Optimum: &harness.Optimum{Value: 0.4},
		Bounds: []bound.Report{{Name: "value", Verdict: bound.Holds}},
		Curve:  []harness.Checkpoint{{Errors: map[bound.Quantity]harness.Band{bound.Gap: {Mean: 0.1, Low: 0.09, High: 0.11}}}},
	}
	for _, change := range changes {
		change(&r)
	}
	return r
}

func compareRuns(a, b []harness.Result) Comparison {
	return Compare(Named{"A", &File{Runs: a}}, Named{"B", &File{Runs: b}})
}

func runs(list ...harness.Result) []harness.Result { return list }

func samples(rates ...float64) func(*harness.Result) {
	return func(r *harness.Result) { r.StepsPerSecond = timing.Summarize(rates) }
}

func TestMatching(t *testing.T) {
	x := runAt("x", "go", 1)
	for _, c := range []struct {
		name string
		a, b []harness.Result
		want []string
	}{
		{"a lesser CPU",
			runs(x, runAt("x", "avx2", 4), runAt("x", "avx512", 8)), runs(x, runAt("x", "avx2", 2)),
			[]string{"x go 1", "x avx2 0.5", "x avx512 → avx2 0.25"}},
		{"another architecture",
			runs(x, runAt("x", "avx2", 4), runAt("x", "avx512", 8)), runs(x, runAt("x", "neon", 2)),
			[]string{"x go 1", "x avx512 → neon 0.25", "B has no timing with kernel avx2"}},
		{"other data", runs(x), runs(runAt("y", "go", 1)), []string{"B has no SGD with data x", "A has no SGD with data y"}},
		{"another file of the same name",
			runs(x), runs(runAt("x", "go", 1, func(r *harness.Result) { r.Data.Rows = 11 })), []string{"B has rows 11", "A has rows 10"}},
		{"other settings",
			runs(x), runs(runAt("x", "go", 1, func(r *harness.Result) { r.Batch, r.Lambda = 4, 1 })),
			[]string{"B has lambda 1 and batch 4", "A has lambda 0.01 and the default batch"}},
		{"work done twice", runs(x, runAt("x", "go", 2), x), runs(x, x), []string{"x go 1", "x go 0.5", "B has it fewer times"}},
		{"no timing", runs(x), runs(runAt("x", "go", 1, samples())), []string{"B has no timing with kernel go", "it ended before it was timed"}},
	} {
		comparison := compareRuns(c.a, c.b)
		var got []string
		for _, p := range comparison.Pairs {
			got = append(got, fmt.Sprintf("%s %s %.3g", p.Base.Run.Data.Name, p.Kernels(), p.Ratio.Median))
		}
		for _, u := range comparison.Unmatched {
			got = append(got, u.Reason)
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s:\n%s", c.name, diff)
		}
	}
}

func TestSignificance(t *testing.T) {
	for _, c := range []struct {
		name                  string
		other                 harness.Result
		testable, significant bool
	}{
		{"the same", runAt("x", "go", 100), true, false},
		{"apart, but within the resolution", runAt("x", "go", 104), true, false},
		{"faster", runAt("x", "go", 115), true, true},
		{"slower", runAt("x", "go", 85), true, true},
		{"slower in the median, but noisy", runAt("x", "go", 0, samples(40, 50, 50, 50, 60, 60, 105, 110)), true, false},
		{"too few samples", runAt("x", "go", 0, samples(500, 501, 502)), false, false},
	} {
		p := compareRuns(runs(runAt("x", "go", 100)), runs(c.other)).Pairs[0]
		if p.Testable != c.testable || p.Significant != c.significant || !(p.Ratio.Low <= p.Ratio.Median && p.Ratio.Median <= p.Ratio.High) {
			t.Errorf("%s: testable %v, significant %v, ratio %v", c.name, p.Testable, p.Significant, p.Ratio)
		}
	}
}

func TestMeansAndGate(t *testing.T) {
	c := compareRuns(runs(runAt("x", "go", 1), runAt("y", "go", 1)), runs(runAt("x", "go", 8), runAt("y", "go", 0.5)))
	if m := c.Means(); len(m) != 1 || math.Abs(m[0].Ratio-2) > 1e-12 || m[0].Faster != 1 || m[0].Slower != 1 {
		t.Errorf("means %+v", m)
	}
	for least, want := range map[float64]int{0.4: 0, 0.505: 0, 0.9: 1, 3: 2} {
		if got := c.Regressions(least); len(got) != want {
			t.Errorf("at %v: %q", least, got)
		}
	}
	c.Other.Runs[0].Status, c.Other.Status = harness.Diverged, harness.Interrupted
	if got := c.Regressions(0.4); len(got) != 2 {
		t.Errorf("diverged and interrupted: %q", got)
	}
}

func TestGateTakesAKernelOverAllLengths(t *testing.T) {
	file := func(dots ...float64) Named {
		f := new(File)
		for i := range 40 {
			timing := KernelTiming{Op: "Axpy", Length: i, Precision: "f32", Kernel: "go", Nanoseconds: []float64{100, 100.1, 100.2, 100.3, 100.4, 100.5}}
			if i < len(dots) {
				timing.Op = "Dot"
				floats.Scale(dots[i], timing.Nanoseconds)
			}
			f.Kernels = append(f.Kernels, timing)
		}
		return Named{File: f}
	}
	base := file(1, 1, 1, 1)
	if got := Compare(base, file(1, 1.3, 1, 1)).Regressions(0.9); got != nil {
		t.Errorf("one slow length: %q", got)
	}
	if got := Compare(base, file(1.25, 1.25, 1.25, 1.25)).Regressions(0.9); len(got) != 1 || got[0] != "Dot in f32 on go has the ratio 0.8 over all lengths" {
		t.Errorf("a slow kernel: %q", got)
	}
}

func TestConvergence(t *testing.T) {
	for want, change := range map[string]func(*harness.Result){
		"same":                            func(r *harness.Result) { r.Objective.Final += 1e-7 },
		"differs: ok → diverged":          func(r *harness.Result) { r.Status = harness.Diverged },
		"differs: value holds → violated": func(r *harness.Result) { r.Bounds[0].Verdict = bound.Violated },
		"within the replicas' spread":     func(r *harness.Result) { r.Seed, r.Objective.Final = 2, 0.505 },
		"differs: objective 0.5 → 0.6":    func(r *harness.Result) { r.Seed, r.Objective.Final, r.Optimum.Value = 2, 0.6, 0.5 },
		"differs: objective 0.5 → 0.505":  func(r *harness.Result) { r.Objective.Final = 0.505 }, // on the same draws
		"unknown: other draws":            func(r *harness.Result) { r.Seed, r.Objective.Final, r.Curve = 2, 0.6, nil },
		"unknown: interrupted":            func(r *harness.Result) { r.Status = harness.Interrupted },
	} {
		got := compareConvergence(runAt("x", "go", 1), runAt("x", "go", 1, change))
		if got.Summary != want || got.Differs != strings.HasPrefix(want, "differs") {
			t.Errorf("got %+v, want %q", got, want)
		}
	}
}

func TestSharperBoundsAreNoDifference(t *testing.T) {
	withC := func(r *harness.Result) { r.Constants = &harness.Constants{C: 2} }
	for _, c := range []struct {
		change  func(*harness.Result)
		verdict bound.Verdict
		want    string
	}{
		{func(r *harness.Result) { r.Step, r.Objective.Final = r.Step+0.1, 0.6 }, bound.Inconclusive, "unknown: the rule chose another step"},
		{func(r *harness.Result) { r.Step += 0.1 }, bound.Violated, "differs: value holds → violated"},
		{func(r *harness.Result) { r.Constants.C = 1 }, bound.Inconclusive, "same"},
		{func(r *harness.Result) { r.Bounds[0].Formula = "half" }, bound.Inconclusive, "same"},
		{func(*harness.Result) {}, bound.Inconclusive, "differs: value holds → inconclusive"},
	} {
		later := runAt("x", "go", 1, withC, c.change)
		later.Bounds[0].Verdict = c.verdict
		if got := compareConvergence(runAt("x", "go", 1, withC), later); got.Summary != c.want {
			t.Errorf("got %+v, want %q", got, c.want)
		}
	}
}

func TestWarnings(t *testing.T) {
	quiet, loud := runAt("x", "go", 1), runAt("x", "go", 0, samples(1, 1, 1, 1, 2, 2))
	for want, f := range []File{{Runs: runs(quiet, quiet, quiet, loud)}, {Runs: runs(quiet, loud)}} {
		f.WarnOfNoise()
		if len(f.Warnings) != want {
			t.Errorf("file %d: %q", want, f.Warnings)
		}
	}
}

func TestGateNeedsEveryWorkloadOfTheBase(t *testing.T) {
	x, y := runAt("x", "go", 1), runAt("y", "go", 1)
	for _, c := range []struct {
		name        string
		base, other []harness.Result
		want        string // in the only reason
	}{
		{"one lacking", runs(x, y, runAt("y", "avx2", 1)), runs(x), "data=y/"},
		{"one not timed", runs(x, y), runs(x, runAt("y", "go", 1, samples())), "data=y/"},
		{"one done fewer times", runs(x, x), runs(x), "data=x#2/"},
		{"one more", runs(x), runs(x, y), ""},
		{"an instruction set lacking", runs(x, runAt("x", "avx2", 1), runAt("x", "avx512", 1)), runs(x, runAt("x", "neon", 1)), ""},
	} {
		got := compareRuns(c.base, c.other).Regressions(0.9)
		if len(got) != min(1, len(c.want)) || !strings.Contains(fmt.Sprint(got), c.want) {
			t.Errorf("%s: %q", c.name, got)
		}
	}
}

func TestFilesOfOneName(t *testing.T) {
	p, q := runAt("a b", "go", 1), runAt("a b", "go", 2, func(r *harness.Result) { r.Data.Rows++ })
	numbered, released := new(File), &File{Runs: runs(q, p, runAt("a_b", "go", 1))}
	numbered.AddRuns(runs(p))
	numbered.AddRuns(runs(q, runAt("a b", "avx2", 1)))
	var names []string
	for _, m := range append(numbered.Measurements(), released.Measurements()...) {
		names = append(names, strings.Split(m.Name(), "/")[1])
	}
	if got := strings.Join(names, " "); got != "data=a_b data=a_b#2 data=a_b#2 data=a_b data=a_b#2 data=a_b#3" {
		t.Errorf("the names are %s", got)
	}
	// Each is paired with itself, whatever its number.
	if c := compareRuns(numbered.Runs[:2], released.Runs); len(c.Pairs) != 2 || c.Pairs[0].Ratio.Median != 1 || c.Pairs[1].Ratio.Median != 1 {
		t.Errorf("pairs %+v", c.Pairs)
	}
}
