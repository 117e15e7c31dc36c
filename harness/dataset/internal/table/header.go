package table

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/simdsgd/simdsgd/harness/dataset/internal/grid"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/number"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/parsed"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/text"
)

// profile is what the rows of data in a table look like. Whatever stands above them is judged against it.
type profile struct {
	width   int      // the commonest number of cells
	used    int      // the columns that are ever filled
	numeric []bool   // whether a column holds more numbers than words
	known   []string // the words that can only be names of columns
}

func newProfile(data []record, options parsed.Options) profile {
	p := profile{known: slices.Concat(grid.LabelNames, options.Drop, []string{options.Label})}
	widths := map[int]int{}
	for _, r := range data {
		n := len(r.cells)
		widths[n]++
		if widths[n] > widths[p.width] || widths[n] == widths[p.width] && n > p.width {
			p.width = n
		}
	}
	for column := range p.width {
		var n [kinds]int
		for _, r := range data {
			n[r.at(column).kind]++
		}
		p.numeric = append(p.numeric, n[numberKind] > 0 && n[numberKind] >= n[wordKind])
		if n[emptyKind] < len(data) {
			p.used++
		}
	}
	return p
}

// fillsMost reports whether a row fills more than half of the table's columns, as a title does not.
func (p profile) fillsMost(r record) bool { return 2*r.filled() > p.used }

// isTitle reports whether a row starts with a word, and is too short to be data.
func (p profile) isTitle(r record) bool {
	first := slices.IndexFunc(r.cells, func(c cell) bool { return c.kind != emptyKind })
	return r.cells[first].kind == wordKind &&
		(r.filled() == 1 || !p.fillsMost(r) && r.count(p.numeric)[wordKind] > 0 || len(r.cells) < p.width && r.count(nil)[numberKind] == 0)
}

func (p profile) isKnownName(c cell) bool {
	return c.kind == wordKind && slices.ContainsFunc(p.known, func(name string) bool { return strings.EqualFold(string(c.text), name) })
}

// namesColumns reports whether a row with words above numbers names the columns. It does not
// if it could be data with unknown marks for missing values, as in None,None,1.
func (p profile) namesColumns(r record, below []record) bool {
	n := r.count(p.numeric)
	if !p.fillsMost(r) || n[wordKind] == 0 {
		return false
	}
	if numbers := r.numbers(); slices.ContainsFunc(r.cells, p.isKnownName) || len(numbers) >= 3 && stepOf(numbers) == 1 {
		return true
	}
	words := map[string]bool{}
	for column, c := range r.within(p.width) {
		if c.kind == numberKind && !isFarAbove(c.value, below, column) {
			return false
		}
		if c.kind == wordKind && p.numeric[column] {
			words[string(c.text)] = true
		}
	}
	return n[wordKind] > n[numberKind] && (len(words) > 1 || n[wordKind] == 1 && !p.hasRecurringWord(r, below))
}

// hasRecurringWord reports whether a row has a word in a column of words that is found below it too, as a label is.
func (p profile) hasRecurringWord(r record, below []record) bool {
	for column, c := range r.within(p.width) {
		if c.kind == wordKind && !p.numeric[column] && occursIn(c, below, column) {
			return true
		}
	}
	return false
}

// findHeader returns the positions of the header, or −1, and of the first row of data.
func (p profile) findHeader(records []record, choice string) (header, start int, err error) {
	header = -1
	rank := func(r record) int {
		if slices.ContainsFunc(r.cells, p.isKnownName) {
			return p.width + r.filled()
		}
		return r.filled()
	}
	// Of several rows of words, such as groups, names and units, the header is the one that says most.
	for i, r := range records {
		n := r.count(p.numeric)
		if choice == parsed.HeaderNo || n[wordKind] == 0 && n[numberKind] > 0 && p.fillsMost(r) {
			break
		}
		if p.namesColumns(r, records[i+1:]) && (header < 0 || rank(r) > rank(records[header]) || rank(r) == rank(records[header]) && n[wordKind] > 1) {
			header, start = i, i+1
		} else if header >= 0 && i == start && n[numberKind] == 0 && n[wordKind] > 1 && !p.hasRecurringWord(r, records[i+1:]) {
			start++
		}
	}
	if header >= 0 {
		return header, start, nil
	}
	for start < len(records)-1 && p.isTitle(records[start]) {
		start++
	}
	isHeader := choice == parsed.HeaderYes
	if choice == "" && start < len(records)-1 {
		isHeader, err = p.isHeaderOfNumbers(records[start], records[start+1:])
	}
	if isHeader {
		return start, start + 1, nil
	}
	return -1, start, err
}

