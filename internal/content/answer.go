package content

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/internal/document"
	"github.com/simdsgd/simdsgd/internal/lists"
)

// What a short comparison shows at most, which keeps that of two files within 60 lines.
const (
	mostWorkloads = 18
	mostCautions  = 2 // of one file
	mostUnmatched = 2
)

// answerSections opens a comparison: which machine is faster at SGD and why,
// and then a line for each workload of two files, or for each of more files.
func answerSections(comparisons []bench.Comparison, full bool) []document.Section {
	warned := slices.ContainsFunc(filesOf(comparisons), func(f bench.Named) bool { return len(cautions(f.File)) > 0 })
	caution := when(warned, " Mind the warnings under Files.")
	if len(comparisons) > 1 {
		ranks := fileRanking(comparisons)
		ranks.Lead += caution
		return []document.Section{ranks, filesSection(comparisons, full)}
	}
	c := comparisons[0]
	answer := document.Section{Lead: headline(c) + caution}
	answer.Facts.Add("one core", factorsText(c.OneCore()))
	answer.Facts.Add(severalCores(c), factorsText(c.AllCores()))
	return []document.Section{answer, workloadSection(c, full), filesSection(comparisons, full)}
}

// severalCores names what [bench.Comparison.AllCores] covers.
func severalCores(c bench.Comparison) string {
	return cmp.Or(when(c.Base.Method != nil, "all cores"), "several threads")
}

func headline(c bench.Comparison) string {
	one, all := c.OneCore(), c.AllCores()
	subject := func(s *bench.Speedup) string {
		return c.Other.Title() + " runs SGD " + ratio(s.Ratio.Median) + " as fast as " + c.Base.Title() + findingText(*s)
	}
	switch {
	case len(c.Pairs) == 0:
		return "In " + c.Base.Title() + " and " + c.Other.Title() + ", nothing could be matched."
	case one != nil && all != nil:
		return "On one core, " + subject(one) + " On " + severalCores(c) + " it runs " + ratio(all.Ratio.Median) + " as fast" + findingText(*all)
	case one != nil:
		return "On one core, " + subject(one) + when(c.Base.Method != nil, " All cores cannot be compared, since a file lacks those timings.")
	case all != nil:
		return "On " + severalCores(c) + ", " + subject(all)
	}
	means := c.Means()
	mean := means[len(means)-1]
	return fmt.Sprintf("%s is %s as fast as %s, in the geometric mean of %s. --full shows them.", c.Other.Title(), ratio(mean.Ratio), c.Base.Title(), count(mean.Pairs, "timing"))
}

// findingText ends a sentence on a speedup with its interval, what that shows, and the cause.
func findingText(s bench.Speedup) string {
	text := s.Finding()
	switch {
	case isUnsettled(s):
		text = fmt.Sprintf("unsettled, since the interval includes 1 though p = %.3f", s.P)
	case mayBeSmall(s):
		text = "significant, but it may be under " + percent(bench.Resolution)
	case noDifference[s.Finding()] != "":
		text = noDifference[s.Finding()]
	}
	return when(s.Testable, " ("+interval(s.Change)+")") + ": " + text + when(Cause(s) != "", ", mostly through "+Cause(s)) + "."
}

// noDifference spells out the findings that show none.
var noDifference = map[string]string{"?": "too few timings to tell", "~": "no significant difference", "under 5%": "significant, but under 5%"}

func mayBeSmall(s bench.Speedup) bool { return s.Finding() == "faster?" || s.Finding() == "slower?" }

func isUnsettled(s bench.Speedup) bool { return mayBeSmall(s) && s.Ratio.Low < 1 && s.Ratio.High > 1 }

// Cause names the cause of a difference that is large and sure enough to have one.
func Cause(s bench.Speedup) string {
	return when(!isUnsettled(s) && noDifference[s.Finding()] == "", s.Cause())
}

func factorsText(s *bench.Speedup) string {
	if s == nil {
		return ""
	}
	factors := lists.Map(s.Factors, func(f bench.Factor) string { return fmt.Sprintf("%s %.2f", f.Name, f.Ratio) })
	text := cmp.Or(when(len(factors) > 0, " = "+strings.Join(factors, " × ")), "; the files lack the timings to say why")
	return fmt.Sprintf("%.2f over %s", s.Ratio.Median, count(s.Workloads, "workload")) + text
}

