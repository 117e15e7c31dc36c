package content

import (
	"regexp"
	"strings"
	"testing"

	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/harness/bound"
	"github.com/simdsgd/simdsgd/harness/selftest"
	"github.com/simdsgd/simdsgd/internal/document"
)

func checkMatches(t *testing.T, text string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile("(?m)" + pattern).MatchString(text) {
			t.Errorf("nothing matches %q in:\n%s", pattern, text)
		}
	}
}

func TestAnIntervalThatIncludesOneNamesNoCause(t *testing.T) {
	s := bench.Speedup{Change: bench.Change{Ratio: bench.Ratio{Median: 1.1, Low: 0.95, High: 1.3}, P: 0.03, Testable: true}, Factors: []bench.Factor{{Name: "clock", Ratio: 1.1}}}
	checkMatches(t, findingText(s), `: unsettled, since the interval includes 1 though p = 0.030\.$`)
	s.Ratio.Low = 1.02
	checkMatches(t, findingText(s), `: significant, but it may be under 5%, mostly through clock\.$`)
}

func TestAchieved(t *testing.T) {
	for final, want := range map[harness.Number]string{
		1.9:      "not converged: closed 10.0% of the starting gap",
		1.001234: "closed 99.88% of the starting gap",
		1.000015: "closed 99.9985% of the starting gap",
		1:        "closed over 99.9999% of the starting gap",
		4:        "not converged: the gap grew to 3× its start",
	} {
		r := harness.Result{Objective: harness.Objective{Start: 2, Final: final}, Optimum: &harness.Optimum{Value: 1}}
		if got := achievedText(r); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	noGap := harness.Result{
		Objective: harness.Objective{Start: 1, Final: 1.1}, Optimum: &harness.Optimum{Value: 1},
		Score: &harness.Score{Name: "accuracy", Final: 0.25, Optimum: 0.5},
	}
	checkMatches(t, achievedText(noGap), `^training accuracy 0.25, the optimum's 0.5$`)
}

func TestNoSlackAtAnUnjudgedEnd(t *testing.T) {
	b := bound.Report{Quantity: bound.Gap, Verdict: bound.Holds, Slack: 4e-178, Points: []bound.Point{{Step: 1, Judged: true}, {Step: 2}}}
	checkMatches(t, verdictTexts(b)[0], `^holds: rounding leaves 1 checkpoint unjudged$`)
}

func TestFailureNamesAViolatedBound(t *testing.T) {
	f := &bench.File{Runs: []harness.Result{{Data: harness.Data{Name: "a9a"}, Status: harness.OK, Bounds: []bound.Report{{Name: "value", Verdict: bound.Holds}}}}}
	if got := Failure(f); got != "" {
		t.Errorf("a bound that holds: %q", got)
	}
	f.Runs[0].Bounds[0].Verdict, f.Runs[0].Bounds[0].Reason = bound.Violated, "by far"
	checkMatches(t, Failure(f), `^a9a: the bound value is violated: by far$`)
}

func TestSelftestNamesAFailure(t *testing.T) {
	outcomes := []selftest.Outcome{
		{Check: "floor", Kernel: "go", Passed: true},
		{Check: "floor", Kernel: "neon", Precision: "f32", Layout: "sparse", Detail: "twice too high"},
		{Check: "floor", Kernel: "neon", Passed: true},
	}
	var text strings.Builder
	if err := document.WriteText(&text, Selftest(bench.Machine{}, outcomes)); err != nil {
		t.Fatal(err)
	}
	checkMatches(t, text.String(), `floor +ok +FAILED$`, `floor, neon, f32, sparse: twice too high`, `2 of 3 checks passed`)
}

func TestShellQuote(t *testing.T) {
	for word, want := range map[string]string{"run": "run", "dense:n=5,d=2": "dense:n=5,d=2", "it's $HOME": `'it'\''s $HOME'`} {
		if got := shellQuote(word); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
