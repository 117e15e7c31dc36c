package table

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/simdsgd/simdsgd/harness/dataset/internal/grid"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/message"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/number"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/parsed"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/text"
)

// parser reads rows of cells.
type parser struct {
	grid.Row
	dialect
	// startsWithText is set if the first column is not read as numbers.
	startsWithText bool
	// The decimal mark within quotes, and outside them, where it cannot be the separator.
	quotedMark, bareMark byte
	// breaks counts the line breaks within the cells of the open row.
	breaks int
}

func newParser(d dialect, row grid.Row, startsWithText bool) *parser {
	p := &parser{Row: row, dialect: d, startsWithText: startsWithText, quotedMark: '.', bareMark: '.'}
	if cmp.Or(d.decimal, d.usualDecimal()) == parsed.DecimalComma {
		p.quotedMark, p.bareMark = ',', ','
	}
	if p.bareMark == d.separator {
		p.bareMark = '0' // never follows the digits
	}
	return p
}

func (p *parser) parse(data []byte) (err error) {
	for i := 0; i < len(data) && err == nil; p.Line += 1 + p.breaks {
		p.breaks = 0
		switch {
		case p.isComment(data, i):
			i, err = p.comment(data, i)
		case p.isEmpty(data, i):
			end := text.LineEnd(data, i)
			if p.separator != ' ' && bytes.IndexByte(data[i:end], p.separator) >= 0 {
				p.Skip("blank row")
			}
			i = end + 1
		default:
			i, err = p.row(data, i)
		}
	}
	return err
}

// isEmpty reports whether the line at data[i] has only empty cells.
func (p *parser) isEmpty(data []byte, i int) bool {
	for ; data[i] != '\n'; i++ {
		if data[i] == '"' && data[i+1] == '"' {
			i++
		} else if !text.Blank[data[i]] && data[i] != p.separator {
			return false
		}
	}
	return true
}

// comment passes over the line at data[i], unless it is a whole row whose first cell is text such as #00aa55.
func (p *parser) comment(data []byte, i int) (next int, err error) {
	line := data[i : text.LineEnd(data, i)+1]
	cells, _, _ := p.rowAt(line, 0)
	isRow := p.startsWithText && p.fits(line, len(p.Roles))
	for column := 1; isRow && column < len(p.Roles); column++ {
		isRow = p.Roles[column] != grid.Feature || newCell(cells[column]).kind != wordKind
	}
	switch {
	case !isRow:
		p.Skip("comment line")
		return i + len(line), nil
	case text.Blank[line[1]]:
		return 0, fmt.Errorf("line %d: %s may be a comment or a row; delete it, or quote its first cell", p.Line, message.Quote(bytes.TrimSpace(line)))
	}
	return p.row(data, i)
}

// row reads the row at data[i], and returns where the next starts.
func (p *parser) row(data []byte, i int) (int, error) {
	rowStart, column := i, 0
	p.Index, p.Value = slices.Grow(p.Index, len(p.Roles)), slices.Grow(p.Value, len(p.Roles))
	for more := true; more; column++ {
		i, column = p.plainCells(data[:len(data)+number.Slack], i, column)
		end, err := p.anyCell(data, i, column)
		if err != nil {
			// A cell too few or too many moves all that follow, and is the better thing to name.
			if cells, _, fault := p.rowAt(data, rowStart); fault == nil && !p.fits(data[rowStart:], len(p.Roles)) {
				return 0, wrongLength(p.Line, len(cells), len(p.Roles))
			}
			return 0, err
		}
		i, more = p.nextCell(data, end)
	}
	if column < len(p.Roles) {
		return 0, wrongLength(p.Line, column, len(p.Roles))
	}
	p.EndRow()
	return i, nil
}

// plainCells reads features for as long as each is a bare number and a separator,
// with more to come, and returns the position and column at which it stopped.
func (p *parser) plainCells(data []byte, i, column int) (int, int) {
	roles, separator := p.Roles[:len(p.Roles)-1], p.separator
	n, index, value := len(p.Index), p.Index[:cap(p.Index)], p.Value[:cap(p.Value)]
	for column < len(roles) && roles[column] == grid.Feature {
		v, end := 0.0, i+1
		if data[i] != '0' || data[end] != separator {
			v, end = number.Scan(data, i, p.bareMark)
			if end == 0 || data[end] != separator {
				break
			}
		}
		if separator == ' ' && text.EndsToken[data[end+1]] {
			break
		}
		i, column = end+1, column+1
		index[n], value[n] = uint32(column), v
		if v != 0 {
			n++
		}
	}
	p.Index, p.Value = index[:n], value[:n]
	return i, column
}

// anyCell reads any cell at data[i], and returns the position of the separator or line break after it.
func (p *parser) anyCell(data []byte, i, column int) (int, error) {
	role := grid.Spacer
	if column < len(p.Roles) {
		role = p.Roles[column]
	}
	if role <= grid.Label {
		if value, end := p.paddedNumber(data[:len(data)+number.Slack], i); end != 0 {
			p.PutNumber(column, value)
			return end, nil
		}
	}
	cell, end, err := p.cellAt(data, i)
	if err != nil {
		return 0, message.AtLine(p.Line+p.breaks, err)
	}
	if end-i != len(cell) {
		p.breaks += bytes.Count(data[i:end], []byte("\n"))
	}
	truthValue, isTruth := truth(cell)
	switch {
	case role == grid.Dropped, role == grid.Spacer && len(cell) == 0:
		return end, nil
	case role == grid.Spacer:
		return 0, fmt.Errorf("line %d: column %d has %s, but it has no name and is empty in the first rows", p.Line, column+1, message.Quote(cell))
	case text.IsMissing(cell):
		return end, p.PutMissing(column, cell)
	case isTruth && role == grid.Feature:
		p.PutNumber(column, truthValue)
		return end, nil
	case p.KnowsWord(cell): // which spares it the attempt to read it as a number
		return end, p.PutWord(column, cell)
	}
	value, err := p.readCell(cell, p.Precision)
	switch {
	case number.IsNotNumber(err):
		return end, p.PutWord(column, cell)
	case err != nil:
		return 0, p.Fault(column, err)
	}
	p.PutNumber(column, value)
	return end, nil
}

// paddedNumber is [number.Scan] for a whole cell, which may have padding, quotes and a plus sign.
func (p *parser) paddedNumber(data []byte, i int) (value float64, end int) {
	i = p.skipPadding(data, i)
	quoted, mark := data[i] == '"', p.bareMark
	if quoted {
		i, mark = i+1, p.quotedMark
	}
	if data[i] == '+' && number.IsDigit(data[i+1]) {
		i++
	}
	value, end = number.Scan(data, i, mark)
	if end == 0 || quoted && data[end] != '"' {
		return 0, 0
	}
	if quoted {
		end++
	}
	if p.separator != ' ' {
		end = p.skipPadding(data, end)
	}
	if !p.endsCell(data[end]) {
		return 0, 0
	}
	return value, end
}
