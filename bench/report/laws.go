package report

import (
	"fmt"

	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/internal/timing"
)

// lawSections gives the power laws that the sweeps among the runs follow.
func lawSections(runs []harness.Result) (sections []section) {
	for _, law := range harness.FitLaws(runs) {
		first := runs[law.Points[0].Run]
		var f facts
		f.add("theory", fmt.Sprintf("slope %v on log axes: %s", law.Theory, law.Claim))
		f.add("measured", when(law.Slope.Known(), "slope "+digits(law.Slope, 3)+
			when(law.Low.Known() && first.Replicas >= timing.MinSamples, ", 95% interval "+digits(law.Low, 3)+" to "+digits(law.High, 3))), when(!law.Slope.Known(), "too few runs to fit a slope"))
		f.add("note", law.Note)
		g := grid{Head: [][]string{{law.X, law.Y}}}
		for _, p := range law.Points {
			g.add(number(p.X), number(p.Y), when(!p.Fitted, "left out"))
		}
		title := fmt.Sprintf("%s: %s against %s", first.Data.Name, law.Y, law.X)
		sections = append(sections, section{Title: title, Facts: f, Charts: []chart{lawChart(law)}, Grid: g})
	}
	return sections
}
