package dataset

import (
	"bytes"
	"errors"
	"slices"
	"strconv"
	"strings"
)

// shape is what the rows of data in a table look like. Whatever stands above them is judged against it.
type shape struct {
	width   int    // the commonest number of cells
	used    int    // the columns that are ever filled
	numeric []bool // whether a column holds more numbers than words
}

func newShape(data []record) shape {
	var s shape
	widths := map[int]int{}
	for _, r := range data {
		n := len(r.cells)
		if widths[n]++; widths[n] > widths[s.width] || widths[n] == widths[s.width] && n > s.width {
			s.width = n
		}
	}
	for column := range s.width {
		var n [kinds]int
		for _, r := range data {
			if column < len(r.kinds) {
				n[r.kinds[column]]++
			}
		}
		s.numeric = append(s.numeric, n[numberKind] > 0 && n[numberKind] >= n[wordKind])
		if n[missingKind]+n[numberKind]+n[wordKind] > 0 {
			s.used++
		}
	}
	return s
}

// spans reports whether a row fills more than half of the table's columns, as a title does not.
func (s shape) spans(r record) bool { return 2*r.filled() > s.used }

func (s shape) isData(r record) bool {
	n := r.count(s.numeric)
	return n[wordKind] == 0 && n[numberKind] > 0 && s.spans(r)
}

// namesColumn reports whether a row has a word that heads a label column or is named in the options.
func (s shape) namesColumn(j *job, r record) bool {
	for column, cell := range r.cells {
		asked := func(name string) bool { return strings.EqualFold(string(cell), name) }
		if r.kinds[column] == wordKind && (slices.ContainsFunc(labelNames, asked) || asked(j.Label) || slices.ContainsFunc(j.Drop, asked)) {
			return true
		}
	}
	return false
}

// counts returns the first number of a row, and how many it has, if they go up in ones.
func counts(r record) (from, n int) {
	for column, cell := range r.cells {
		if r.kinds[column] == numberKind {
			number, err := strconv.Atoi(string(cell))
			if n == 0 {
				from = number
			}
			if err != nil || number != from+n {
				return 0, 0
			}
			n++
		}
	}
	return from, n
}

// isHeading reports whether a row that is not data is the names of the columns, and not data with a fault.
func (s shape) isHeading(j *job, r record) bool {
	n := r.count(s.numeric)
	_, run := counts(r)
	return s.spans(r) && n[wordKind] > 0 && (n[wordKind] > n[numberKind] || run >= 3 || s.namesColumn(j, r))
}

// findHeader returns the positions of the header, or −1, and of the first row of data.
func (s shape) findHeader(j *job, records []record) (header, start int, err error) {
	header = -1
	rank := func(r record) int {
		if s.namesColumn(j, r) {
			return s.width + r.filled()
		}
		return r.filled()
	}
	// Of several rows of words, such as groups, names and units, the header is the one that says most.
	for i, r := range records {
		if j.Header == HeaderNo || s.isData(r) {
			break
		}
		if n := r.count(s.numeric); s.isHeading(j, r) && (header < 0 || rank(r) > rank(records[header]) || rank(r) == rank(records[header]) && n[wordKind] > 1) {
			header, start = i, i+1
		} else if header >= 0 && i == start && n[numberKind] == 0 && n[wordKind] > 1 {
			start++
		}
	}
	if header >= 0 {
		return header, start, nil
	}

	isTitle := func(r record) bool {
		first := slices.IndexFunc(r.kinds, func(k kind) bool { return k != emptyKind })
		return r.kinds[first] == wordKind && (r.filled() == 1 || !s.spans(r) && r.count(s.numeric)[wordKind] > 0 || len(r.cells) < s.width && r.count(nil)[numberKind] == 0)
	}
	for start < len(records)-1 && isTitle(records[start]) {
		start++
	}
	isHeader := j.Header == HeaderYes
	if j.Header == HeaderAuto && start < len(records)-1 {
		isHeader, err = s.isNumberedHeader(j, records[start], records[start+1:])
	}
	if isHeader {
		return start, start + 1, nil
	}
	return -1, start, err
}

// isNumberedHeader reports whether a row that could be data is a header, such as the 0,1,2,… of pandas.
func (s shape) isNumberedHeader(j *job, r record, rest []record) (bool, error) {
	for column, cell := range r.cells {
		one := record{cells: r.cells[column : column+1], kinds: r.kinds[column : column+1]}
		recurs := func(other record) bool { return bytes.Equal(other.cell(column), cell) }
		if s.namesColumn(j, one) && !spells(cell, "y") && !slices.ContainsFunc(rest, recurs) { // y may be short for yes
			return true, nil
		}
	}
	from, run := counts(r)
	if from != 0 || run < 3 {
		return false, nil
	}
	hasFractions := slices.ContainsFunc(rest, func(other record) bool {
		return slices.ContainsFunc(other.cells, func(cell []byte) bool { return bytes.ContainsAny(cell, ".,") })
	})
	if run < 8 && !hasFractions {
		return false, atLine(r.line, errors.New("0, 1, 2… may be data or the names of the columns; say which with --header no or --header yes"))
	}
	j.note("took line %d, which counts from 0, for the header; --header no reads it as data", r.line)
	return true, nil
}
