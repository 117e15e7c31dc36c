package content

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/plot/plotter"

	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/harness/bound"
	"github.com/simdsgd/simdsgd/internal/chart"
	"github.com/simdsgd/simdsgd/internal/lists"
	"github.com/simdsgd/simdsgd/internal/terminal"
)

// Figure returns the charts of the convergence figure of each problem.
func Figure(runs []harness.Result) (charts []chart.Chart) {
	for _, same := range lists.GroupBy(runs, problemKey) {
		r, sweeps := same[0], sweepsOf(same) // the standard matrix has one for each instruction set, the best last
		for _, c := range figureCharts(sweeps[len(sweeps)-1]) {
			c.Title += fmt.Sprintf("\n%.45s, %s loss, λ = %v", terminal.Plain(r.Data.Name), terminal.Plain(r.Loss), r.Lambda)
			charts = append(charts, c)
		}
	}
	return charts
}

// figureCharts draws what the theory says of a sweep: the fall of each step at the greatest
// length, and the mean gap of the horizon step against the length.
func figureCharts(runs []harness.Result) []chart.Chart {
	horizon := lists.Map(lists.Filter(harness.FitLaws(runs), isHorizon), lawChart)
	longest := slices.Max(lists.Map(runs, func(r harness.Result) int64 { return r.Steps }))
	falling := lists.Filter(runs, func(r harness.Result) bool {
		return r.Steps == longest && (r.StepRule != harness.Horizon || len(horizon) == 0)
	})
	return lists.Filter(slices.Insert(horizon, 0, fallChart(falling)), func(c chart.Chart) bool { return len(c.Series) > 0 })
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
			name += ": fitted rate " + contractionText(fitted) + when(theory.Known(), "; 1 − 2αμ = "+contractionText(theory))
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
