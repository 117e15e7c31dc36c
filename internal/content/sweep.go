package content

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/montanaflynn/stats"

	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/harness/bound"
	"github.com/simdsgd/simdsgd/internal/document"
	"github.com/simdsgd/simdsgd/internal/lists"
)

// sweepsOf groups the runs that differ only in their step and length.
func sweepsOf(runs []harness.Result) [][]harness.Result {
	return lists.GroupBy(runs, func(r harness.Result) string {
		return fmt.Sprintln(problemKey(r), r.Replicas, r.Seed, r.Order, r.Batch, r.Precision, r.Kernel, r.Threads, r.Hogwild, r.RateOnly)
	})
}

func problemKey(r harness.Result) string { return fmt.Sprintln(r.Data.Name, r.Loss, r.Delta, r.Lambda) }

// sweepSections gives the problem of a sweep once, a line for each run, and their ranking if they had a target.
func sweepSections(runs []harness.Result) []document.Section {
	last := runs[len(runs)-1]
	f := problemFacts(last)
	averaged := !slices.ContainsFunc(runs, func(r harness.Result) bool { return !r.Average })
	f.Add("SGD", schemeText(last, when(!lengthsDiffer(runs), count(last.Steps, "step")), "", when(averaged, "averaged")))
	if last.Models > 1 {
		f.Add("speed", speedTexts(last)...)
	} else {
		f.Add("speed", "with kernel "+last.Kernel+" in "+last.Precision+", each run on its own clock")
	}
	last.Objective.Final = harness.Number(math.NaN()) // the table has each run's
	f.Add("objective", objectiveText(last))
	best := slices.MaxFunc(runs, func(a, b harness.Result) int { return cmp.Compare(-a.Objective.Final, -b.Objective.Final) })
	f.Add("achieved", when(achievedText(best) != "", "at best, with step "+stepName(best)+": "+achievedText(best)))
	if c := last.Constants; c != nil {
		shared := *c
		if slices.ContainsFunc(runs, func(r harness.Result) bool { return r.Constants != nil && r.Constants.C != c.C }) {
			shared.C = harness.Number(math.NaN())
		}
		f.Add("constants", constantsText(&shared))
	}
	sections := []document.Section{{Title: last.Data.Name, Facts: f, Grid: sweepGrid(runs), Notes: sweepNotes(runs)}}
	if runs[0].Target != nil {
		sections = append(sections, targetRanking(runs))
	}
	return sections
}

func lengthsDiffer(runs []harness.Result) bool {
	return slices.ContainsFunc(runs, func(r harness.Result) bool { return r.Steps != runs[0].Steps })
}

// stepName is a run's step in the fewest words.
func stepName(r harness.Result) string {
	byRule := r.StepRule != harness.Fixed && r.StepRule != ""
	return join(" ", when(byRule, string(r.StepRule)), when(!r.StepRule.Decays(), digits(r.Step, 3)))
}

// finalGap is that of the run's answer.
func finalGap(r harness.Result) harness.Number {
	if r.Optimum == nil {
		return harness.Number(math.NaN())
	}
	return r.Objective.Final - r.Optimum.Value
}

func sweepGrid(runs []harness.Result) document.Grid {
	g := document.Grid{Labels: 1}
	column := func(above, below string, cell func(harness.Result) string) {
		if slices.ContainsFunc(runs, func(r harness.Result) bool { return cell(r) != "" }) {
			g.AddColumn(above, below, lists.Map(runs, func(r harness.Result) string { return cmp.Or(cell(r), none) }))
		}
	}
	column("", "step", stepName)
	column("", "steps", func(r harness.Result) string { return when(lengthsDiffer(runs), humanize.Comma(r.Steps)) })
	column("", "steps/s", func(r harness.Result) string { return when(r.Models <= 1 && r.Target == nil, rate(r.StepsPerSecond)) })
	column("final", "objective", func(r harness.Result) string { return when(r.Optimum == nil, digits(r.Objective.Final, 7)) })
	column("final", "gap", func(r harness.Result) string { return when(finalGap(r).Known(), number(finalGap(r))) })
	column("", "floor", floorCell)
	for _, b := range bound.All() {
		column("slack of", b.Name, func(r harness.Result) string { return verdictCell(r, b.Name) })
	}
	return g
}

