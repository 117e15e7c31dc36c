// Package document lays out sections of sentences, tables and charts, as text for a
// terminal or as one HTML page. Whatever came from a user's file stays text in both.
package document

import (
	"slices"

	"github.com/simdsgd/simdsgd/internal/chart"
)

// Section is a part of a document, with its contents in the order in which they are shown.
type Section struct {
	Title  string
	Lead   string // the answer, in a sentence or two
	Facts  Facts
	Bars   []BarChart    // on the page only
	Charts []chart.Chart // on the page only
	Grid   Grid
	Notes  Facts
}

// Fact is a labelled sentence. One with no label continues the one before.
type Fact struct{ Label, Text string }

// Facts is a list of them.
type Facts []Fact

// Add appends the texts that are not empty, under one label.
func (f *Facts) Add(label string, texts ...string) {
	for _, text := range texts {
		if text != "" {
			*f = append(*f, Fact{label, text})
			label = ""
		}
	}
}

// None stands for a figure that does not exist.
const None = "-"

// Grid is a table. Its first Labels columns name the row; the rest are figures.
type Grid struct {
	Head   [][]string
	Rows   [][]string
	Labels int
}

// Add appends a row.
func (g *Grid) Add(cells ...string) { g.Rows = append(g.Rows, cells) }

// AddColumn appends a column to a grid that has two lines of headings, and a row for each cell.
func (g *Grid) AddColumn(above, below string, cells []string) {
	if g.Head == nil {
		g.Head, g.Rows = make([][]string, 2), make([][]string, len(cells))
	}
	g.Head[0], g.Head[1] = append(g.Head[0], above), append(g.Head[1], below)
	for i, cell := range cells {
		g.Rows[i] = append(g.Rows[i], cell)
	}
}

// DropEmptyColumns removes the columns of figures in which no row has one.
func (g *Grid) DropEmptyColumns() {
	for j := len(g.Head[0]) - 1; j >= g.Labels; j-- {
		if slices.ContainsFunc(g.Rows, func(row []string) bool { return row[j] != "" && row[j] != None }) {
			continue
		}
		for _, rows := range [][][]string{g.Head, g.Rows} {
			for i := range rows {
				rows[i] = slices.Delete(rows[i], j, j+1)
			}
		}
	}
}
