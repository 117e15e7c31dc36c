package report

import (
	"encoding/xml"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/harness/bound"
)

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

func TestRunShowsFormatWideningAndBlame(t *testing.T) {
	f := read(t, []byte(leastFile))
	r := &f.Runs[0]
	r.Data.Layout, r.Data.Format, r.WidenedAt, r.Bounds[0].Blame = "dense", "dense bfloat16", new(int64(4096)), "L is 158× μ"
	checkMatches(t, written(t, forms(f)["Table"]), `stored dense bfloat16 in`, `widened to float64 at step 4,096`, `^ +loose because L is 158× μ$`)
}

func TestNamesStayTextInTheFigureAndTheCurves(t *testing.T) {
	f := awkwardFile(t)
	svg := written(t, func(w io.Writer) error { return Plot(w, f, "svg") })
	for decoder := xml.NewDecoder(strings.NewReader(svg)); ; {
		_, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	checkMatches(t, svg, `>&lt;script&gt;`)
	for i := range f.Runs {
		f.Runs[i].Data.Name = "=1+1\x1b"
	}
	checkMatches(t, written(t, func(w io.Writer) error { return CSV(w, f) }), `^0,'=1\+1\\x1b,`)
}
