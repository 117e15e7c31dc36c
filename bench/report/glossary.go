package report

import (
	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/harness/bound"
)

// glossary explains the words that the report of these runs uses, and no others.
func glossary(runs []harness.Result, full, withErrors bool) section {
	used := map[string]bool{}
	for _, sweep := range sweepsOf(runs) {
		if len(sweep) > 1 && sweep[0].Optimum != nil && withErrors {
			used["floor"], used["slack"] = true, true
		}
	}
	for _, r := range runs {
		used["limit"] = used["limit"] || r.Limit != ""
		used["read floor"] = used["read floor"] || r.ReadFloor != nil
		for _, c := range curvesOf(r, full) {
			used[c.name], used["measured"] = withErrors, withErrors
			used["exact"] = used["exact"] || withErrors && len(c.exact) > 0
		}
		for _, b := range shownBounds(r, full) {
			used["bound"], used["vacuous"], used[string(b.Verdict)] = true, true, true
			used["(bound)"] = used["(bound)"] || withErrors && len(unjudged(b)) > 0
		}
	}
	var f facts
	for _, word := range words() {
		f.add(word.Label, when(used[word.Label], word.Text))
	}
	return section{Title: when(len(f) > 0, "How to read this"), Facts: f}
}

func words() []fact {
	words := []fact{{"measured", "the mean error of the replicas, which are independent repeats of the run"}}
	for _, q := range quantities {
		words = append(words, fact{q.name, q.meaning})
	}
	return append(words, []fact{
		{"exact", "the expected error itself, computed without sampling"},
		{"floor", "the gap at which the iterates of a constant step level off"},
		{"slack", "a bound over the measured error, at the end"},
		{"bound", "a theorem's limit on the expected error, worked out from the data before the run"},
		{"(bound)", "a bound that rounding alone could exceed at this checkpoint, which is therefore not judged"},
		{string(bound.Holds), "the error is under the bound at every judged checkpoint, with 99% confidence"},
		{string(bound.Inconclusive), "the replicas show neither that the bound holds nor that it is violated"},
		{string(bound.Violated), "the error is over the bound by more than chance allows once in 1,000 runs: a fault in the code or the CPU"},
		{string(bound.Diverged), "the weights became infinite or NaN, as they do when the step is too large"},
		{string(bound.NotApplicable), "the theorem assumes something that is not true of this run"},
		{"vacuous", "marks a bound that never falls below the starting error, and so promises no progress"},
		{"limit", "memory if the steps run at under 85% of their speed with rows and weights in the cache, else the core"},
		{"read floor", "the speed of only reading the same rows, which no SGD loop can beat"},
	}...)
}
