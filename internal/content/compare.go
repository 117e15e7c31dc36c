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

// detailSections gives every timing of each comparison, their means, and what was not matched.
func detailSections(comparisons []bench.Comparison) (sections []document.Section) {
	for _, c := range comparisons {
		for _, pairs := range lists.GroupBy(c.Pairs, func(p bench.Pair) bool { return p.Base.Run != nil }) {
			sections = append(sections, pairSection(c, pairs))
		}
		sections = append(sections, meansSection(c), unmatchedSection(c))
	}
	return sections
}

func against(c bench.Comparison) string { return c.Other.Title() + " against " + c.Base.Title() }

func meansSection(c bench.Comparison) document.Section {
	g := document.Grid{Head: [][]string{{"", "rows", "ratio", "faster", "slower"}}, Labels: 1}
	for _, m := range c.Means() {
		g.Add(m.Of, fmt.Sprint(m.Pairs), ratio(m.Ratio), fmt.Sprint(m.Faster), fmt.Sprint(m.Slower))
	}
	return document.Section{Title: when(len(c.Pairs) > 0, against(c)+": geometric means of all timings on one core"), Grid: g}
}

// unmatchedSection gives each reason for which a file's measurements were left over, once.
func unmatchedSection(c bench.Comparison) document.Section {
	s := document.Section{Title: when(len(c.Unmatched) > 0, against(c)+": not matched")}
	for _, same := range lists.GroupBy(c.Unmatched, func(u bench.Unmatched) [2]string { return [2]string{u.File, u.Reason} }) {
		u := same[0]
		s.Facts.Add(u.File, u.Name()+when(len(same) > 1, fmt.Sprintf(" and %d more", len(same)-1))+": "+u.Reason)
	}
	return s
}

// pairSection takes pairs that are all runs or all kernels.
func pairSection(c bench.Comparison, pairs []bench.Pair) document.Section {
	what, runs := "kernels, calls per second", pairs[0].Base.Run != nil
	if runs {
		what = "SGD, steps per second"
	}
	common := commonToPairs(pairs)
	g := document.Grid{Head: [][]string{{"", "kernel", c.Base.Title(), c.Other.Title(), "ratio", "interval", "p", "", when(runs, "convergence")}}, Labels: 2}
	for _, p := range pairs {
		g.Add(shortName(p.Base.Workload, common), p.Kernels(), rate(p.Base.Rate()), rate(p.Other.Rate()), ratio(p.Ratio.Median),
			cmp.Or(interval(p.Change), none), fmt.Sprintf("%.3f", p.P), p.Finding(), p.Convergence.Summary)
	}
	var f document.Facts
	f.Add("all rows", strings.Join(lists.Map(common, settingText), " "))
	return document.Section{Title: against(c) + ": " + what, Facts: f, Grid: g}
}

func commonToPairs(pairs []bench.Pair) []bench.Setting {
	return commonSettings(lists.Map(pairs, func(p bench.Pair) bench.Workload { return p.Base.Workload }))
}

// commonSettings returns those that all the workloads have, their subjects aside.
func commonSettings(workloads []bench.Workload) []bench.Setting {
	return slices.DeleteFunc(slices.Clone(workloads[0].Settings[1:]), func(s bench.Setting) bool {
		return slices.ContainsFunc(workloads, func(w bench.Workload) bool { return !slices.Contains(w.Settings, s) })
	})
}

// shortName names a workload by what sets it apart.
func shortName(w bench.Workload, common []bench.Setting) string {
	name := []string{when(w.Op != "SGD", w.Op), settingText(w.Settings[0])}
	for _, s := range w.Settings[1:] {
		name = append(name, when(!slices.Contains(common, s), settingText(s)))
	}
	return join(" ", name...)
}

func settingText(s bench.Setting) string {
	return when(s.Key != "precision" && s.Key != "data", s.Key+"=") + s.Value
}

func interval(c bench.Change) string {
	return when(c.Testable, fmt.Sprintf("%.2f to %.2f", c.Ratio.Low, c.Ratio.High))
}
