package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/internal/lists"
)

func filesOf(comparisons []bench.Comparison) []bench.Named {
	files := []bench.Named{comparisons[0].Base}
	for _, c := range comparisons {
		files = append(files, c.Other)
	}
	return files
}

func comparisonSections(c bench.Comparison) []section {
	title := against(c)
	var sections []section
	for _, pairs := range lists.GroupBy(c.Pairs, func(p bench.Pair) bool { return p.Base.Run != nil }) {
		sections = append(sections, pairSection(c, pairs))
	}
	means := grid{Head: [][]string{{"", "rows", "ratio", "faster", "slower"}}, Labels: 1}
	for _, m := range c.Means() {
		means.add(m.Of, fmt.Sprint(m.Pairs), ratio(m.Ratio), fmt.Sprint(m.Faster), fmt.Sprint(m.Slower))
	}
	unmatched := unmatchedFacts(c)
	return append(sections,
		section{Title: when(len(c.Pairs) > 0, title+": geometric means of all timings on one core"), Grid: means},
		section{Title: when(len(unmatched) > 0, title+": not matched"), Facts: unmatched})
}

func against(c bench.Comparison) string { return c.Other.Title() + " against " + c.Base.Title() }

// unmatchedFacts gives each reason for which a file's measurements were left over, once.
func unmatchedFacts(c bench.Comparison) (f facts) {
	for _, same := range lists.GroupBy(c.Unmatched, func(u bench.Unmatched) [2]string { return [2]string{u.File, u.Reason} }) {
		u := same[0]
		f.add(u.File, u.Name()+when(len(same) > 1, fmt.Sprintf(" and %d more", len(same)-1))+": "+u.Reason)
	}
	return f
}

// pairSection takes pairs that are all runs or all kernels.
func pairSection(c bench.Comparison, pairs []bench.Pair) section {
	what, runs := "kernels, calls per second", pairs[0].Base.Run != nil
	if runs {
		what = "SGD, steps per second"
	}
	common := commonToPairs(pairs)
	g := grid{Head: [][]string{{"", "kernel", c.Base.Title(), c.Other.Title(), "ratio", "interval", "p", "", when(runs, "convergence")}}, Labels: 2}
	for _, p := range pairs {
		g.add(shortName(p.Base.Workload, common), p.Kernels(), rate(p.Base.Rate()), rate(p.Other.Rate()), ratio(p.Ratio.Median),
			cmp.Or(interval(p.Change), none), fmt.Sprintf("%.3f", p.P), p.Finding, p.Convergence.Summary)
	}
	var texts []string
	for _, s := range common {
		texts = append(texts, settingText(s))
	}
	var f facts
	f.add("all rows", strings.Join(texts, " "))
	return section{Title: against(c) + ": " + what, Facts: f, Grid: g}
}

func commonToPairs(pairs []bench.Pair) []bench.Setting {
	var workloads []bench.Workload
	for _, p := range pairs {
		workloads = append(workloads, p.Base.Workload)
	}
	return commonSettings(workloads)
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

func ratio(r float64) string { return fmt.Sprintf("%.2f×", r) }

func interval(c bench.Change) string {
	return when(c.Testable, fmt.Sprintf("%.2f to %.2f", c.Ratio.Low, c.Ratio.High))
}

func comparisonGlossary() section {
	return section{Title: "How to read the comparison", Facts: []fact{
		{"ratio", "speed over the first file's; its interval is what two 95% intervals allow"},
		{"faster, slower", "p < 0.05 (Mann-Whitney U test), and the whole interval is over " + percent(bench.Resolution) + " from 1"},
		{"faster?, slower?", "p < 0.05, but the difference may be under " + percent(bench.Resolution)},
		{"under 5%", "p < 0.05, but two runs on one machine can differ as much"},
		{"~, ?", "no significant difference; fewer than 6 timings"},
		{"factors", "work per cycle and cores are timed in the cache; bandwidth is the rest"},
	}}
}
