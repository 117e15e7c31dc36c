package report

import (
	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/harness"
)

// convergenceSections has a page's sweeps and their laws, and then a section for each
// workload: its run on the best instruction set in full, and all its runs against time.
func convergenceSections(f bench.Named) (sections []section) {
	described := map[string]bool{} // the problems whose facts stand with their sweep
	for _, sweep := range sweepsOf(f.Runs) {
		if len(sweep) > 1 {
			described[problemKey(sweep[0])] = true
			ofSweep := sweepSections(sweep)
			ofSweep[0].Title, ofSweep[0].Charts = join(", ", f.Title(), ofSweep[0].Title), figureCharts(sweep)
			sections = append(sections, ofSweep...)
		}
	}
	sections = append(sections, lawSections(f.Runs)...)
	for _, same := range runsByWorkload(f.File) {
		var runs []harness.Result
		for _, m := range same {
			runs = append(runs, *m.Run)
		}
		r := runs[len(runs)-1]
		var problem facts
		if !described[problemKey(r)] {
			problem = problemFacts(r)
		}
		s := runSection(r, problem, true)
		s.Title = join(", ", f.Title(), r.Data.Name, r.Precision, stepText(r))
		s.Charts, s.Grid, s.Notes = append(errorCharts(r), timeChart(runs)), grid{}, nil
		for _, b := range r.Bounds {
			claim := join(" ", when(b.Claim != "", "It claims that "+b.Claim+":"), b.Formula, when(b.Source != "", "("+b.Source+")"))
			(*facts)(&s.Notes).add(b.Name, append(verdictTexts(b), claim)...)
		}
		sections = append(sections, s)
	}
	return sections
}
