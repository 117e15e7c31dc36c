package grid

import (
	"errors"
	"fmt"
	"math"

	"github.com/simdsgd/simdsgd/harness/dataset/internal/message"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/number"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/parsed"
)

// Row fills the open row of a batch cell by cell, each according to its column's role.
type Row struct {
	*parsed.Batch
	*Grid
	// Line is the number of the open row, and Unit is what messages call it.
	Line int
	Unit string

	label   parsed.Label
	missing int
}

// Fault puts the place of a cell on an error.
func (r *Row) Fault(column int, err error) error {
	return fmt.Errorf("%s %d, %s: %w", r.Unit, r.Line, r.column(column), err)
}

// PutNumber takes a number in a feature or the label.
func (r *Row) PutNumber(column int, value float64) {
	if r.Roles[column] == Label {
		r.label = parsed.Label{Number: value}
	} else {
		r.Add(uint32(column+1), value)
	}
}

// PutWord takes text in a feature or the label.
func (r *Row) PutWord(column int, word []byte) error {
	if r.Roles[column] != Label {
		return r.Fault(column, fmt.Errorf("%w; correct it, leave the column out with Options.Drop, or make it the label with Options.Label", number.NotNumber(word)))
	}
	r.label = parsed.Label{Word: word}
	return nil
}

// PutMissing takes a cell without a value in a feature or the label.
func (r *Row) PutMissing(column int, cell []byte) error {
	const choose = "choose Options.Missing=drop, zero or mean"
	switch {
	case r.Missing == parsed.MissingDrop:
	case r.Roles[column] == Label:
		return r.Fault(column, errors.New("the label is missing; Options.Missing=drop leaves such rows out"))
	case r.Missing == "" && len(cell) == 0:
		return r.Fault(column, errors.New("the cell is empty; "+choose))
	case r.Missing == "":
		return r.Fault(column, fmt.Errorf("%s is a missing value; %s", message.Quote(cell), choose))
	case r.Missing == parsed.MissingMean:
		r.Add(uint32(column+1), math.NaN())
	}
	r.missing++
	return nil
}

// End closes the row.
func (r *Row) End() {
	r.EndRow(r.label, r.Line, r.missing)
	r.missing = 0
}