// workloadSection has a line for each workload of SGD, on the instruction sets that the files select.
func workloadSection(c bench.Comparison, full bool) document.Section {
	pairs := lists.Filter(c.Pairs, func(p bench.Pair) bool { return p.Selected && p.Base.Run != nil })
	if len(pairs) == 0 {
		return document.Section{}
	}
	s := document.Section{Title: "SGD, steps per second"}
	common, sameKernels := commonToPairs(pairs), len(lists.Distinct(pairs, bench.Pair.Kernels)) == 1
	s.Title += when(sameKernels, ", with kernel "+pairs[0].Kernels())
	if !full && len(pairs) > mostWorkloads {
		s.Notes, pairs = document.Facts{{Text: fmt.Sprintf("--full shows %d more", len(pairs)-mostWorkloads)}}, pairs[:mostWorkloads]
	}
	s.Grid = document.Grid{Head: [][]string{{"", "kernel", c.Base.Title(), c.Other.Title(), "ratio", "", "all cores", "", "convergence"}}, Labels: 1}
	for _, p := range pairs {
		name := shortName(p.Base.Workload, common)
		if c.Base.Method != nil {
			name = shapeName(p.Base)
		}
		allRatio, allFinding := "", ""
		if all, ok := p.AllCores(); ok {
			allRatio, allFinding = ratio(all.Ratio.Median), all.Finding()
		}
		s.Grid.Add(name, when(!sameKernels, p.Kernels()), scaled(p.Base.Rate().Median), scaled(p.Other.Rate().Median), ratio(p.Ratio.Median), p.Finding(),
			allRatio, allFinding, p.Convergence.Summary)
	}
	s.Grid.DropEmptyColumns()
	return s
}

// fileRanking has a line for each file, the fastest first: on all cores if the base has those, and else on one.
func fileRanking(comparisons []bench.Comparison) document.Section {
	base := comparisons[0].Base
	speed := func(s *bench.Speedup) float64 {
		if s == nil {
			return 0
		}
		return s.Ratio.Median
	}
	type entry struct {
		bench.Comparison
		one, all *bench.Speedup
	}
	itself := bench.Compare(base, base)
	ranked := lists.Map(append([]bench.Comparison{itself}, comparisons...), func(c bench.Comparison) entry {
		return entry{c, c.OneCore(), c.AllCores()}
	})
	decisive, on := func(e entry) float64 { return speed(e.one) }, "one core"
	if slices.ContainsFunc(ranked[1:], func(e entry) bool { return e.all != nil }) {
		decisive, on = func(e entry) float64 { return speed(e.all) }, severalCores(itself)
	}
	slices.SortStableFunc(ranked, func(a, b entry) int {
		return cmp.Or(cmp.Compare(decisive(b), decisive(a)), cmp.Compare(speed(b.one), speed(a.one)))
	})
	g := document.Grid{Head: [][]string{{"", "", "one core", "interval", "", "through", severalCores(itself), "interval", "", "through", "workloads"}}, Labels: 2}
	for i, e := range ranked {
		row, workloads := []string{fmt.Sprint(i + 1), e.Other.Title()}, 0
		for _, s := range []*bench.Speedup{e.one, e.all} {
			cells := []string{none, "", "", ""}
			if s != nil {
				cells, workloads = []string{ratio(s.Ratio.Median), interval(s.Change), s.Finding(), Cause(*s)}, max(workloads, s.Workloads)
			}
			if e.Other == base {
				clear(cells[1:])
			}
			row = append(row, cells...)
		}
		g.Add(append(row, fmt.Sprint(workloads))...)
	}
	g.DropEmptyColumns()
	fastestOther := ranked[0]
	if fastestOther.Other == base {
		fastestOther = ranked[1]
	}
	return document.Section{Lead: when(decisive(fastestOther) > 0, fmt.Sprintf("Of %d files, %s ranks first on %s. ", len(ranked), ranked[0].Other.Title(), on)) + headline(fastestOther.Comparison), Grid: g}
}
