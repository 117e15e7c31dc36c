package table

import (
	"bytes"
	"fmt"
	"regexp"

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

// readings reports with which decimal marks a cell is a number, finite or not.
func readings(cell []byte) (point, comma bool) {
	_, errPoint := readAs(cell, parsed.DecimalPoint, 64)
	_, errComma := readAs(cell, parsed.DecimalComma, 64)
	return !number.IsNotNumber(errPoint), !number.IsNotNumber(errComma)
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
		if number.IsNotNumber(err) && bytes.ContainsAny(cell, ".,") {
			if point, comma := readings(cell); point || comma {
				return 0, fmt.Errorf("%s does not go with the decimal %s of this table (see Options.Decimal)", message.Quote(cell), d.decimal)
			}
		}
		return value, err
	}
	decimal, unusual := d.usualDecimal(), ","
	if decimal == parsed.DecimalComma {
		unusual = "."
	}
	if bytes.ContainsAny(cell, unusual) {
		switch point, comma := readings(cell); {
		case point && comma:
			return 0, fmt.Errorf("%s may have decimals or thousands; say which with Options.Decimal=point or Options.Decimal=comma", message.Quote(cell))
		case point:
			decimal = parsed.DecimalPoint
		case comma:
			decimal = parsed.DecimalComma
		}
	}
	return readAs(cell, decimal, precision)
}