func floorCell(r harness.Result) string {
	if r.Ending == nil || r.StepRule.Decays() || !r.Ending.Settled {
		return ""
	}
	mean, _ := stats.Mean(lists.Map(r.Ending.Floors, func(floor harness.Number) float64 { return float64(floor) })) // NaN for none
	return number(mean)
}

// sweptBounds returns the bounds that a sweep shows of a run: the core ones and any that is violated. Where no core bound applies, the sharpest joins them.
func sweptBounds(r harness.Result) []bound.Report {
	covered := slices.ContainsFunc(r.Bounds, func(b bound.Report) bool { return b.Core && b.Verdict != bound.NotApplicable })
	return lists.Filter(shownBounds(r, false), func(b bound.Report) bool { return b.Core || b.Verdict == bound.Violated || !covered })
}

func verdictCell(r harness.Result, name string) string {
	for _, b := range sweptBounds(r) {
		if b.Name == name && b.Verdict != bound.NotApplicable {
			return string(b.Verdict) + when(b.Vacuous, "*") + when(slackOf(b) > 0, " "+times(b.Slack))
		}
	}
	return ""
}

// sweepNotes says what the table has no room for: why a bound does not simply hold, what is to blame
// for the loosest, and each run's notes. Runs or bounds with the same text share it.
func sweepNotes(runs []harness.Result) (f document.Facts) {
	var all, reasons document.Facts
	var loosest bound.Report
	explained, vacuous := map[string]bool{}, false
	for _, r := range runs {
		name := stepName(r) + when(lengthsDiffer(runs), " for "+count(r.Steps, "step"))
		all.Add(name, join(": ", when(r.Status != harness.OK, string(r.Status)), statusText(r)))
		for _, note := range append(slices.Clip(r.Notes), widenedText(r, false)) {
			all.Add(name, note)
		}
		for _, b := range sweptBounds(r) {
			if key := b.Name + string(b.Verdict); b.Reason != "" && b.Verdict != bound.Diverged && !explained[key] {
				explained[key] = true
				reasons.Add(b.Name, string(b.Verdict)+": "+b.Reason)
			}
			if b.Blame != "" && b.Slack >= loosest.Slack {
				loosest = b
			}
			vacuous = vacuous || b.Vacuous
		}
	}
	f.Add("*", when(vacuous, "vacuous"))
	f.Add("loosest", when(loosest.Blame != "", loosest.Name+", because "+loosest.Blame))
	for _, same := range lists.GroupBy(append(reasons, all...), func(note document.Fact) string { return note.Text }) {
		labels := lists.Map(same, func(note document.Fact) string { return note.Label })
		if len(labels) > 3 {
			labels = []string{labels[0] + " and " + count(len(labels)-1, "other")}
		}
		f.Add("note", strings.Join(labels, ", ")+": "+same[0].Text)
	}
	return f
}

// targetRanking lists the runs by their time to the target.
func targetRanking(runs []harness.Result) document.Section {
	title := runs[0].Data.Name + ": time to a gap of " + fmt.Sprint(runs[0].Target.Gap)
	seconds := func(r harness.Result) float64 {
		if !reached(r) {
			return math.Inf(1)
		}
		return *r.Target.Seconds
	}
	runs = slices.SortedStableFunc(slices.Values(runs), func(a, b harness.Result) int { return cmp.Compare(seconds(a), seconds(b)) })
	g := document.Grid{Head: [][]string{{"rank", "step", "steps", "time", "over the best", "steps/s"}}, Labels: 2}
	for i, r := range runs {
		if reached(r) {
			g.Add(fmt.Sprint(i+1), stepName(r), humanize.Comma(*r.Target.Steps), duration(seconds(r)),
				when(seconds(runs[0]) > 0, times(seconds(r)/seconds(runs[0]))), rate(r.StepsPerSecond))
		} else {
			g.Add(none, stepName(r), none, cmp.Or(when(r.Status != harness.OK, string(r.Status)), "not reached"), none, rate(r.StepsPerSecond))
		}
	}
	return document.Section{Title: title, Grid: g}
}
