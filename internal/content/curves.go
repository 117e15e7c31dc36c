package content

import (
	"maps"
	"slices"

	"github.com/dustin/go-humanize"
	"gonum.org/v1/plot/plotter"

	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/harness/bound"
	"github.com/simdsgd/simdsgd/internal/document"
	"github.com/simdsgd/simdsgd/internal/lists"
)

// quantity is an error that runs measure and bounds limit.
type quantity struct {
	id            bound.Quantity
	name, meaning string
}

var quantities = []quantity{
	{bound.Gap, "gap", "f(x) − f*, how far the objective is above the optimum"},
	{bound.Distance, "distance²", "‖x − x*‖², the squared distance of the weights from the optimum"},
	{bound.MeanGap, "mean gap", "the gap averaged over all steps so far"},
	{bound.AverageGap, "gap of average", "the gap of the averaged weights"},
}

// curve is one error of a run at each checkpoint, with the bounds on it.
type curve struct {
	quantity
	measured, low, high, exact map[int64]float64
	bounds                     []bound.Report
}

// curvesOf returns the errors that a run measured.
func curvesOf(r harness.Result, full bool) (curves []curve) {
	for _, q := range quantities {
		c := curve{q, map[int64]float64{}, map[int64]float64{}, map[int64]float64{}, map[int64]float64{}, nil}
		for _, at := range r.Curve {
			if band, ok := at.Errors[q.id]; ok {
				c.measured[at.Step], c.low[at.Step], c.high[at.Step] = float64(band.Mean), float64(band.Low), float64(band.High)
				if band.Exact != nil {
					c.exact[at.Step] = float64(*band.Exact)
				}
			}
		}
		for _, b := range shownBounds(r, full) {
			if quantityOf(b) == q.id && len(b.Points) > 0 {
				c.bounds = append(c.bounds, b)
				for _, p := range b.Points {
					c.measured[p.Step] = p.Measured // as it was judged
				}
			}
		}
		if len(c.measured) > 0 {
			curves = append(curves, c)
		}
	}
	return curves
}

// quantityOf goes by the bound's name, since a file need not say.
func quantityOf(r bound.Report) bound.Quantity {
	for _, b := range bound.All() {
		if b.Name == r.Name {
			return b.Quantity
		}
	}
	return r.Quantity
}

// byStep returns the line of a chart through the values.
func byStep(values map[int64]float64) (line plotter.XYs) {
	for _, step := range slices.Sorted(maps.Keys(values)) {
		line = append(line, plotter.XY{X: float64(step), Y: values[step]})
	}
	return line
}

// limits returns the value of a bound at each checkpoint.
func limits(b bound.Report) map[int64]float64 {
	at := map[int64]float64{}
	for _, p := range b.Points {
		at[p.Step] = p.Bound
	}
	return at
}

// unjudged returns the steps after the first at which rounding could exceed a bound.
func unjudged(b bound.Report) map[int64]bool {
	at := map[int64]bool{}
	for _, p := range b.Points {
		if p.Step > 0 && !p.Judged && b.Quantity != "" { // a file that lacks the one field lacks the other
			at[p.Step] = true
		}
	}
	return at
}

// shortRows is how many checkpoints a table shows unless it is full.
const shortRows = 7

// errorGrid sets each measured error beside its bounds.
func errorGrid(r harness.Result, full bool) (g document.Grid) {
	curves, all := curvesOf(r, full), map[int64]float64{}
	for _, c := range curves {
		maps.Copy(all, c.measured)
	}
	steps := slices.Sorted(maps.Keys(all))
	if !full {
		steps = evenly(steps, shortRows)
	}
	column := func(above, below string, values map[int64]float64, bracketed map[int64]bool) {
		g.AddColumn(above, below, lists.Map(steps, func(step int64) string {
			value, ok := values[step]
			return figureIf(ok, when(bracketed[step], "(")+number(value)+when(bracketed[step], ")"))
		}))
	}
	g.AddColumn("", "step", lists.Map(steps, humanize.Comma))
	for _, c := range curves {
		column("measured", c.name, c.measured, nil)
		if len(c.exact) > 0 {
			column("exact", c.name, c.exact, nil)
		}
		for _, b := range c.bounds {
			column("≤ bound", b.Name, limits(b), unjudged(b))
		}
	}
	return g
}

// evenly picks at most n of all, the first and the last among them.
func evenly(all []int64, n int) []int64 {
	if len(all) <= n {
		return all
	}
	picked := make([]int64, n)
	for i := range picked {
		picked[i] = all[i*(len(all)-1)/(n-1)]
	}
	return picked
}
