package dataset

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/simdsgd/simdsgd"
)

// dialect is how a table writes its cells.
type dialect struct {
	separator byte    // a space stands for any run of blanks
	decimal   Decimal // DecimalAuto if the first rows do not show it
}

var errOpenQuote = errors.New("a quote is not closed")

// skipPadding returns the first position from i that is no padding of a cell.
func (d dialect) skipPadding(text []byte, i int) int {
	for blank[text[i]] && (text[i] != d.separator || d.separator == ' ') {
		i++
	}
	return i
}

// cellAt returns the cell at text[i] without its quotes and padding, and the position of the
// separator or line break after it. A quote within it stays doubled. text must end in a line break.
func (d dialect) cellAt(text []byte, i int) (cell []byte, end int, err error) {
	i = d.skipPadding(text, i)
	end = i
	for text[i] == '"' && text[end] == '"' { // a doubled quote closes and opens again
		length := bytes.IndexByte(text[end+1:], '"')
		if length < 0 {
			return nil, 0, errOpenQuote
		}
		end += length + 2
	}
	closed := end
	for c := text[end]; c != d.separator && c != '\n' && (d.separator != ' ' || !blank[c]); c = text[end] {
		end++
	}
	cell = text[i:end]
	if closed > i {
		if d.skipPadding(text, closed) >= end {
			cell = text[i+1 : closed-1]
		} else if bytes.IndexByte(cell, '\n') >= 0 { // it ran on to the opening quote of a later cell
			return nil, 0, errOpenQuote
		}
	}
	return bytes.TrimSpace(bytes.TrimRight(cell, "\x1a")), end, nil
}

// nextCell returns where the cell after the one that ends at text[end] starts,
// or, if the row has no more, where the next row does.
func (d dialect) nextCell(text []byte, end int) (i int, more bool) {
	if d.separator == ' ' {
		if end = skipBlanks(text, end); text[end] != '\n' && text[end] != '#' {
			return end, true
		}
		end = lineEnd(text, end)
	}
	return end + 1, text[end] != '\n'
}

// rowAt returns the cells of the row at text[i], and where the next row starts.
func (d dialect) rowAt(text []byte, i int) (cells [][]byte, next int, err error) {
	for more := true; more; {
		var cell []byte
		if cell, i, err = d.cellAt(text, i); err != nil {
			return nil, 0, err
		}
		if cells = append(cells, cell); len(cells) > maxTableColumns+1 {
			return nil, 0, fmt.Errorf("a table cannot have more than %s beside its label", count(maxTableColumns, "column"))
		}
		i, more = d.nextCell(text, i)
	}
	return cells, i, nil
}

// isComment reports whether the line at text[i] is a comment. One that could be
// a row, whose first cell is #N/A or #12, is not.
func (d dialect) isComment(text []byte, i int) bool {
	if text[i] != '#' {
		return false
	}
	line := text[i:lineEnd(text, i)]
	first, _, isRow := bytes.Cut(line, []byte{d.separator})
	if d.separator == ' ' {
		return !isMissing(first)
	}
	return !isRow || bytes.HasPrefix(line, []byte("# "))
}

// isMissing reports whether a cell is one of the ways to write that there is no value.
func isMissing(cell []byte) bool {
	for _, mark := range [...]string{"", "?", "NA", "N/A", "NaN", "-NaN", "<NA>", "null", "#N/A", `\N`} {
		if spells(cell, mark) {
			return true
		}
	}
	return false
}

func spells(cell []byte, word string) bool {
	return len(cell) == len(word) && strings.EqualFold(string(cell), word)
}

// truth returns 1 for true and 0 for false, in any case.
func truth(cell []byte) (value int, ok bool) {
	if spells(cell, "true") {
		return 1, true
	}
	return 0, spells(cell, "false")
}

// grouped matches a number whose thousands are set apart, for each decimal mark.
var grouped = map[Decimal]*regexp.Regexp{
	DecimalPoint: regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([,'’ \x{a0}\x{202f}]\d{3})+(\.\d+)?$`),
	DecimalComma: regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([.'’ \x{a0}\x{202f}]\d{3})+(,\d+)?$`),
}

// readAs returns the number in a cell as a spreadsheet shows it, with the given decimal mark.
func readAs[T simdsgd.Float](cell []byte, decimal Decimal) (T, error) {
	text := cell
	if rest, ok := bytes.CutPrefix(text, []byte("−")); ok {
		text = append([]byte("-"), rest...)
	}
	text, percent := bytes.CutSuffix(text, []byte("%"))
	text = bytes.TrimSpace(text)
	mark, other := ',', '.'
	if decimal == DecimalPoint {
		mark, other = other, mark
	}
	isGrouped := len(text) > 4 && text[0] <= '9' && grouped[decimal].Match(text)
	plain := bytes.Map(func(r rune) rune {
		switch {
		case r == mark:
			return '.'
		case isGrouped && r != '-' && (r < '0' || r > '9'):
			return -1
		case r == other:
			return '?'
		}
		return r
	}, text)
	if percent {
		plain = append(plain, "e-2"...)
	}
	value, err := parseNumber[T](plain)
	if isNotNumber(err) {
		return 0, notNumber(cell)
	}
	return value, err
}

// readings reports with which decimal marks a cell is a number, finite or not.
func readings(cell []byte) (point, comma bool) {
	if !bytes.ContainsAny(cell, ".,") {
		_, err := readAs[float64](cell, DecimalPoint)
		return !isNotNumber(err), !isNotNumber(err)
	}
	_, errPoint := readAs[float64](cell, DecimalPoint)
	_, errComma := readAs[float64](cell, DecimalComma)
	return !isNotNumber(errPoint), !isNotNumber(errComma)
}

// usualDecimal returns the mark that goes with the separator.
func (d dialect) usualDecimal() Decimal {
	if d.separator == ';' {
		return DecimalComma
	}
	return DecimalPoint
}

// readCell returns the number in a cell. It does not guess at one that could be two numbers.
func readCell[T simdsgd.Float](d dialect, cell []byte) (T, error) {
	if d.decimal != DecimalAuto {
		value, err := readAs[T](cell, d.decimal)
		if isNotNumber(err) && bytes.ContainsAny(cell, ".,") {
			if point, comma := readings(cell); point || comma {
				return 0, fmt.Errorf("%s does not go with the decimal %s of this table (see --decimal)", quote(cell), d.decimal)
			}
		}
		return value, err
	}
	decimal, unusual := d.usualDecimal(), ","
	if decimal == DecimalComma {
		unusual = "."
	}
	if bytes.ContainsAny(cell, unusual) {
		switch point, comma := readings(cell); {
		case point && comma:
			return 0, fmt.Errorf("%s may have decimals or thousands; say which with --decimal point or --decimal comma", quote(cell))
		case point:
			decimal = DecimalPoint
		case comma:
			decimal = DecimalComma
		}
	}
	return readAs[T](cell, decimal)
}
