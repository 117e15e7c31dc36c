// Package table reads CSV and its relatives.
//
// The first rows settle the separator, the header and the decimal mark. A guess is taken
// only where the signs agree. Otherwise the table is refused, with the option that settles it.
package table

import (
	"bytes"
	"cmp"
	"fmt"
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
	p := newProfile(records[len(records)/2:], options)
	if !slices.Contains(p.numeric, true) {
		if len(records) < 2 {
			return nil, message.ErrNoRows
		}
		return nil, fmt.Errorf("line %d: no column holds numbers (the first has %s), so this is neither LIBSVM nor a table of numbers", records[1].line, message.Quote(records[1].cells[0].text))
	}
	header, start, err := p.findHeader(records, options.Header)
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

	l.names = make([]string, p.width)
	if header >= 0 {
		err = l.setNames(records[header], options.Drop)
	} else if options.Header != parsed.HeaderNo {
		err = l.setNamesFromComment(all, p)
	}
	for len(l.names) > 1 && l.isSpacer(len(l.names)-1) {
		l.names = l.names[:len(l.names)-1]
	}
	return l, err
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
