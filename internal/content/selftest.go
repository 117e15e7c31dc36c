package content

import (
	"fmt"
	"slices"

	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/harness/selftest"
	"github.com/simdsgd/simdsgd/internal/document"
	"github.com/simdsgd/simdsgd/internal/lists"
)

// Selftest returns the outcome of each check on each instruction set.
func Selftest(m bench.Machine, outcomes []selftest.Outcome) document.Section {
	kernel := func(o selftest.Outcome) string { return o.Kernel }
	kernels := lists.Distinct(outcomes, kernel)
	g := document.Grid{Head: [][]string{append([]string{"check"}, kernels...)}, Labels: 1}
	var notes document.Facts
	for _, same := range lists.GroupBy(outcomes, func(o selftest.Outcome) string { return o.Check }) {
		cells := cellsUnder(kernels, same, kernel, func(selftest.Outcome) string { return "ok" })
		for _, o := range same {
			if !o.Passed {
				cells[slices.Index(kernels, o.Kernel)] = "FAILED"
				notes.Add("failed", join(": ", join(", ", o.Check, o.Kernel, o.Precision, o.Layout), o.Detail))
			}
		}
		g.Add(append([]string{same[0].Check}, cells...)...)
	}
	notes.Add("result", fmt.Sprintf("%d of %d checks passed, over both precisions and both layouts", len(outcomes)-len(notes), len(outcomes)))
	return document.Section{Title: machineLine(m), Grid: g, Notes: notes}
}
