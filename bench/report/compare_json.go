package report

import (
	"io"

	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/internal/content"
)

type changeJSON struct {
	Ratio   harness.Number  `json:"ratio"`
	Low     *harness.Number `json:"low,omitempty"`
	High    *harness.Number `json:"high,omitempty"`
	P       harness.Number  `json:"p"`
	Finding string          `json:"finding"`
}

func newChangeJSON(c bench.Change) changeJSON {
	j := changeJSON{Ratio: harness.Number(c.Ratio.Median), P: harness.Number(c.P), Finding: c.Finding()}
	if c.Testable {
		j.Low, j.High = new(harness.Number(c.Ratio.Low)), new(harness.Number(c.Ratio.High))
	}
	return j
}

type speedupJSON struct {
	changeJSON
	Workloads int            `json:"workloads"`
	Cause     string         `json:"cause,omitempty"`
	Factors   []bench.Factor `json:"factors,omitempty"`
}

func newSpeedupJSON(s *bench.Speedup) (ratio *harness.Number, detail *speedupJSON) {
	if s == nil {
		return nil, nil
	}
	detail = &speedupJSON{newChangeJSON(s.Change), s.Workloads, content.Cause(*s), s.Factors}
	return &detail.Ratio, detail
}

type summaryJSON struct {
	File           string          `json:"file"`
	Name           string          `json:"name,omitempty"`
	OneCore        *harness.Number `json:"one_core"`
	AllCores       *harness.Number `json:"all_cores"`
	OneCoreDetail  *speedupJSON    `json:"one_core_detail,omitempty"`
	AllCoresDetail *speedupJSON    `json:"all_cores_detail,omitempty"`
}

type rowJSON struct {
	File       string `json:"file"`
	Workload   string `json:"workload"`
	BaseKernel string `json:"base_kernel"`
	Kernel     string `json:"kernel"`
	Selected   bool   `json:"selected"`
	changeJSON
	AllCores    *changeJSON `json:"all_cores,omitempty"`
	Convergence string      `json:"convergence,omitempty"`
}

// CompareJSON writes comparisons against one base for other programs: a summary for each later file, and a row for each pair.
func CompareJSON(w io.Writer, comparisons []bench.Comparison) error {
	summary, rows := []summaryJSON{}, []rowJSON{}
	for _, c := range comparisons {
		s := summaryJSON{File: c.Other.Name, Name: c.Other.Machine.Name}
		s.OneCore, s.OneCoreDetail = newSpeedupJSON(c.OneCore())
		s.AllCores, s.AllCoresDetail = newSpeedupJSON(c.AllCores())
		summary = append(summary, s)
		for _, p := range c.Pairs {
			row := rowJSON{c.Other.Name, p.Other.String(), p.Base.Kernel, p.Other.Kernel, p.Selected, newChangeJSON(p.Change), nil, p.Convergence.Summary}
			if all, ok := p.AllCores(); ok {
				row.AllCores = new(newChangeJSON(all))
			}
			rows = append(rows, row)
		}
	}
	return writeJSON(w, struct {
		Base    string        `json:"base"`
		Summary []summaryJSON `json:"summary"`
		Rows    []rowJSON     `json:"rows"`
	}{comparisons[0].Base.Name, summary, rows})
}
