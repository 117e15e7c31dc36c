package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/simdsgd/simdsgd/bench"
)

func filesOf(comparisons []bench.Comparison) []bench.Named {
	files := []bench.Named{comparisons[0].Base}
	for _, c := range comparisons {
		files = append(files, c.Other)
	}
	return files
}

func filesSection(files []bench.Named) section {
	var f facts
	for _, file := range files {
		m := file.Machine
		texts := []string{join(", ", machineLine(m), m.Go, when(m.Commit != "", "commit "+m.Commit))}
		for _, c := range cautions(file.File) {
			texts = append(texts, join(": ", c.Label, c.Text))
		}
		f.add(file.Name, texts...)
	}
	return section{Title: "Files", Facts: f}
}

func comparisonSections(c bench.Comparison) []section {
	against := c.Other.Name + " against " + c.Base.Name
	var sections []section
	for _, pairs := range groupBy(c.Pairs, func(p bench.Pair) bool { return p.Base.Run != nil }) {
		sections = append(sections, pairSection(c, pairs))
	}
	means := grid{Head: [][]string{{"", "rows", "ratio", "faster", "slower"}}, Labels: 1}
	for _, m := range c.Means() {
		means.add(m.Of, fmt.Sprint(m.Pairs), ratio(m.Ratio), fmt.Sprint(m.Faster), fmt.Sprint(m.Slower))
	}
	var summary, unmatched facts
	summary.add("", when(len(c.Pairs) == 0, "nothing could be matched"))
	for _, same := range groupBy(c.Unmatched, func(u bench.Unmatched) [2]string { return [2]string{u.File, u.Reason} }) {
		u := same[0]
		unmatched.add(u.File, u.Name()+when(len(same) > 1, fmt.Sprintf(" and %d more", len(same)-1))+": "+u.Reason)
	}
	return append(sections,
		section{Title: against + ": geometric means", Facts: summary, Grid: means},
		section{Title: when(len(unmatched) > 0, against+": not matched"), Facts: unmatched})
}

// pairSection takes pairs that are all runs or all kernels.
func pairSection(c bench.Comparison, pairs []bench.Pair) section {
	what, runs := "kernels, calls per second", pairs[0].Base.Run != nil
	if runs {
		what = "SGD, steps per second"
	}
	var workloads []bench.Workload
	for _, p := range pairs {
		workloads = append(workloads, p.Base.Workload)
	}
	common := commonSettings(workloads)
	g := grid{Head: [][]string{{"", "kernel", c.Base.Name, c.Other.Name, "ratio", "interval", "p", "", when(runs, "convergence")}}, Labels: 2}
	for _, p := range pairs {
		g.add(shortName(p.Base.Workload, common), p.Kernels(), rate(p.Base.Rate()), rate(p.Other.Rate()), ratio(p.Ratio.Median),
			cmp.Or(when(p.Testable, fmt.Sprintf("%.2f to %.2f", p.Ratio.Low, p.Ratio.High)), none), fmt.Sprintf("%.3f", p.P), change(p), p.Convergence.Summary)
	}
	var texts []string
	for _, s := range common {
		texts = append(texts, settingText(s))
	}
	var f facts
	f.add("all rows", strings.Join(texts, " "))
	return section{Title: c.Other.Name + " against " + c.Base.Name + ": " + what, Facts: f, Grid: g}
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

func change(p bench.Pair) string {
	return cmp.Or(when(!p.Testable, "?"), when(!p.Significant, "~"), when(p.Ratio.Median > 1, "faster"), "slower")
}

func comparisonGlossary() section {
	return section{Title: "How to read the comparison", Facts: []fact{
		{"ratio", "the speed in the later file over the speed in the first; above 1 is faster"},
		{"interval", "the range of ratios that the 95% intervals of the two medians allow"},
		{"faster, slower", "p < 0.05 (Mann-Whitney U test), and the whole interval is over " + percent(bench.Resolution) + " from 1"},
		{"~", "no significant difference"},
		{"?", "too few timings to tell: a run needs 6 replicas"},
	}}
}
