package content

import (
	"gonum.org/v1/plot/plotter"

	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/harness/bound"
	"github.com/simdsgd/simdsgd/internal/chart"
	"github.com/simdsgd/simdsgd/internal/document"
	"github.com/simdsgd/simdsgd/internal/lists"
)

// convergenceSections has a page's sweeps and their laws, and then a section for each
// workload: its run on the best instruction set in full, and all its runs against time.
func convergenceSections(f bench.Named) (sections []document.Section) {
	described := map[string]bool{} // the problems whose facts stand with their sweep
	for _, sweep := range sweepsOf(f.Runs) {
		if len(sweep) > 1 {
			described[problemKey(sweep[0])] = true
			ofSweep := sweepSections(sweep)
			ofSweep[0].Title, ofSweep[0].Charts = join(", ", f.Title(), ofSweep[0].Title), figureCharts(sweep)
			sections = append(sections, ofSweep...)
		}
	}
	sections = append(sections, lawSections(f.Runs)...)
	for _, same := range runsByWorkload(f.File) {
		runs := lists.Map(same, func(m bench.Measurement) harness.Result { return *m.Run })
		r := runs[len(runs)-1]
		var problem document.Facts
		if !described[problemKey(r)] {
			problem = problemFacts(r)
		}
		s := runSection(r, problem, true)
		s.Title = join(", ", f.Title(), r.Data.Name, r.Precision, stepText(r))
		s.Charts, s.Grid, s.Notes = append(errorCharts(r), timeChart(runs)), document.Grid{}, nil
		for _, b := range r.Bounds {
			claim := join(" ", when(b.Claim != "", "It claims that "+b.Claim+":"), b.Formula, when(b.Source != "", "("+b.Source+")"))
			s.Notes.Add(b.Name, append(verdictTexts(b), claim)...)
		}
		sections = append(sections, s)
	}
	return sections
}

// errorCharts draws each error of a run against steps, under its bounds.
func errorCharts(r harness.Result) (charts []chart.Chart) {
	for _, c := range curvesOf(r, true) {
		ch := chart.Chart{Title: c.name + ": " + c.meaning, X: "steps", Y: c.name}
		ch.Add(chart.Series{Name: "measured, with the replicas' range", Colour: chart.Blue, Line: byStep(c.measured), Low: byStep(c.low), High: byStep(c.high)})
		ch.Add(chart.Series{Name: "exact", Colour: chart.Black, Dash: 2, Line: byStep(c.exact)})
		for i, b := range c.bounds {
			ch.Add(chart.Series{Name: b.Name + " bound", Colour: []chart.Colour{chart.Vermillion, chart.Purple, chart.Orange}[i%3], Dash: 1 + 2*(i%2), Line: byStep(limits(b))})
		}
		charts = append(charts, ch)
	}
	return charts
}

// timeChart draws the gap against seconds for runs of one workload on different instruction sets.
func timeChart(runs []harness.Result) chart.Chart {
	ch := chart.Chart{Title: "gap against time", X: "seconds", Y: "gap"}
	if runs[0].Models > 1 { // the clock is that of all the models
		return ch
	}
	line := func(r harness.Result, stretch float64) plotter.XYs {
		return lists.Map(r.Curve, func(at harness.Checkpoint) plotter.XY {
			return plotter.XY{X: at.Seconds * stretch, Y: float64(at.Errors[bound.Gap].Mean)}
		})
	}
	if r := runs[0]; hasPureGo(r) {
		ch.Add(chart.Series{Name: "go, estimated from its rate", Colour: kernelColour("go"), Dash: 2, Line: line(r, r.PureGo.Ratio)})
	}
	for i, r := range runs {
		ch.Add(chart.Series{Name: r.Kernel, Colour: kernelColour(r.Kernel), Dash: len(runs) - 1 - i, Line: line(r, 1)})
	}
	return ch
}
