package content

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/internal/terminal"
)

// CurveRecords returns a header, and a record for each value of every curve and bound.
func CurveRecords(runs []harness.Result) [][]string {
	records := [][]string{{"run", "data", "loss", "lambda", "precision", "kernel", "step_rule", "step_size", "length", "quantity", "series", "step", "seconds", "value"}}
	for i, r := range runs {
		run := []string{
			fmt.Sprint(i), cellText(r.Data.Name), cellText(r.Loss), exactly(r.Lambda), cellText(r.Precision), cellText(r.Kernel),
			cellText(string(r.StepRule)), exactly(r.Step), fmt.Sprint(r.Steps),
		}
		seconds := map[int64]string{}
		for _, at := range r.Curve {
			seconds[at.Step] = when(r.Models <= 1, exactly(at.Seconds)) // a shared clock is no one run's
		}
		for _, c := range curvesOf(r, true) {
			add := func(series string, values map[int64]float64) {
				for _, step := range slices.Sorted(maps.Keys(values)) {
					records = append(records, slices.Concat(run, []string{string(c.id), series, fmt.Sprint(step), seconds[step], exactly(values[step])}))
				}
			}
			add("measured", c.measured)
			add("low", c.low)
			add("high", c.high)
			add("exact", c.exact)
			for _, b := range c.bounds {
				add(cellText(b.Name), limits(b))
			}
		}
	}
	return records
}

// WeightRecords returns a header, and a record for each column.
func WeightRecords(weights []harness.Weight) [][]string {
	records := [][]string{{"column", "weight"}}
	for _, weight := range weights {
		records = append(records, []string{weight.Column.String(), strconv.FormatFloat(weight.Value, 'g', -1, 64)})
	}
	return records
}

// exactly gives as many digits as read back exactly, and nothing for a number that is not known.
func exactly(x float64) string {
	return when(harness.Number(x).Known(), strconv.FormatFloat(x, 'g', -1, 64))
}

// cellText keeps a spreadsheet from taking text for a formula.
func cellText(text string) string {
	return when(strings.IndexAny(strings.TrimSpace(text), "=+-@") == 0, "'") + terminal.Plain(text)
}
