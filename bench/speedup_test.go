package bench

import (
	"fmt"
	"strings"
	"testing"

	"github.com/simdsgd/simdsgd/harness"
)

// madeUp is a machine. Its speed in the cache is its clock times its work per cycle.
type madeUp struct {
	kernel            string
	ghz, perCycle     float64
	threads           int
	oneShare, allRate float64 // the share of that speed that one core keeps in memory, and the most that all reach
}

func (m madeUp) file() Named {
	f := &File{Machine: Machine{GHz: m.ghz}, Method: new(Method)}
	for shape, scale := range []float64{1, 100} {
		inCache := &harness.Comparison{StepsPerSecond: harness.Rate{Median: scale * m.ghz * m.perCycle}}
		data, one := fmt.Sprint(shape), m.oneShare*inCache.StepsPerSecond.Median
		best := runAt(data, m.kernel, one)
		total := runAt(data, m.kernel, min(scale*m.allRate, float64(m.threads)*one)).StepsPerSecond
		best.InCache, best.AllCores = inCache, &harness.AllCores{Threads: m.threads, TotalStepsPerSecond: total, InCache: inCache}
		f.Runs = append(f.Runs, runAt(data, "go", 1), best) // pure Go is as fast on all, and must not count
	}
	return Named{File: f}
}

func describe(s *Speedup) string {
	if s == nil {
		return "none"
	}
	if s.Finding() == "~" {
		return fmt.Sprintf("%.2f ~", s.Ratio.Median)
	}
	return fmt.Sprintf("%.2f %s %s", s.Ratio.Median, s.Finding(), s.Cause())
}

func TestSpeedupAndItsCause(t *testing.T) {
	base := madeUp{"avx512", 4, 1, 8, 1, 99}
	for want, other := range map[string]madeUp{
		"1.00 ~, 1.00 ~":                                base,
		"1.00 ~, 0.50 slower cores":                     {"avx512", 4, 1, 4, 1, 99},
		"1.25 faster clock, 1.25 faster clock":          {"avx512", 5, 1, 8, 1, 99},
		"0.75 slower work per cycle, 1.50 faster cores": {"avx2", 5, 0.6, 16, 1, 99},
		"1.00 ~, 0.25 slower bandwidth":                 {"neon", 4, 1, 16, 1, 8},
		"0.80 slower bandwidth, 0.80 slower bandwidth":  {"avx512", 4, 1, 8, 0.8, 99},
	} {
		c := Compare(base.file(), other.file())
		if got := describe(c.OneCore()) + ", " + describe(c.AllCores()); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		for _, s := range []*Speedup{c.OneCore(), c.AllCores()} {
			product := 1.0
			for _, f := range s.Factors {
				product *= f.Ratio
			}
			if !withinRounding(product, s.Ratio.Median) || s.Workloads != 2 || !(s.Ratio.Low < s.Ratio.Median && s.Ratio.Median < s.Ratio.High) {
				t.Errorf("%s: %+v", want, s)
			}
		}
	}
}

func TestSpeedupOverAReleasedFile(t *testing.T) {
	released := Named{File: &File{Method: new(Method), Runs: runs(runAt("0", "avx2", 2, func(r *harness.Result) { r.Steps /= 4 }))}}
	c := Compare(released, madeUp{"avx512", 4, 1, 8, 1, 99}.file())
	if got := describe(c.OneCore()) + ", " + describe(c.AllCores()); got != "2.00 faster , none" || c.OneCore().Factors != nil {
		t.Errorf("got %s", got)
	}
	released.Method = nil // the length of a run is part of its work
	if c := Compare(released, c.Other); c.OneCore() != nil {
		t.Errorf("got %+v", c.OneCore())
	}
}

func TestRunsOnSeveralThreadsAreNotOneCore(t *testing.T) {
	on := func(cpus float64) []harness.Result {
		return runs(runAt("x", "go", 1, func(r *harness.Result) { r.Threads, r.TotalStepsPerSecond = 4, r.StepsPerSecond.Times(cpus) }))
	}
	if c := compareRuns(on(4), on(2)); describe(c.OneCore())+", "+describe(c.AllCores()) != "none, 0.50 slower " {
		t.Errorf("got %+v and %+v", c.OneCore(), c.AllCores())
	}
}

func TestGateSeesHalfAMachine(t *testing.T) {
	got := Compare(madeUp{"avx2", 4, 1, 8, 1, 99}.file(), madeUp{"avx2", 4, 1, 4, 1, 99}.file()).Regressions(0.9)
	if strings.Join(got, "; ") != "SGD on all cores has the ratio 0.5" {
		t.Errorf("got %q", got)
	}
}

func TestFindings(t *testing.T) {
	for want, other := range map[string]harness.Result{
		"~": runAt("x", "go", 100.1), "under 5%": runAt("x", "go", 97), "?": runAt("x", "go", 0, samples(1, 2)),
		"faster?": runAt("x", "go", 106), "slower?": runAt("x", "go", 94), "faster": runAt("x", "go", 110), "slower": runAt("x", "go", 90),
	} {
		if got := compareRuns(runs(runAt("x", "go", 100)), runs(other)).Pairs[0].Finding(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
