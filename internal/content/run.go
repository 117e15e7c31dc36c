package content

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/harness/bound"
	"github.com/simdsgd/simdsgd/internal/document"
	"github.com/simdsgd/simdsgd/internal/lists"
)

// runSections gives each sweep among the runs as one section, and each other run as its own. With full, the runs of a sweep follow it.
func runSections(runs []harness.Result, full bool) (sections []document.Section) {
	for _, sweep := range sweepsOf(runs) {
		if len(sweep) == 1 {
			sections = append(sections, runSection(sweep[0], problemFacts(sweep[0]), full))
			continue
		}
		sections = append(sections, sweepSections(sweep)...)
		if !full {
			continue
		}
		for _, r := range sweep {
			s := runSection(r, nil, true)
			s.Title += ", " + stepText(r)
			sections = append(sections, s)
		}
	}
	return sections
}

// runSection describes a run after the given facts.
func runSection(r harness.Result, f document.Facts, full bool) document.Section {
	f.Add("SGD", schemeText(r, count(r.Steps, "step"), stepText(r), when(r.Average, "averaged")))
	f.Add("speed", speedTexts(r)...)
	f.Add(string(r.Status), statusText(r))
	f.Add("objective", objectiveText(r))
	f.Add("achieved", achievedText(r))
	f.Add("target", targetText(r))
	f.Add("constants", constantsText(r.Constants))
	f.Add("note", append(slices.Clip(r.Notes), widenedText(r, true))...)
	s := document.Section{Title: r.Data.Name, Facts: f, Grid: errorGrid(r, full)}
	for _, b := range shownBounds(r, full) {
		s.Notes.Add(b.Name, verdictTexts(b)...)
	}
	return s
}

func problemFacts(r harness.Result) (f document.Facts) {
	d := r.Data
	f.Add("data", append([]string{join(", ", count(d.Rows, "row"), when(d.Columns > 0, count(d.Columns, "column")),
		count(d.Nonzeros, "nonzero"), when(d.Layout != "", "stored "+cmp.Or(d.Format, d.Layout)+" in "+size(d.Bytes)))}, d.Notes...)...)
	f.Add("problem", join(", ", r.Loss+" loss", when(r.Delta != 0, fmt.Sprint("δ = ", r.Delta)), fmt.Sprint("λ = ", r.Lambda), d.Signs))
	return f
}

func stepText(r harness.Result) string {
	switch r.StepRule {
	case harness.Auto, harness.Horizon:
		return "step " + digits(r.Step, 4) + " (" + string(r.StepRule) + ")"
	case harness.Decay, harness.Weighted:
		return "step falling from " + digits(r.Step, 4) + " (" + string(r.StepRule) + ")"
	}
	return "step " + digits(r.Step, 4)
}

// schemeText takes the parts in which the runs of a sweep may differ.
func schemeText(r harness.Result, length, step, averaged string) string {
	return join(", ", join(" of ", count(r.Replicas, "replica"), length), step, string(r.Order)+" order",
		when(r.Batch > 1, fmt.Sprint("batches of ", r.Batch)), averaged,
		when(r.Hogwild, "hogwild on "+count(r.Threads, "thread")), when(!r.Hogwild && r.Threads > 1, fmt.Sprint(r.Threads, " at once")),
		fmt.Sprint("seed ", r.Seed))
}

func statusText(r harness.Result) string {
	if d := r.Divergence; d != nil {
		return fmt.Sprintf("replica %d was found infinite or NaN at step %s", d.Replica, humanize.Comma(d.Step)) +
			when(d.SafeStep.Known(), "; --step "+digits(d.SafeStep, 3)+" is safe")
	}
	return when(r.Status != harness.OK, "the last checkpoint that was finished is step "+humanize.Comma(r.StepsDone))
}

