package dataset

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/simdsgd/simdsgd"
)

func readTable[T simdsgd.Float](ctx context.Context, j *job, in *input, text *lineReader, sample []byte) (*stage[T], error) {
	l, err := findLayout(j, sample)
	if err != nil {
		return nil, err
	}
	// A first row that does not fit its header is the cause of whatever else would go wrong.
	if first := l.body[0]; len(first.cells) < len(l.names) || slices.ContainsFunc(first.cells[len(l.names):], isFilled) {
		return nil, wrongLength(first.line, len(first.cells), len(l.names))
	}
	g := newGrid(j, l.names, "line")
	if err := g.drop(j); err != nil {
		return nil, err
	}
	if asked, _ := g.find("--label", j.Label); l.hasIndexColumn() && g.roles[0] == feature && !slices.Contains(asked, 0) {
		g.roles[0] = dropped
		j.note("left out column 1, which has no name and tells the rows apart")
	}
	for _, column := range g.where(func(i int) bool { return g.roles[i] == feature && l.isSpacer(i) }) {
		g.roles[column] = spacer
	}
	if l.findDecimal(g.roles); l.decimal == DecimalComma {
		j.note("read numbers with a decimal comma")
	}
	if err := g.chooseLabel(j, l.hasFewValues); err != nil {
		return nil, err
	}

	text.skipTo(l.body[0].offset, l.body[0].line)
	text.quoted = true
	blocks, err := collect(ctx, j, in, text.next, func() parser[T] { return newTableParser[T](l.dialect, g).parse })
	if err != nil {
		return nil, err
	}
	return stageGrid(j, g, blocks)
}

func isFilled(cell []byte) bool { return len(cell) > 0 }

func wrongLength(line, cells, columns int) error {
	return atLine(line, fmt.Errorf("the row has %s, but the table has %s", count(cells, "cell"), count(columns, "column")))
}

// hasFewValues reports whether a column has at most two values in the first rows.
func (l *layout) hasFewValues(column int) bool {
	values := map[any]bool{}
	for _, r := range l.body {
		if cell := r.cell(column); len(r.cells) >= len(l.names) && !isMissing(cell) {
			if number, err := readCell[float64](l.dialect, cell); err == nil {
				values[number] = true
			} else {
				values[string(cell)] = true
			}
		}
		if len(values) > 2 {
			return false
		}
	}
	return true
}

// tableParser reads rows of cells.
type tableParser[T simdsgd.Float] struct {
	gridBatch[T]
	dialect
	// The decimal mark within quotes, and outside them, where it cannot be the separator.
	quotedMark, bareMark byte
	// endsCell marks the bytes that end a cell.
	endsCell [256]bool
	// breaks counts the line breaks within the cells of the open row.
	breaks int
}

func newTableParser[T simdsgd.Float](d dialect, g *grid) *tableParser[T] {
	p := &tableParser[T]{gridBatch: gridBatch[T]{grid: g}, dialect: d, quotedMark: '.', bareMark: '.'}
	if cmp.Or(d.decimal, d.usualDecimal()) == DecimalComma {
		p.quotedMark, p.bareMark = ',', ','
	}
	if p.bareMark == d.separator {
		p.bareMark = '0' // never follows the digits
	}
	if d.separator == ' ' {
		p.endsCell = blank
	}
	p.endsCell[d.separator], p.endsCell['\n'] = true, true
	return p
}

func (p *tableParser[T]) parse(c chunk) (*block[T], error) {
	p.reset()
	p.line = c.line
	for i := 0; i < len(c.data); p.line += 1 + p.breaks {
		var err error
		if p.breaks = 0; !isDigit(c.data[i]) && p.isIdle(c.data, i) {
			i = lineEnd(c.data, i) + 1
		} else if i, err = p.row(c.data, i); err != nil {
			return nil, err
		}
	}
	return p.pack(), nil
}

// isIdle reports whether the line at text[i] is a comment, or has only empty cells.
func (p *tableParser[T]) isIdle(text []byte, i int) bool {
	for at := i; text[at] != '\n'; at++ {
		if text[at] == '"' && text[at+1] == '"' {
			at++
		} else if !blank[text[at]] && text[at] != p.separator {
			return p.isComment(text, i)
		}
	}
	return true
}

