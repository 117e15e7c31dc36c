package report

import (
	"cmp"
	"maps"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/harness/bound"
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
func errorGrid(r harness.Result, full bool) grid {
	g := grid{Head: [][]string{{""}, {"step"}}}
	var columns []map[int64]string
	column := func(above, below string, values map[int64]float64, bracketed map[int64]bool) {
		cells := map[int64]string{}
		for step, value := range values {
			cells[step] = when(bracketed[step], "(") + number(value) + when(bracketed[step], ")")
		}
		if len(cells) > 0 {
			g.Head[0], g.Head[1], columns = append(g.Head[0], above), append(g.Head[1], below), append(columns, cells)
		}
	}
	all := map[int64]float64{}
	for _, c := range curvesOf(r, full) {
		maps.Copy(all, c.measured)
		column("measured", c.name, c.measured, nil)
		column("exact", c.name, c.exact, nil)
		for _, b := range c.bounds {
			column("≤ bound", b.Name, limits(b), unjudged(b))
		}
	}
	steps := slices.Sorted(maps.Keys(all))
	if !full {
		steps = evenly(steps, shortRows)
	}
	for _, step := range steps {
		row := []string{humanize.Comma(step)}
		for _, cells := range columns {
			row = append(row, cmp.Or(cells[step], none))
		}
		g.add(row...)
	}
	return g
}

// evenly picks at most n of all, the first and the last among them.
func evenly[E any](all []E, n int) []E {
	if len(all) <= n {
		return all
	}
	picked := make([]E, n)
	for i := range picked {
		picked[i] = all[i*(len(all)-1)/(n-1)]
	}
	return picked
}
