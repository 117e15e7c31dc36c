package report

import (
	"slices"

	"github.com/simdsgd/simdsgd/internal/chart"
)

// section is a part of a report, with its contents in the order in which they are shown.
type section struct {
	Title  string
	Lead   string // the answer, in a sentence or two
	Facts  []fact
	Charts []chart.Chart // on the page only
	Bars   [][]bar       // on the page only
	Grid   grid
	Notes  []fact
}

// fact is a labelled sentence. One with no label continues the one before.
type fact struct{ Label, Text string }

// grid is a table. Its first Labels columns name the row; the rest are figures.
type grid struct {
	Head   [][]string
	Rows   [][]string
	Labels int
}

func (g *grid) add(cells ...string) { g.Rows = append(g.Rows, cells) }

// dropEmptyColumns removes the columns of figures in which no row has one.
func (g *grid) dropEmptyColumns() {
	for j := len(g.Head[0]) - 1; j >= g.Labels; j-- {
		if slices.ContainsFunc(g.Rows, func(row []string) bool { return row[j] != "" && row[j] != none }) {
			continue
		}
		for _, rows := range [][][]string{g.Head, g.Rows} {
			for i := range rows {
				rows[i] = slices.Delete(rows[i], j, j+1)
			}
		}
	}
}

// facts collects facts and leaves out the empty ones.
type facts []fact

func (f *facts) add(label string, texts ...string) {
	for _, text := range texts {
		if text != "" {
			*f = append(*f, fact{label, text})
			label = ""
		}
	}
}
