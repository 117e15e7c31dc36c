package content

import (
	"fmt"
	"math"

	"github.com/dustin/go-humanize"
	"gonum.org/v1/plot/plotter"

	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/internal/chart"
	"github.com/simdsgd/simdsgd/internal/document"
	"github.com/simdsgd/simdsgd/internal/timing"
)

// isHorizon tells the law of the mean gap against T from that of the floor against the step.
func isHorizon(law harness.Law) bool { return law.Name == "horizon" }

// lawSections gives the power laws that the sweeps among the runs follow.
func lawSections(runs []harness.Result) (sections []document.Section) {
	for _, law := range harness.FitLaws(runs) {
		first := runs[law.Points[0].Run]
		var f document.Facts
		f.Add("theory", fmt.Sprintf("slope %v on log axes: %s", law.Theory, law.Claim))
		f.Add("measured", when(law.Slope.Known(), "slope "+digits(law.Slope, 3)+
			when(law.Low.Known() && first.Replicas >= timing.MinSamples, ", 95% interval "+digits(law.Low, 3)+" to "+digits(law.High, 3))),
			when(!law.Slope.Known(), "too few runs to fit a slope"), when(isHorizon(law), underBoundText(law)))
		f.Add("note", law.Note)
		s := document.Section{Title: fmt.Sprintf("%s: %s against %s", first.Data.Name, law.Y, law.X), Facts: f, Grid: lawGrid(law)}
		if !isHorizon(law) { // the other is in the figure of its sweep
			s.Charts = []chart.Chart{lawChart(law)}
			s.Title += when(lengthsDiffer(runs), ", in "+count(first.Steps, "step"))
		}
		sections = append(sections, s)
	}
	return sections
}

func underBoundText(law harness.Law) string {
	under := 0
	for _, p := range law.Points {
		if p.Y <= p.Bound {
			under++
		}
	}
	return when(under > 0, fmt.Sprintf("under RC/√T at %d of %d lengths. The bound limits the height of the curve, not its slope", under, len(law.Points)))
}

func lawGrid(law harness.Law) document.Grid {
	g := document.Grid{Head: [][]string{{law.X, law.Y, "fitted rate", "1 − 2αμ"}}}
	if isHorizon(law) {
		g.Head[0] = []string{law.X, law.Y, "≤ RC/√T"}
	}
	for _, p := range law.Points {
		if isHorizon(law) {
			g.Add(humanize.Commaf(p.X), number(p.Y), number(p.Bound), when(!p.Fitted, "left out"))
		} else {
			g.Add(number(p.X), number(p.Y), contractionText(p.Rate), contractionText(p.TheoryRate), when(!p.Fitted, "left out"))
		}
	}
	return g
}

// contractionText gives the factor by which a step shrinks an error, which is just below 1, by what it lacks.
func contractionText(factor harness.Number) string {
	if !factor.Known() {
		return none
	}
	return "1 − " + digits(1-factor, 2)
}

func lawChart(law harness.Law) chart.Chart {
	var fitted, leftOut, fit, theory plotter.XYs
	for _, p := range law.Points {
		point := plotter.XY{X: p.X, Y: float64(p.Y)}
		if !p.Fitted {
			leftOut = append(leftOut, point)
			continue
		}
		fitted = append(fitted, point)
		fit = append(fit, plotter.XY{X: p.X, Y: math.Exp(float64(law.Intercept) + float64(law.Slope)*math.Log(p.X))})
		height := fit[0].Y * math.Pow(p.X/fit[0].X, law.Theory)
		if isHorizon(law) {
			height = float64(p.Bound)
		}
		theory = append(theory, plotter.XY{X: p.X, Y: height})
	}
	ch, theoryName := chart.Chart{Title: law.Y + " against " + law.X, X: law.X, Y: law.Y}, "theory's slope "+digits(law.Theory, 3)
	if isHorizon(law) {
		ch.Title, ch.X, theoryName = "mean gap against T, with the horizon step R/(C√T)", "length of the run, T", "the bound RC/√T"
	}
	ch.Add(chart.Series{Name: theoryName, Colour: chart.Vermillion, Dash: 1, Line: theory})
	ch.Add(chart.Series{Name: "fitted slope " + digits(law.Slope, 3), Colour: chart.Blue, Line: fit})
	ch.Add(chart.Series{Name: "measured", Colour: chart.Black, Dots: true, Line: fitted})
	ch.Add(chart.Series{Name: "left out of the fit", Colour: chart.Orange, Dots: true, Line: leftOut})
	return ch
}
