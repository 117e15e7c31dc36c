package table

import (
	"bytes"
	"slices"

	"github.com/simdsgd/simdsgd/harness/dataset/internal/message"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/number"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/parsed"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/text"
)

// record is a row among the first of a table.
type record struct {
	line, offset int
	text         []byte // with its line break
	cells        []cell
	comment      bool
}

// String returns the start of the row, quoted.
func (r record) String() string { return message.Quote(bytes.TrimSpace(r.text)) }

type cell struct {
	text  []byte
	kind  kind
	value float64 // of a number, by the decimal point if it can have one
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

func newCell(written []byte) cell {
	if len(written) == 0 {
		return cell{}
	}
	if text.IsMissing(written) {
		return cell{written, missingKind, 0}
	}
	if value, ok := truth(written); ok {
		return cell{written, numberKind, value}
	}
	for _, decimal := range []string{parsed.DecimalPoint, parsed.DecimalComma} {
		if value, err := readAs(written, decimal, 64); !number.IsNotNumber(err) {
			return cell{written, numberKind, value}
		}
	}
	return cell{written, wordKind, 0}
}

// at returns a cell, which is empty beyond the end of the row.
func (r record) at(column int) cell {
	if column < len(r.cells) {
		return r.cells[column]
	}
	return cell{}
}

// within returns the cells in so many columns.
func (r record) within(columns int) []cell { return r.cells[:min(len(r.cells), columns)] }

// count counts the cells of each kind in the columns that are set in among, or in all if it is nil.
func (r record) count(among []bool) (n [kinds]int) {
	for column, c := range r.cells {
		if among == nil || column < len(among) && among[column] {
			n[c.kind]++
		}
	}
	return n
}

func (r record) filled() int { return len(r.cells) - r.count(nil)[emptyKind] }

// records returns the first rows of a sample that are not empty: up to most, or about that many bytes.
func (d dialect) records(sample []byte, most, mostBytes int) (records []record, err error) {
	for i, line := 0, 1; i < len(sample) && len(records) < most && (i < mostBytes || len(records) < 8); {
		r := record{line: line, offset: i, comment: d.isComment(sample, i)}
		var cells [][]byte
		var next int
		if r.comment {
			next = text.LineEnd(sample, i) + 1
			cells, _, _ = d.rowAt(sample[:next], i+1) // a comment need not split
		} else {
			cells, next, err = d.rowAt(sample, i)
		}
		if err != nil {
			return records, message.AtLine(line, err)
		}
		r.text = sample[i:next]
		for _, written := range cells {
			r.cells = append(r.cells, newCell(written))
		}
		// Of a run of comments, only the last can be the header.
		if n := len(records); r.comment && n > 0 && records[n-1].comment {
			records = records[:n-1]
		}
		if r.filled() > 0 {
			records = append(records, r)
		}
		i, line = next, line+bytes.Count(r.text, []byte("\n"))
	}
	return records, nil
}

func withoutComments(records []record) []record {
	return slices.DeleteFunc(slices.Clone(records), func(r record) bool { return r.comment })
}

// every reports whether all records pass a test.
func every(records []record, test func(record) bool) bool {
	return !slices.ContainsFunc(records, func(r record) bool { return !test(r) })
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
		for _, r := range withoutComments(records[len(records)/2:]) {
			for _, c := range r.cells {
				all += len(c.text) + 1
				if c.kind == numberKind && len(r.cells) > 1 {
					inNumbers += len(c.text) + 1
				}
				cutsText = cutsText || c.kind == wordKind && (best == '\t' || bytes.IndexByte(c.text, best) >= 0)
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