// row reads the row at text[i], and returns where the next starts.
func (p *tableParser[T]) row(text []byte, i int) (int, error) {
	rowStart, start, column := i, len(p.index), 0
	p.index, p.value = slices.Grow(p.index, len(p.roles)), slices.Grow(p.value, len(p.roles))
	for more := true; more; column++ {
		i, column = p.plainCells(text[:len(text)+slack], i, column)
		end, err := p.cell(text, i, column)
		if err != nil {
			// A cell too few or too many moves all that follow, and is the better thing to name.
			if cells, _, fault := p.rowAt(text, rowStart); fault == nil && (len(cells) < len(p.roles) || slices.ContainsFunc(cells[len(p.roles):], isFilled)) {
				return 0, wrongLength(p.line, len(cells), len(p.roles))
			}
			return 0, err
		}
		i, more = p.nextCell(text, end)
	}
	if column < len(p.roles) {
		return 0, wrongLength(p.line, column, len(p.roles))
	}
	p.closeRow(start)
	return i, nil
}

// plainCells reads features for as long as each is a bare number and a separator,
// with more to come, and returns the position and column at which it stopped.
func (p *tableParser[T]) plainCells(text []byte, i, column int) (int, int) {
	roles, separator := p.roles[:len(p.roles)-1], p.separator
	n, index, value := len(p.index), p.index[:cap(p.index)], p.value[:cap(p.value)]
	for column < len(roles) && roles[column] == feature {
		v, end := T(0), i+1
		if text[i] != '0' || text[end] != separator {
			if v, end = scanNumber[T](text, i, p.bareMark); end == 0 || text[end] != separator {
				break
			}
		}
		if separator == ' ' && endsToken[text[end+1]] {
			break
		}
		i, column = end+1, column+1
		if index[n], value[n] = uint32(column), v; v != 0 {
			n++
		}
	}
	p.index, p.value = index[:n], value[:n]
	return i, column
}

// cell reads any cell at text[i], and returns the position of the separator or line break after it.
func (p *tableParser[T]) cell(text []byte, i, column int) (int, error) {
	role := spacer
	if column < len(p.roles) {
		role = p.roles[column]
	}
	if role <= label {
		if value, end := p.paddedNumber(text[:len(text)+slack], i); end != 0 {
			p.putNumber(column, value)
			return end, nil
		}
	}
	cell, end, err := p.cellAt(text, i)
	if err != nil {
		return 0, atLine(p.line+p.breaks, err)
	}
	if end-i != len(cell) {
		p.breaks += bytes.Count(text[i:end], []byte("\n"))
	}
	switch {
	case role == dropped, role == spacer && len(cell) == 0:
		return end, nil
	case role == spacer:
		return 0, atLine(p.line, fmt.Errorf("column %d has %s, but it has no name and is empty in the first rows", column+1, quote(cell)))
	case isMissing(cell):
		return end, p.putMissing(column, cell)
	case p.isKnownWord(cell):
		return end, p.putWord(column, cell)
	}
	value, err := readCell[T](p.dialect, cell)
	switch {
	case isNotNumber(err):
		return end, p.putWord(column, cell)
	case err != nil:
		return 0, p.fault(column, err)
	}
	p.putNumber(column, value)
	return end, nil
}

// paddedNumber is [scanNumber] for a whole cell, which may have padding, quotes and a plus sign.
func (p *tableParser[T]) paddedNumber(text []byte, i int) (value T, end int) {
	i = p.skipPadding(text, i)
	quoted, mark := text[i] == '"', p.bareMark
	if quoted {
		i, mark = i+1, p.quotedMark
	}
	if text[i] == '+' && isDigit(text[i+1]) {
		i++
	}
	if value, end = scanNumber[T](text, i, mark); end == 0 || quoted && text[end] != '"' {
		return 0, 0
	}
	if quoted {
		end++
	}
	if p.separator != ' ' {
		end = p.skipPadding(text, end)
	}
	if !p.endsCell[text[end]] {
		return 0, 0
	}
	return value, end
}

// isKnownWord spares the words that fill a column the attempt to read them as numbers.
func (p *tableParser[T]) isKnownWord(cell []byte) bool {
	_, isTruth := truth(cell)
	_, first := p.labels[0].codes[string(cell)]
	_, second := p.labels[1].codes[string(cell)]
	return isTruth || first || second
}
