package table

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/simdsgd/simdsgd/harness/dataset/internal/grid"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/message"
)

// setNames takes the names from a header. That of R's write.table has none for its row names.
func (l *layout) setNames(header record, drop []string) error {
	l.names = nil
	for _, c := range header.cells {
		l.names = append(l.names, strings.ReplaceAll(string(c.text), `""`, `"`))
	}
	n, first, last := len(l.names), l.body[0], l.body[len(l.body)-1]
	if len(first.cells) != n+1 || len(last.cells) != n+1 || first.cells[n].kind == emptyKind {
		return nil
	}
	l.names = slices.Insert(l.names, 0, "")
	if l.startsWithRowNames() || slices.Contains(drop, "1") {
		return nil
	}
	return fmt.Errorf("line %d: the header is a name short, with %d for %s; add the name, or leave out row names in the first column with Options.Drop=1", header.line, n, message.Count(n+1, "column"))
}

// setNamesFromComment takes the names from a comment just above the data, where NumPy's savetxt writes them.
func (l *layout) setNamesFromComment(all []record, p profile) error {
	first := slices.IndexFunc(all, func(r record) bool { return r.line == l.body[0].line })
	if first == 0 || !all[first-1].comment {
		return nil
	}
	r := all[first-1]
	mayBeProse := l.separator == ' ' && !slices.ContainsFunc(r.cells, p.isKnownName)
	if len(r.cells) != p.width || r.count(nil)[wordKind] != p.width || mayBeProse {
		return nil
	}
	return l.setNames(r, nil)
}

// startsWithRowNames reports whether the first cells all differ, and are quoted, text, or count the rows.
func (l *layout) startsWithRowNames() bool {
	seen, from := map[string]bool{}, l.body[0].cells[0].value
	for i, r := range l.body {
		c := r.cells[0]
		isQuoted := r.text[l.skipPadding(r.text, 0)] == '"' && bytes.Count(r.text, []byte(`"`)) < 2*len(r.cells)
		counts := len(l.body) > 1 && (from == 0 || from == 1) && c.value == from+float64(i)
		if seen[string(c.text)] || !isQuoted && c.kind != wordKind && !counts {
			return false
		}
		seen[string(c.text)] = true
	}
	return true
}

// isSpacer reports whether a column has no name and no values.
func (l *layout) isSpacer(column int) bool {
	return l.names[column] == "" && every(l.body, func(r record) bool { return r.at(column).kind == emptyKind })
}

// indexName matches what pandas and R put above their row names, also after reading them back as a column.
var indexName = regexp.MustCompile(`^(|Unnamed: \d+(\.\d+)?|\.\.\.1)$`)

// leaveOutUnnamed leaves out the empty columns, and the row names that stand before the first named column.
func (l *layout) leaveOutUnnamed(g *grid.Grid, askedLabel string, log *message.Log) {
	firstNamed := slices.IndexFunc(l.names, func(name string) bool { return !indexName.MatchString(name) })
	if firstNamed == len(l.names)-1 { // only the label is named, so the others are features
		firstNamed = 0
	}
	label, _ := g.Find("Options.Label", askedLabel)
	var rowNames []int
	for _, column := range g.With(grid.Feature) {
		if l.isSpacer(column) {
			g.Roles[column] = grid.Spacer
		} else if column < firstNamed && !slices.Contains(label, column) {
			g.Roles[column], rowNames = grid.Dropped, append(rowNames, column)
		}
	}
	if rowNames != nil {
		log.Note("left out %s: row names, with no name of their own", g.Describe(rowNames...))
	}
	if spacers := g.With(grid.Spacer); spacers != nil {
		log.Note("left out %s: no name and no values", g.Describe(spacers...))
	}
}