func objectiveText(r harness.Result) string {
	text := digits(r.Objective.Start, 7) + " at the start" + when(r.Objective.Final.Known(), ", "+digits(r.Objective.Final, 7)+" at the end")
	switch o := r.Optimum; {
	case o == nil:
		return text
	case o.Reason != "":
		return text + "; best found " + digits(o.Value, 7) + ", not certified: " + o.Reason
	default:
		return text + "; optimum " + digits(o.Value, 7) + ", certified to " + digits(o.Error, 1)
	}
}

// converged is the share of the starting gap that a run must close to be called that.
const converged = 0.95

// achievedText says how far a run got, in terms that need no feeling for the objective.
func achievedText(r harness.Result) string {
	if r.Optimum == nil || !r.Objective.Final.Known() {
		return ""
	}
	text, left := "", float64(finalGap(r)/(r.Objective.Start-r.Optimum.Value))
	switch {
	case !(r.Objective.Start-r.Optimum.Value > 1e-12*r.Objective.Start): // there was no gap
	case left > 1:
		text = "not converged: the gap grew to " + times(left) + " its start"
	case left < 1e-6:
		text = "closed over 99.9999% of the starting gap"
	default:
		decimals := max(1, int(-math.Log10(left))) // enough to show what is left
		text = fmt.Sprintf("%sclosed %.*f%% of the starting gap", when(left > 1-converged, "not converged: "), decimals, 100*(1-left))
	}
	if s := r.Score; s != nil && s.Final.Known() {
		text = join("; ", text, "training "+s.Name+" "+digits(s.Final, 4)+", the optimum's "+digits(s.Optimum, 4))
	}
	return text
}

func targetText(r harness.Result) string {
	switch t := r.Target; {
	case t == nil:
		return ""
	case !reached(r):
		return "the gap " + fmt.Sprint(t.Gap) + " is not reached in " + count(r.StepsDone, "step")
	default:
		return "the gap " + fmt.Sprint(t.Gap) + " is reached in " + count(*t.Steps, "step") + " and " + duration(*t.Seconds)
	}
}

func reached(r harness.Result) bool {
	return r.Target != nil && r.Target.Steps != nil && r.Target.Seconds != nil
}

func widenedText(r harness.Result, withStep bool) string {
	if r.WidenedAt == nil {
		return ""
	}
	return "The float32 weights were widened to float64" + when(withStep, " at step "+humanize.Comma(*r.WidenedAt)) + "."
}

func constantsText(c *harness.Constants) string {
	if c == nil {
		return ""
	}
	constant := func(name string, value harness.Number) string { return when(value.Known(), name+" = "+number(value)) }
	return join(", ", constant("L", c.L), constant("μ", c.Mu), constant("C", c.C), constant("R", c.R))
}

// shownBounds returns all the bounds of a run, or else the core ones, the sharpest other and any that is violated.
func shownBounds(r harness.Result, full bool) []bound.Report {
	return lists.Filter(r.Bounds, func(b bound.Report) bool {
		return full || b.Core || b.Sharpest || b.Verdict == bound.Violated || b.Quantity == "" // a file without the last does not mark the core ones
	})
}

// verdictTexts gives a bound's verdict in words, and what is to blame if it is loose.
func verdictTexts(b bound.Report) []string {
	slack, steps := "", unjudged(b)
	if slackOf(b) > 0 {
		slack = "at the end the bound is " + times(b.Slack) + " the measured error"
	}
	slack = join("; ", slack, when(len(steps) > 0, "rounding leaves "+count(len(steps), "checkpoint")+" unjudged"))
	verdict := string(b.Verdict) + when(b.Vacuous, " (vacuous)")
	return []string{join(": ", verdict, cmp.Or(b.Reason, slack)), when(b.Blame != "", "loose because "+b.Blame)}
}

// slackOf returns 0 where a slack means nothing. Older files give one there too.
func slackOf(b bound.Report) float64 {
	if b.Verdict == bound.Diverged || len(b.Points) > 0 && unjudged(b)[b.Points[len(b.Points)-1].Step] {
		return 0
	}
	return b.Slack
}
