package dataset

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// layout is what the first lines of a table show of all of it.
type layout struct {
	dialect
	names []string // one for each column; all empty without a header
	body  []record // the first rows of data
}

// record is a row of the sample.
type record struct {
	line, offset int
	cells        [][]byte
	kinds        []kind
	comment      bool
}

// kind is what a cell holds.
type kind int

const (
	emptyKind kind = iota
	missingKind
	numberKind
	wordKind
	kinds
)

func kindOf(cell []byte) kind {
	_, isTruth := truth(cell)
	switch {
	case len(cell) == 0:
		return emptyKind
	case isMissing(cell):
		return missingKind
	}
	if point, comma := readings(cell); point || comma || isTruth {
		return numberKind
	}
	return wordKind
}

func (r record) cell(column int) []byte {
	if column < len(r.cells) {
		return r.cells[column]
	}
	return nil
}

// count counts the cells of each kind in the columns that are set in among, or in all if it is nil.
func (r record) count(among []bool) (n [kinds]int) {
	for column, k := range r.kinds {
		if among == nil || column < len(among) && among[column] {
			n[k]++
		}
	}
	return n
}

func (r record) filled() int { return len(r.cells) - r.count(nil)[emptyKind] }

// records returns the first rows of a sample that are not empty: up to most, or about that many bytes.
func (d dialect) records(sample []byte, most, mostBytes int) (records []record, err error) {
	for i, line := 0, 1; i < len(sample) && len(records) < most && (i < mostBytes || len(records) < 8); {
		r, next := record{line: line, offset: i, comment: d.isComment(sample, i)}, 0
		if r.comment {
			next = lineEnd(sample, i) + 1
			r.cells, _, _ = d.rowAt(sample[:next], i+1) // a comment need not split
		} else if r.cells, next, err = d.rowAt(sample, i); err != nil {
			return records, atLine(line, err)
		}
		for _, cell := range r.cells {
			r.kinds = append(r.kinds, kindOf(cell))
		}
		// Of a run of comments, only the last can be the header.
		if n := len(records); r.comment && n > 0 && records[n-1].comment {
			records = records[:n-1]
		}
		if r.filled() > 0 {
			records = append(records, r)
		}
		i, line = next, line+bytes.Count(sample[i:next], []byte("\n"))
	}
	return records, nil
}

// findSeparator returns the separator that leaves the greatest share of the text in numbers.
// Of two that do equally well, as in 1,5;2,5, it takes the one that is less often part of a cell.
func findSeparator(sample []byte) byte {
	best, bestShare := byte(','), 0.0
	for _, separator := range []byte("\t;|, ") {
		if bytes.IndexByte(sample, separator) < 0 {
			continue
		}
		records, _ := dialect{separator: separator}.records(sample, 100, 16<<10) // the rows before a fault will do
		var inNumbers, all int
		cutsText := false
		for _, r := range slices.DeleteFunc(records[len(records)/2:], func(r record) bool { return r.comment }) {
			for column, cell := range r.cells {
				if all += len(cell) + 1; r.kinds[column] == numberKind && len(r.cells) > 1 {
					inNumbers += len(cell) + 1
				}
				cutsText = cutsText || r.kinds[column] == wordKind && (best == '\t' || bytes.IndexByte(cell, best) >= 0)
			}
		}
		// Beside another separator, spaces may be padding or part of a text.
		if separator == ' ' && bestShare > 0 && cutsText {
			break
		}
		if share := float64(inNumbers) / float64(all); share > bestShare {
			best, bestShare = separator, share
		}
	}
	return best
}

// findLayout finds the dialect, the header and the start of the data.
func findLayout(j *job, sample []byte) (*layout, error) {
	l := &layout{dialect: dialect{findSeparator(sample), j.Decimal}}
	all, err := l.records(sample, 1000, 1<<20)
	records := slices.DeleteFunc(slices.Clone(all), func(r record) bool { return r.comment })
	// After some rows, a fault is for the parser to name, unless it is only that the sample ends there.
	if err != nil && len(records) < 2 {
		return nil, err
	}
	if len(records) == 0 {
		return nil, errNoRows
	}
	s := newShape(records[len(records)/2:])
	if !slices.Contains(s.numeric, true) {
		if len(records) == 1 {
			return nil, errNoRows
		}
		r := records[1]
		return nil, atLine(r.line, fmt.Errorf("no column holds numbers (the first has %s), so this is neither LIBSVM nor a table of numbers", quote(r.cells[0])))
	}
	header, start, err := s.findHeader(j, records)
	if err != nil {
		return nil, err
	}
	if l.body = records[start:]; len(l.body) == 0 {
		return nil, errNoRows
	}
	for i, r := range records[:start] {
		if i != header && i < 5 {
			j.note("skipped line %d, above the data: %s", r.line, quote(bytes.TrimSpace(sample[r.offset:lineEnd(sample, r.offset)])))
		}
	}
	if start > 6 {
		j.note("skipped further lines: the data starts on line %d", l.body[0].line)
	}

	l.names = make([]string, s.width)
	if header >= 0 {
		l.setNames(records[header], s.width)
	} else if k := slices.IndexFunc(all, func(r record) bool { return r.line == l.body[0].line }) - 1; k >= 0 && j.Header != HeaderNo {
		// NumPy's savetxt writes the header as a comment.
		if r := all[k]; r.comment && r.count(nil)[wordKind] == s.width && len(r.cells) == s.width && (l.separator != ' ' || s.namesColumn(j, r)) {
			l.setNames(r, s.width)
		}
	}
	for len(l.names) > 1 && l.isSpacer(len(l.names)-1) {
		l.names = l.names[:len(l.names)-1]
	}
	return l, nil
}

