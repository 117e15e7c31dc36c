package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/harness/bound"
)

func methodFacts(file *bench.File) (f facts) {
	if m := file.Method; m != nil {
		f.add("method", fmt.Sprintf("median and 95%% interval of %s in random order, %s", count(m.Rounds, "round"), cmp.Or(when(m.Pinned, "pinned to one CPU"), "not pinned")))
	}
	return f
}

// matrixSections gives the standard matrix at a line for each run and for each kernel and length.
func matrixSections(f *bench.File) (sections []section) {
	if timings := kernelTimings(f); len(timings) > 0 {
		sections = append(sections, section{Title: "Kernels: nanoseconds for a call", Grid: kernelGrid(timings)})
	}
	if len(f.Runs) > 0 {
		sections = append(sections, sgdSection(f.Runs))
	}
	return sections
}

func kernelTimings(f *bench.File) []bench.Measurement {
	return slices.DeleteFunc(f.Measurements(), func(m bench.Measurement) bool { return m.Timing == nil || len(m.Rates) == 0 })
}

func kernelGrid(timings []bench.Measurement) grid {
	heading := func(m bench.Measurement) string { return m.Timing.Precision + " " + m.Kernel }
	g := grid{Head: [][]string{{"", "length"}}, Labels: 1}
	for _, column := range groupBy(timings, heading) {
		g.Head[0] = append(g.Head[0], heading(column[0]))
	}
	for _, op := range groupBy(timings, func(m bench.Measurement) string { return m.Op }) {
		for _, line := range groupBy(op, func(m bench.Measurement) int { return m.Timing.Length }) {
			row := slices.Repeat([]string{none}, len(g.Head[0]))
			row[0], row[1] = line[0].Op, humanize.Comma(int64(line[0].Timing.Length))
			for _, m := range line {
				r := m.Rate()
				row[slices.Index(g.Head[0], heading(m))] = fmt.Sprintf("%s%5s", nanoseconds(1e9/r.Median), spread(r))
			}
			g.add(row...)
		}
	}
	return g
}

func nanoseconds(ns float64) string {
	if ns >= 1e3 {
		return scaled(ns)
	}
	return number(ns)
}

func sgdSection(runs []harness.Result) section {
	g := grid{Head: [][]string{{"data", "", "kernel", "steps/s", "over Go", "of floor", "verdicts"}}, Labels: 3}
	var notes facts
	for _, same := range groupBy(runs, func(r harness.Result) string { return r.Data.Name }) {
		for _, r := range same {
			overGo, ofFloor := none, none
			if r.PureGo != nil {
				overGo = times(r.PureGo.Ratio)
			}
			if r.ReadFloor != nil {
				ofFloor = percent(r.ReadFloor.Fraction)
			}
			g.add(r.Data.Name, r.Precision, r.Kernel, rate(r.StepsPerSecond), overGo, ofFloor, verdictCounts(r))
		}
		notes.add(same[0].Data.Name, same[0].Data.Notes...)
	}
	r := runs[0]
	title := fmt.Sprintf("SGD: %s loss, λ = %v, step %s, %s order", r.Loss, r.Lambda, r.StepRule, r.Order)
	return section{Title: title, Grid: g, Notes: notes}
}

// verdictCounts sums up the bounds of a run: "holds ×4, inconclusive ×1".
func verdictCounts(r harness.Result) string {
	parts := []string{when(r.Status != harness.OK, string(r.Status))}
	for _, same := range groupBy(r.Bounds, verdictWord) {
		parts = append(parts, when(same[0].Verdict != bound.Diverged, fmt.Sprintf("%s ×%d", verdictWord(same[0]), len(same))))
	}
	return join(", ", parts...)
}
