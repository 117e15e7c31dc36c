package table

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"

	"github.com/simdsgd/simdsgd/harness/dataset/internal/grid"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/message"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/number"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/parsed"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/text"
)

// truth returns 1 for true and 0 for false, in any case.
func truth(cell []byte) (value float64, ok bool) {
	if text.Spells(cell, "true") {
		return 1, true
	}
	return 0, text.Spells(cell, "false")
}

// grouped matches a number whose thousands are set apart, for each decimal mark.
var grouped = map[string]*regexp.Regexp{
	parsed.DecimalPoint: regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([,'’ \x{a0}\x{202f}]\d{3})+(\.\d+)?$`),
	parsed.DecimalComma: regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([.'’ \x{a0}\x{202f}]\d{3})+(,\d+)?$`),
}

// readAs returns the number in a cell as a spreadsheet shows it, with the given decimal mark.
func readAs(cell []byte, decimal string, precision number.Precision) (float64, error) {
	digits := cell
	if rest, ok := bytes.CutPrefix(digits, []byte("−")); ok {
		digits = append([]byte("-"), rest...)
	}
	digits, percent := bytes.CutSuffix(digits, []byte("%"))
	digits = bytes.TrimSpace(digits)
	mark, other := ',', '.'
	if decimal == parsed.DecimalPoint {
		mark, other = other, mark
	}
	isGrouped := len(digits) > 4 && digits[0] <= '9' && grouped[decimal].Match(digits)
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
	}, digits)
	if percent {
		plain = append(plain, "e-2"...)
	}
	value, err := precision.Parse(plain)
	if number.IsNotNumber(err) {
		return 0, number.NotNumber(cell)
	}
	return value, err
}

// possibleMarks returns the decimal marks with which a cell is a number, finite or not.
func possibleMarks(cell []byte) []string {
	return slices.DeleteFunc([]string{parsed.DecimalPoint, parsed.DecimalComma}, func(decimal string) bool {
		_, err := readAs(cell, decimal, 64)
		return number.IsNotNumber(err)
	})
}

// usualDecimal returns the mark that goes with the separator.
func (d dialect) usualDecimal() string {
	if d.separator == ';' {
		return parsed.DecimalComma
	}
	return parsed.DecimalPoint
}

// readCell returns the number in a cell. It does not guess at one that could be two numbers.
func (d dialect) readCell(cell []byte, precision number.Precision) (float64, error) {
	if d.decimal != "" {
		value, err := readAs(cell, d.decimal, precision)
		if number.IsNotNumber(err) && bytes.ContainsAny(cell, ".,") && len(possibleMarks(cell)) > 0 {
			return 0, fmt.Errorf("%s does not go with the decimal %s of this table (see Options.Decimal)", message.Quote(cell), d.decimal)
		}
		return value, err
	}
	decimal, unusual := d.usualDecimal(), ","
	if decimal == parsed.DecimalComma {
		unusual = "."
	}
	if bytes.ContainsAny(cell, unusual) {
		switch marks := possibleMarks(cell); len(marks) {
		case 1:
			decimal = marks[0]
		case 2:
			return 0, fmt.Errorf("%s may have decimals or thousands; say which with Options.Decimal=point or Options.Decimal=comma", message.Quote(cell))
		}
	}
	return readAs(cell, decimal, precision)
}

// findDecimal takes the decimal mark from the cells that can have only one, in the columns that are read.
func (l *layout) findDecimal(roles []grid.Role, log *message.Log) error {
	var points, commas int
	for _, r := range l.body {
		for column, c := range r.within(len(roles)) {
			if roles[column] != grid.Dropped && points+commas < 1000 && bytes.ContainsAny(c.text, ".,") {
				switch marks := possibleMarks(c.text); {
				case len(marks) != 1:
				case marks[0] == parsed.DecimalPoint:
					points++
				default:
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