// isHeaderOfNumbers judges a first row that is not plainly names. It refuses one that could be either.
func (p profile) isHeaderOfNumbers(r record, below []record) (bool, error) {
	const sayWhich = "say which with Options.Header=no or Options.Header=yes"
	// Numbers in even steps may be names if there are four, or fewer with other signs: a word
	// unlike any below it, a start at 0, fractions below that, or a start as large as a year. So may
	// numbers that are larger or rounder than all below them, or that rise beside a word that is no class.
	signs, farAbove, whole, headsClasses := 0, 0, 0, false
	for column, c := range r.within(p.width) {
		unique := !occursIn(c, below, column)
		switch {
		case p.isKnownName(c) && unique && !text.Spells(c.text, "y"): // y may be short for yes
			return true, nil
		case c.kind == wordKind && p.numeric[column]:
			return false, fmt.Errorf("line %d, column %d: %w, so the line is a faulty row or the names of the columns; %s", r.line, column+1, number.NotNumber(c.text), sayWhich)
		case c.kind != numberKind && unique:
			signs, headsClasses = 1, headsClasses || c.kind == wordKind && hasClasses(below, column)
		case c.kind == numberKind && isFarAbove(c.value, below, column):
			farAbove++
		case c.kind == numberKind && isWhole(c) && every(below, func(other record) bool { return !isWhole(other.at(column)) }):
			whole++
		}
	}
	numbers := r.numbers()
	n := len(numbers)
	if n > 3 && numbers[0] == 0 && numbers[n-1] == 0 { // pandas, after it has joined a matrix and a vector
		numbers = numbers[:n-1]
	}
	fromZero := stepOf(numbers) == 1 && numbers[0] == 0
	if fromZero {
		signs += 1 + min(whole, 1)
	}
	if n >= 3 && numbers[0] > 100 {
		signs++
	}
	hasFractions := slices.ContainsFunc(below, func(other record) bool {
		return slices.ContainsFunc(other.cells, func(c cell) bool { return bytes.ContainsAny(c.text, ".,") })
	})
	if fromZero && len(numbers) == n && (n >= 8 || n >= 3 && hasFractions) { // the 0,1,2,… of pandas
		return true, nil
	}
	isOrdered := func(numbers []float64) bool {
		return stepOf(numbers) != 0 && len(numbers)+signs >= 4 || len(numbers) >= 8 && rises(numbers)
	}
	inOrder := isOrdered(numbers) && (fromZero || !isOrdered(below[0].numbers()))
	standsApart := n*len(below) >= 6 && (n >= 2 && farAbove == n || n >= 3 && 4*(farAbove+whole) > 3*n)
	if inOrder || standsApart || headsClasses && n >= 2 && rises(numbers) {
		return false, fmt.Errorf("line %d: %s may be data or the names of the columns; %s", r.line, r, sayWhich)
	}
	return false, nil
}

func occursIn(c cell, records []record, column int) bool {
	return slices.ContainsFunc(records, func(r record) bool { return bytes.EqualFold(r.at(column).text, c.text) })
}

// hasClasses reports whether a column has several values, and a quarter or more of its cells repeat one.
func hasClasses(records []record, column int) bool {
	values := map[string]bool{}
	for _, r := range records {
		values[strings.ToLower(string(r.at(column).text))] = true
	}
	return len(values) > 1 && 4*len(values) <= 3*len(records)
}

func rises(numbers []float64) bool {
	return slices.Equal(numbers, slices.Compact(slices.Sorted(slices.Values(numbers))))
}

func isWhole(c cell) bool { return c.kind == numberKind && !bytes.ContainsAny(c.text, ".,eE") }

// isFarAbove reports whether x is more than twice any magnitude in a column.
func isFarAbove(x float64, records []record, column int) bool {
	return every(records, func(r record) bool { return x > 2*math.Abs(r.at(column).value) })
}

func (r record) numbers() (numbers []float64) {
	for _, c := range r.cells {
		if c.kind == numberKind {
			numbers = append(numbers, c.value)
		}
	}
	return numbers
}

// stepOf returns the difference between neighbours if it is always the same, or else 0.
func stepOf(numbers []float64) (step float64) {
	for k := 1; k < len(numbers); k++ {
		step = numbers[1] - numbers[0]
		if math.Abs(numbers[k]-numbers[k-1]-step) > 1e-6*math.Abs(step) {
			return 0
		}
	}
	return step
}
