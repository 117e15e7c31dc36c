package dataset

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/simdsgd/simdsgd"
)

// gridBatch is a batch that is filled cell by cell, each according to its column's role.
type gridBatch[T simdsgd.Float] struct {
	batch[T]
	*grid
	line int // of the open row

	// What the open row has so far, beside its features.
	numbers [2]T
	words   [2][]byte
	absent  int
}

func (b *gridBatch[T]) fault(column int, err error) error {
	return fmt.Errorf("%s %d, %s: %w", b.unit, b.line, b.column(column).describe(), err)
}

// putNumber takes a number in a column that is read.
func (b *gridBatch[T]) putNumber(column int, value T) {
	if b.roles[column] == label {
		k := slices.Index(b.candidates, column)
		if b.numbers[k] = value; len(b.candidates) == 1 {
			return
		}
	}
	b.add(uint32(column+1), value)
}

// putWord takes text in a column that is read. True and false are 1 and 0 in a feature.
func (b *gridBatch[T]) putWord(column int, word []byte) error {
	k := slices.Index(b.candidates, column)
	if k >= 0 {
		if b.words[k] = word; len(b.candidates) == 1 {
			return nil
		}
	}
	if value, ok := truth(word); ok {
		b.add(uint32(column+1), T(value))
		return nil
	}
	if k < 0 {
		return b.textInFeature(column, word)
	}
	if b.labels[k].notFeature == nil {
		b.labels[k].notFeature = b.textInFeature(column, word)
	}
	return nil
}

func (b *gridBatch[T]) textInFeature(column int, word []byte) error {
	return b.fault(column, fmt.Errorf("%w; correct it, or leave the column out with --drop", notNumber(word)))
}

// putMissing takes a cell without a value in a column that is read.
func (b *gridBatch[T]) putMissing(column int, cell []byte) error {
	k := slices.Index(b.candidates, column)
	switch {
	case b.policy == MissingDrop:
	case k >= 0 && len(b.candidates) == 1:
		return b.missingLabel(column)
	case b.policy == MissingRefuse:
		return b.missingValue(column, cell)
	case b.policy == MissingMean:
		b.add(uint32(column+1), T(math.NaN()))
	}
	if k >= 0 && b.policy != MissingDrop {
		if b.numbers[k] = T(math.NaN()); b.labels[k].notLabel == nil {
			b.labels[k].notLabel = b.missingLabel(column)
		}
	}
	b.absent++
	return nil
}

func (b *gridBatch[T]) missingValue(column int, cell []byte) error {
	what := "the cell is empty"
	if len(cell) > 0 {
		what = quote(cell) + " is a missing value"
	}
	return b.fault(column, fmt.Errorf("%s; choose --missing drop, zero or mean", what))
}

func (b *gridBatch[T]) missingLabel(column int) error {
	return b.fault(column, errors.New("the label is missing; --missing drop leaves such rows out"))
}

// closeRow ends the open row, whose features begin at start, or takes it back if it is to be left out.
func (b *gridBatch[T]) closeRow(start int) {
	if b.absent > 0 && b.policy == MissingDrop {
		b.index, b.value = b.index[:start], b.value[:start]
		b.missing++
	} else {
		for k := range b.candidates {
			b.labels[k].add(b.numbers[k], b.words[k], b.line)
		}
		b.missing += b.absent
		b.endRow()
	}
	b.words, b.absent = [2][]byte{}, 0
}
