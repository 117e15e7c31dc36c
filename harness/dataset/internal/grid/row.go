package grid

import (
	"errors"
	"fmt"

	"github.com/simdsgd/simdsgd/harness/dataset/internal/message"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/number"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/parsed"
)

// Row fills the open row of a batch cell by cell, each according to its column's role.
type Row struct {
	*parsed.Batch
	*Grid
	unit string // what messages call a row: "line" or "row"
}

// Fault puts the place of a cell on an error.
func (r *Row) Fault(column int, err error) error {
	return fmt.Errorf("%s %d, %s: %w", r.unit, r.Line, r.column(column), err)
}

// PutNumber takes a number in a feature or the label.
func (r *Row) PutNumber(column int, value float64) {
	if r.Roles[column] == Label {
		r.Label = parsed.Label{Number: value}
	} else {
		r.Add(uint32(column+1), value)
	}
}

// PutWord takes text in a feature or the label.
func (r *Row) PutWord(column int, word []byte) error {
	if r.Roles[column] != Label {
		return r.Fault(column, fmt.Errorf("%w; correct it, leave the column out with Options.Drop, or make it the label with Options.Label", number.NotNumber(word)))
	}
	r.Label = parsed.Label{Word: word}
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
	}
	r.AddMissing(uint32(column + 1))
	return nil
}
