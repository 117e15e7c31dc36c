package report

import (
	"fmt"
	"slices"

	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/harness/selftest"
	"github.com/simdsgd/simdsgd/internal/lists"
)

func selftestSection(m bench.Machine, outcomes []selftest.Outcome) section {
	g := grid{Head: [][]string{{"check"}}, Labels: 1}
	for _, same := range lists.GroupBy(outcomes, func(o selftest.Outcome) string { return o.Kernel }) {
		g.Head[0] = append(g.Head[0], same[0].Kernel)
	}
	var notes facts
	for _, check := range lists.GroupBy(outcomes, func(o selftest.Outcome) string { return o.Check }) {
		row := slices.Repeat([]string{none}, len(g.Head[0]))
		row[0] = check[0].Check
		for _, o := range check {
			cell := &row[slices.Index(g.Head[0], o.Kernel)]
			if !o.Passed {
				*cell = "FAILED"
				notes.add("failed", join(": ", join(", ", o.Check, o.Kernel, o.Precision, o.Layout), o.Detail))
			} else if *cell == none {
				*cell = "ok"
			}
		}
		g.add(row...)
	}
	notes.add("result", fmt.Sprintf("%d of %d checks passed, over both precisions and both layouts", len(outcomes)-len(notes), len(outcomes)))
	return section{Title: machineLine(m), Grid: g, Notes: notes}
}
