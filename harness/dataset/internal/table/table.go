// Package table reads CSV and its relatives.
//
// The first rows settle the separator, the header and the decimal mark. A guess is taken
// only where the signs agree. Otherwise the table is refused, with the option that settles it.
package table

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/simdsgd/simdsgd/harness/dataset/internal/grid"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/message"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/parsed"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/text"
)

// layout is what the first lines of a table show of all of it.
type layout struct {
	dialect
	names []string // one for each column; all empty without a header
	above []record // the header, titles and the like
	body  []record // the first rows of data
}

// Open returns the format of the lines, which start with sample.
func Open(lines *text.Reader, sample []byte, options parsed.Options, log *message.Log) (format parsed.Format, err error) {
	l, err := findLayout(sample, options, log)
	if err != nil {
		return format, err
	}
	// A first row that does not fit its header is the cause of whatever else would go wrong.
	if first := l.body[0]; !l.fits(first.text, len(l.names)) {
		return format, wrongLength(first.line, len(first.cells), len(l.names))
	}
	g, err := grid.New(l.names, options.Drop, log)
	if err != nil {
		return format, err
	}
	l.leaveOutUnnamed(g, options.Label, log)
	if err := cmp.Or(l.findDecimal(g.Roles, log), g.ChooseLabel(options.Label, l.countValues, log)); err != nil {
		return format, err
	}
	if len(l.above) > 0 {
		last := l.above[len(l.above)-1]
		lines.SkipTo(last.offset+len(last.text), last.line+bytes.Count(last.text, []byte("\n")))
	}
	lines.Quoted = true
	startsWithText := g.Roles[0] == grid.Dropped || l.body[0].cells[0].kind == wordKind
	return g.Format("line", lines.Next, func(row grid.Row, data []byte) error {
		return newParser(l.dialect, row, startsWithText).parse(data)
	}), nil
}

// findLayout finds the separator, the header and the start of the data.
func findLayout(sample []byte, options parsed.Options, log *message.Log) (*layout, error) {
	l := &layout{dialect: dialect{findSeparator(sample), options.Decimal}}
	all, err := l.records(sample, 1000, 1<<20)
	records := withoutComments(all)
	// After some rows, a fault is for the parser to name, unless it is only that the sample ends there.
	if err != nil && len(records) < 2 {
		return nil, err
	}
	s := newShape(records[len(records)/2:], options)
	if !slices.Contains(s.numeric, true) {
		if len(records) < 2 {
			return nil, message.ErrNoRows
		}
		return nil, fmt.Errorf("line %d: no column holds numbers (the first has %s), so this is neither LIBSVM nor a table of numbers", records[1].line, message.Quote(records[1].cells[0].text))
	}
	header, start, err := s.findHeader(records, options.Header)
	if err != nil {
		return nil, err
	}
	l.above, l.body = records[:start], records[start:]
	if len(l.body) == 0 {
		return nil, message.ErrNoRows
	}
	for i, r := range l.above {
		if i == header {
			log.Note("line %d names the columns", r.line)
		} else if i < 5 {
			log.Note("skipped line %d, above the data: %s", r.line, r)
		}
	}
	if start > 5 {
		log.Note("the data starts on line %d", l.body[0].line)
	}

	l.names = make([]string, s.width)
	if header >= 0 {
		err = l.setNames(records[header], options.Drop)
	} else if k := slices.IndexFunc(all, func(r record) bool { return r.line == l.body[0].line }) - 1; k >= 0 && options.Header != parsed.HeaderNo {
		// NumPy's savetxt writes the header as a comment.
		if r := all[k]; r.comment && r.count(nil)[wordKind] == s.width && len(r.cells) == s.width && (l.separator != ' ' || slices.ContainsFunc(r.cells, s.isKnownName)) {
			err = l.setNames(r, nil)
		}
	}
	for len(l.names) > 1 && l.isSpacer(len(l.names)-1) {
		l.names = l.names[:len(l.names)-1]
	}
	return l, err
}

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

// findDecimal takes the decimal mark from the cells that can have only one, in the columns that are read.
func (l *layout) findDecimal(roles []grid.Role, log *message.Log) error {
	var points, commas int
	for _, r := range l.body {
		for column, c := range r.cells[:min(len(r.cells), len(roles))] {
			if roles[column] != grid.Dropped && points+commas < 1000 && bytes.ContainsAny(c.text, ".,") {
				if point, comma := readings(c.text); point && !comma {
					points++
				} else if comma && !point {
					commas++
				}
			}
		}
	}
	switch {
	case l.decimal != "":
	case commas > points && l.commasMaySeparate():
		return fmt.Errorf("line %d: %s has two separators, or a decimal comma; use one separator, or Options.Decimal=comma", l.body[0].line, l.body[0])
	case commas > points:
		l.decimal = parsed.DecimalComma
	case points > 0:
		l.decimal = parsed.DecimalPoint
	case l.separator != ',':
		log.Note("the first rows do not show the decimal mark, so took the %s; Options.Decimal chooses", l.usualDecimal())
	}
	if l.decimal == parsed.DecimalComma {
		log.Note("read numbers with a decimal comma")
	}
	return nil
}

// commasMaySeparate reports whether every line has as many commas, as when one sets off the label.
// Spreadsheets write decimal commas beside tabs, so there only a single one in an end cell is in doubt.
func (l *layout) commasMaySeparate() bool {
	commas := func(data []byte) int { return bytes.Count(data, []byte(",")) }
	first := l.body[0]
	n, atEnds := commas(first.text), commas(first.cells[0].text)+commas(first.cells[len(first.cells)-1].text)
	return (l.separator == ' ' || l.separator != ';' && n == 1 && atEnds == 1) && !bytes.Contains(first.text, []byte(`"`)) &&
		every(slices.Concat(l.above, l.body), func(r record) bool { return commas(r.text) == n })
}

// countValues returns how many different values a column has in the first rows, or 3 for any more.
func (l *layout) countValues(column int) int {
	values := map[any]bool{}
	for _, r := range l.body {
		switch c := r.at(column); {
		case len(r.cells) < len(l.names) || len(values) == 3:
		case c.kind == numberKind:
			values[c.value] = true
		case c.kind == wordKind:
			values[strings.ToLower(string(c.text))] = true
		}
	}
	return len(values)
}