func (l *layout) setNames(header record, width int) {
	l.names = nil
	// R's write.table has no heading for its row names.
	if len(header.cells) == width-1 && len(l.body[0].cell(width-1)) > 0 && l.startsWithRowNames() {
		l.names = []string{""}
	}
	for _, cell := range header.cells {
		l.names = append(l.names, strings.ReplaceAll(string(cell), `""`, `"`))
	}
}

// isSpacer reports whether a column has no name and no values.
func (l *layout) isSpacer(column int) bool {
	return l.names[column] == "" && !slices.ContainsFunc(l.body, func(r record) bool { return len(r.cell(column)) > 0 })
}

// startsWithRowNames reports whether the first column holds words or whole numbers, most of them distinct.
func (l *layout) startsWithRowNames() bool {
	seen := map[string]bool{}
	for _, r := range l.body {
		if _, err := strconv.ParseUint(string(r.cells[0]), 10, 64); err != nil && r.kinds[0] != wordKind {
			return false
		}
		seen[string(r.cells[0])] = true
	}
	return 2*len(seen) > len(l.body)
}

// hasIndexColumn reports whether the first column is the row names that pandas and R write under an empty heading.
func (l *layout) hasIndexColumn() bool {
	hasHeader := slices.ContainsFunc(l.names, func(name string) bool { return name != "" })
	return hasHeader && (l.names[0] == "" || l.names[0] == "Unnamed: 0") && l.startsWithRowNames()
}

// findDecimal takes the decimal mark from the cells that can have only one, in the columns that are read.
func (l *layout) findDecimal(roles []role) {
	var points, commas int
	for _, r := range l.body {
		for column, cell := range r.cells[:min(len(r.cells), len(roles))] {
			if roles[column] != dropped && r.kinds[column] == numberKind && points+commas < 1000 && bytes.ContainsAny(cell, ".,") {
				if point, comma := readings(cell); point && !comma {
					points++
				} else if comma && !point {
					commas++
				}
			}
		}
	}
	if commas > points {
		l.decimal = cmp.Or(l.decimal, DecimalComma)
	} else if points > 0 {
		l.decimal = cmp.Or(l.decimal, DecimalPoint)
	}
}

var (
	labelsToken = regexp.MustCompile(`^([^,;]*|[-+\d.,]*)$`)
	pairToken   = regexp.MustCompile(`^[-+.\w]*:[^:;]*$`)
)

// isLIBSVM reports whether no more lines of a sample look like a table than like LIBSVM.
func isLIBSVM(sample []byte) bool {
	votes, lead := 0, 0
	for line := range bytes.Lines(sample) {
		line, _, _ = bytes.Cut(line[:min(len(line), 200)], []byte("#"))
		tokens := bytes.Fields(line)
		if len(tokens) == 0 || len(tokens) == 1 && !bytes.ContainsAny(line, ",;|") {
			continue // at most a label
		}
		pairs := 0
		for _, token := range tokens[1:] {
			if pairToken.Match(token) && bytes.Count(token, []byte(",")) < 2 {
				pairs++
			}
		}
		// The last token may be cut short, or be the fault that the parser is to name.
		if isPairs := 2*pairs > len(tokens)-1 || len(tokens) == 3 && pairs == 1 && pairToken.Match(tokens[1]); isPairs && labelsToken.Match(tokens[0]) {
			lead++
		} else {
			lead--
		}
		if votes++; votes == 100 {
			break
		}
	}
	if first := bytes.Fields(sample[:min(len(sample), 200)]); votes == 0 && len(first) > 0 {
		return kindOf(first[0]) != wordKind || bytes.ContainsAny(first[0], "#:") // else a single column under its name
	}
	return lead >= 0
}

var errNoRows = errors.New("there are no rows of data")
