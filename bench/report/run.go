package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/harness/bound"
)

// runSection describes runs[i], without repeating what the run before said of the same problem.
func runSection(runs []harness.Result, i int, full bool) section {
	r := runs[i]
	var f facts
	s := section{Title: r.Data.Name}
	if i > 0 && slices.Equal(problemFacts(runs[i-1]), problemFacts(r)) && runs[i-1].Data.Name == r.Data.Name {
		s.Title += ", again"
	} else {
		f = problemFacts(r)
	}
	f.add("SGD", schemeText(r))
	f.add("speed", speedTexts(r)...)
	f.add(string(r.Status), statusText(r))
	f.add("objective", objectiveText(r))
	if c := r.Constants; c != nil {
		f.add("constants", join(", ", constant("L", c.L), constant("μ", c.Mu), constant("C", c.C), constant("R", c.R)))
	}
	f.add("note", r.Notes...)
	s.Facts, s.Grid, s.Notes = f, errorGrid(r, full), verdictFacts(r, full)
	return s
}

func problemFacts(r harness.Result) (f facts) {
	d := r.Data
	f.add("data", append([]string{join(", ", count(d.Rows, "row"), when(d.Columns > 0, count(d.Columns, "column")),
		count(d.Nonzeros, "nonzero"), when(d.Layout != "", "stored "+d.Layout+" in "+size(d.Bytes)))}, d.Notes...)...)
	f.add("problem", join(", ", r.Loss+" loss", when(r.Delta != 0, fmt.Sprint("δ = ", r.Delta)), fmt.Sprint("λ = ", r.Lambda), d.Signs))
	return f
}

func schemeText(r harness.Result) string {
	step := "step " + digits(r.Step, 4)
	switch r.StepRule {
	case harness.Auto, harness.Horizon:
		step += " (" + string(r.StepRule) + ")"
	case harness.Decay, harness.Weighted:
		step = "step falling from " + digits(r.Step, 4) + " (" + string(r.StepRule) + ")"
	}
	return join(", ", count(r.Replicas, "replica")+" of "+count(r.Steps, "step"), step, string(r.Order)+" order",
		when(r.Batch > 1, fmt.Sprint("batches of ", r.Batch)), when(r.Average, "averaged"),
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

func constant(name string, value harness.Number) string {
	return when(value.Known(), name+" = "+number(value))
}

// shownBounds returns all the bounds of a run, or else the core ones, the sharpest other and any that is violated.
func shownBounds(r harness.Result, full bool) []bound.Report {
	return slices.DeleteFunc(slices.Clone(r.Bounds), func(b bound.Report) bool {
		return !full && !b.Core && !b.Sharpest && b.Verdict != bound.Violated && b.Quantity != ""
	})
}

// verdictFacts gives each bound's verdict in words.
func verdictFacts(r harness.Result, full bool) (f facts) {
	for _, b := range shownBounds(r, full) {
		slack := when(b.Slack > 0 && b.Verdict != bound.Diverged, "at the end the bound is "+times(b.Slack)+" the measured error")
		if steps := unjudged(b); len(steps) > 0 {
			slack += fmt.Sprintf("%srounding leaves %s unjudged", when(slack != "", "; "), count(len(steps), "checkpoint"))
		}
		f.add(b.Name, join(": ", verdictWord(b), cmp.Or(b.Reason, slack)))
	}
	return f
}

func verdictWord(b bound.Report) string { return string(b.Verdict) + when(b.Vacuous, " (vacuous)") }

// hasPureGo reports whether a run on other kernels was timed in pure Go too.
func hasPureGo(r harness.Result) bool { return r.PureGo != nil && r.Kernel != simdsgd.Go.String() }
