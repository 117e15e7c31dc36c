package content

import (
	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/harness/bound"
	"github.com/simdsgd/simdsgd/internal/document"
)

// glossary explains the words that the report of these runs uses, and no others.
func glossary(runs []harness.Result, full, withErrors bool) document.Section {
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
	var f document.Facts
	for _, word := range meanings() {
		f.Add(word.Label, when(used[word.Label], word.Text))
	}
	return document.Section{Title: when(len(f) > 0, "How to read this"), Facts: f}
}

// meanings explains each word, in the order of the glossary.
func meanings() document.Facts {
	var f document.Facts
	f.Add("measured", "the mean error of the replicas, which are independent repeats of the run")
	for _, q := range quantities {
		f.Add(q.name, q.meaning)
	}
	f.Add("exact", "the expected error itself, computed without sampling")
	f.Add("floor", "the gap at which the iterates of a constant step level off")
	f.Add("slack", "a bound over the measured error, at the end")
	f.Add("bound", "a theorem's limit on the expected error, worked out from the data before the run")
	f.Add("(bound)", "a bound that rounding alone could exceed at this checkpoint, which is therefore not judged")
	f.Add(string(bound.Holds), "the error is under the bound at every judged checkpoint, with 99% confidence")
	f.Add(string(bound.Inconclusive), "the replicas show neither that the bound holds nor that it is violated")
	f.Add(string(bound.Violated), "the error is over the bound by more than chance allows once in 1,000 runs: a fault in the code or the CPU")
	f.Add(string(bound.Diverged), "the weights became infinite or NaN, as they do when the step is too large")
	f.Add(string(bound.NotApplicable), "the theorem assumes something that is not true of this run")
	f.Add("vacuous", "marks a bound that never falls below the starting error, and so promises no progress")
	f.Add("limit", "memory if the steps run at under 85% of their speed with rows and weights in the cache, else the core")
	f.Add("read floor", "the speed of only reading the same rows, which no SGD loop can beat")
	return f
}

func comparisonGlossary() document.Section {
	var f document.Facts
	f.Add("ratio", "speed over the first file's; its interval is what two 95% intervals allow")
	f.Add("faster, slower", "p < 0.05 (Mann-Whitney U test), and the whole interval is over "+percent(bench.Resolution)+" from 1")
	f.Add("faster?, slower?", "p < 0.05, but the difference may be under "+percent(bench.Resolution))
	f.Add("under 5%", "p < 0.05, but two runs on one machine can differ as much")
	f.Add("~, ?", "no significant difference; fewer than 6 timings")
	f.Add("factors", "work per cycle and cores are timed in the cache; bandwidth is the rest")
	return document.Section{Title: "How to read the comparison", Facts: f}
}
