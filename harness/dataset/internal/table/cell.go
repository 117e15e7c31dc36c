package table

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/simdsgd/simdsgd/harness/dataset/internal/grid"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/message"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/text"
)

// dialect is how a table writes its cells.
type dialect struct {
	separator byte   // a space stands for any run of blanks
	decimal   string // empty if the first rows do not show it
}

var errOpenQuote = errors.New("a quote is not closed")

// skipPadding returns the first position from i that is no padding of a cell.
func (d dialect) skipPadding(data []byte, i int) int {
	for text.Blank[data[i]] && (data[i] != d.separator || d.separator == ' ') {
		i++
	}
	return i
}

func (d dialect) endsCell(c byte) bool {
	return c == d.separator || c == '\n' || d.separator == ' ' && text.Blank[c]
}

// cellAt returns the cell at data[i] without its quotes and padding, and the position of the
// separator or line break after it. A quote within it stays doubled. data must end in a line break.
func (d dialect) cellAt(data []byte, i int) (cell []byte, end int, err error) {
	i = d.skipPadding(data, i)
	end = i
	for data[i] == '"' && data[end] == '"' { // a doubled quote closes and opens again
		length := bytes.IndexByte(data[end+1:], '"')
		if length < 0 {
			return nil, 0, errOpenQuote
		}
		end += length + 2
	}
	closed := end
	for !d.endsCell(data[end]) {
		end++
	}
	cell = data[i:end]
	if closed > i {
		if d.skipPadding(data, closed) >= end {
			cell = data[i+1 : closed-1]
		} else if bytes.IndexByte(cell, '\n') >= 0 { // it ran on to the opening quote of a later cell
			return nil, 0, errOpenQuote
		}
	}
	return bytes.TrimSpace(bytes.TrimRight(cell, "\x1a")), end, nil
}

// nextCell returns where the cell after the one that ends at data[end] starts,
// or, if the row has no more, where the next row does.
func (d dialect) nextCell(data []byte, end int) (i int, more bool) {
	if d.separator == ' ' {
		end = text.SkipBlanks(data, end)
		if data[end] != '\n' && data[end] != '#' {
			return end, true
		}
		end = text.LineEnd(data, end)
	}
	return end + 1, data[end] != '\n'
}

// rowAt returns the cells of the row at data[i], and where the next row starts.
func (d dialect) rowAt(data []byte, i int) (cells [][]byte, next int, err error) {
	for more := true; more; {
		var cell []byte
		cell, i, err = d.cellAt(data, i)
		if err != nil {
			return nil, 0, err
		}
		cells = append(cells, cell)
		if len(cells) > grid.MaxColumns+1 {
			return nil, 0, fmt.Errorf("a table cannot have more than %s beside its label", message.Count(grid.MaxColumns, "column"))
		}
		i, more = d.nextCell(data, i)
	}
	return cells, i, nil
}

// isComment reports whether the line at data[i] is a comment. One that could be
// a row, whose first cell is #N/A or #12, is not.
func (d dialect) isComment(data []byte, i int) bool {
	if data[i] != '#' {
		return false
	}
	line := data[i:text.LineEnd(data, i)]
	first, _, isRow := bytes.Cut(line, []byte{d.separator})
	if d.separator == ' ' {
		return !text.IsMissing(first)
	}
	return !isRow || bytes.HasPrefix(line, []byte("# "))
}

// fits reports whether the row that starts data has so many cells, and no more but empty ones.
func (d dialect) fits(data []byte, columns int) bool {
	cells, _, _ := d.rowAt(data, 0)
	return len(cells) >= columns && !slices.ContainsFunc(cells[columns:], func(cell []byte) bool { return len(cell) > 0 })
}

func wrongLength(line, cells, columns int) error {
	return fmt.Errorf("line %d: the row has %s, but the table has %s", line, message.Count(cells, "cell"), message.Count(columns, "column"))
}
