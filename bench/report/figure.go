package report

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"gonum.org/v1/plot/plotter"

	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/harness/bound"
	"github.com/simdsgd/simdsgd/internal/chart"
	"github.com/simdsgd/simdsgd/internal/lists"
	"github.com/simdsgd/simdsgd/internal/terminal"
)

var errNoCurves = errors.New("no run has a curve of its errors")

// Plot draws the convergence figure of each problem in f, two charts to a row. The format is svg, pdf or png.
func Plot(w io.Writer, f *bench.File, format string) error {
	var charts []chart.Chart
	for _, same := range lists.GroupBy(f.Runs, problemKey) {
		sweeps := sweepsOf(same) // the standard matrix has one for each instruction set, the best last
		for _, c := range figureCharts(sweeps[len(sweeps)-1]) {
			c.Title = c.Title + "\n" + problemLine(same[0])
			charts = append(charts, c)
		}
	}
	if len(charts) == 0 {
		return errNoCurves
	}
	return chart.WriteFigure(w, charts, format)
}

func problemLine(r harness.Result) string {
	return fmt.Sprintf("%.45s, %s loss, λ = %v", terminal.Plain(r.Data.Name), terminal.Plain(r.Loss), r.Lambda)
}

// figureCharts draws what the theory says of a sweep: the fall of each step at the greatest
// length, and the mean gap of the horizon step against the length.
func figureCharts(runs []harness.Result) (charts []chart.Chart) {
	longest := int64(0)
	for _, r := range runs {
		longest = max(longest, r.Steps)
	}
	for _, law := range harness.FitLaws(runs) {
		if isHorizon(law) {
			charts = append(charts, lawChart(law))
		}
	}
	falling := slices.DeleteFunc(slices.Clone(runs), func(r harness.Result) bool {
		return r.Steps < longest || r.StepRule == harness.Horizon && len(charts) > 0
	})
	return slices.DeleteFunc(slices.Insert(charts, 0, fallChart(falling)), func(c chart.Chart) bool { return len(c.Series) == 0 })
}

// fallChart overlays the errors of runs, each under its own bound. Steps are on
// a linear axis, where a geometric fall is a straight line.
func fallChart(runs []harness.Result) chart.Chart {
	q := fallQuantity(runs)
	ch := chart.Chart{Title: q.name + " against steps, for each step size", X: "steps", Y: q.name, LinearX: true}
	colours := []chart.Colour{chart.Blue, chart.Vermillion, chart.Green, chart.Purple, chart.Orange, chart.Black}
	var lines []chart.Series
	end, bounded := 0.0, false
	for i, r := range runs {
		measured, limit := fallOf(r, q.id)
		name, c := when(r.StepRule == harness.Fixed, "step ")+stepName(r), colours[i%len(colours)]
		if fitted, theory := r.Rates(q.id); fitted.Known() {
			name += ": fitted rate " + rateText(fitted) + when(theory.Known(), "; 1 − 2αμ = "+rateText(theory))
		}
		if r.Status == harness.Diverged { // the rest of its line would dwarf the others
			name += ": diverged"
			measured = upTo(measured, func(p plotter.XY) bool { return p.Y > 100*measured[0].Y })
		}
		lines = append(lines, chart.Series{Name: name, Colour: c, Line: measured}, chart.Series{Colour: c, Dash: 1, Line: limit})
		end, bounded = max(end, 2*knee(measured)), bounded || len(limit) > 0
	}
	for _, s := range lines {
		s.Line = upTo(s.Line, func(p plotter.XY) bool { return p.X >= end })
		ch.Add(s)
	}
	if bounded && len(ch.Series) > 0 {
		ch.Series = append(ch.Series, chart.Series{Name: "dashed: the bound for that step size", Colour: chart.Grey, Dash: 1})
	}
	return ch
}

// fallQuantity returns the gap, unless only the distance has a bound that falls, as with the hinge loss.
func fallQuantity(runs []harness.Result) quantity {
	for _, q := range quantities[:2] {
		for _, r := range runs {
			if _, limit := fallOf(r, q.id); len(limit) > 0 {
				return q
			}
		}
	}
	return quantities[0]
}

// fallOf returns an error of a run, and the first bound on it. The weighted rule's gap is that of its average.
func fallOf(r harness.Result, q bound.Quantity) (measured, limit plotter.XYs) {
	if q == bound.Gap && r.StepRule == harness.Weighted {
		q = bound.AverageGap
	}
	for _, c := range curvesOf(r, true) {
		if c.id == q {
			measured = byStep(c.measured)
			if len(c.bounds) > 0 {
				limit = byStep(limits(c.bounds[0]))
			}
		}
	}
	return measured, limit
}

// knee returns the first step at which a line is within twice its last height, or its last step if it hardly falls.
func knee(line plotter.XYs) float64 {
	if len(line) == 0 {
		return 0
	}
	last := line[len(line)-1]
	fall := upTo(line, func(p plotter.XY) bool { return p.Y <= 2*last.Y })
	return cmp.Or(fall[len(fall)-1].X, last.X)
}

// upTo returns a line as far as the first point that is to be its last.
func upTo(line plotter.XYs, isLast func(plotter.XY) bool) plotter.XYs {
	if i := slices.IndexFunc(line, isLast); i >= 0 {
		return line[:i+1]
	}
	return line
}
