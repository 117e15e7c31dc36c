package dataset

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/message"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/parsed"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/store"
	"github.com/simdsgd/simdsgd/internal/finite"
)

// FromDense copies rows of equal length into a set. Their columns are numbered from 0.
func FromDense[T simdsgd.Float](name string, rows [][]T, labels []T, options Options) (*Set[T], error) {
	var index []int32
	var listed store.Columns
	if len(rows) > 0 {
		for column := range rows[0] {
			index, listed = append(index, int32(column)), append(listed, store.Column{Number: int64(column)})
		}
	}
	return fromRows(name, slices.Repeat([][]int32{index}, len(rows)), rows, labels, listed, options)
}

// FromSparse copies rows into a set. Row i has value[i][k] in column index[i][k], in any order.
func FromSparse[T simdsgd.Float](name string, index [][]int32, value [][]T, labels []T, options Options) (*Set[T], error) {
	return fromRows(name, index, value, labels, nil, options)
}

func fromRows[T simdsgd.Float](name string, index [][]int32, value [][]T, labels []T, listed store.Columns, options Options) (*Set[T], error) {
	return load(name, options, func(l *loader[T]) error {
		if len(index) != len(value) || len(labels) != len(value) {
			return fmt.Errorf("%d rows of values, %d of indices and %d labels", len(value), len(index), len(labels))
		}
		drop, err := l.indicesToDrop("rows from memory")
		if err != nil {
			return err
		}
		listed = slices.DeleteFunc(listed, func(c store.Column) bool {
			return slices.ContainsFunc(drop, func(s parsed.Span) bool { return s.Has(uint32(c.Number)) })
		})
		const chunkRows = 256
		taken := 0
		next := func([]byte) (parsed.Chunk, error) {
			if taken >= len(value) {
				return parsed.Chunk{}, io.EOF
			}
			taken += chunkRows
			return parsed.Chunk{Line: taken - chunkRows}, nil
		}
		parse := func(b *parsed.Batch, _ []byte) error {
			for i := b.Line; i < min(b.Line+chunkRows, len(value)); i++ {
				if err := copyRow(b, index[i], value[i], labels[i]); err != nil {
					return fmt.Errorf("row %d: %w", i, err)
				}
			}
			return nil
		}
		return l.collect(context.Background(), parsed.Format{Next: next, Parse: parse, Listed: listed, Drop: drop})
	})
}

func copyRow[T simdsgd.Float](b *parsed.Batch, index []int32, value []T, label T) error {
	if len(index) != len(value) {
		return fmt.Errorf("%d values for %d columns", len(value), len(index))
	}
	if !finite.Is(label) {
		return fmt.Errorf("the label %g is not a finite number", label)
	}
	for k, v := range value {
		if index[k] < 0 {
			return fmt.Errorf("index %d is negative", index[k])
		}
		if !finite.Is(v) && (b.Missing == "" || !math.IsNaN(float64(v))) {
			return fmt.Errorf("column %d: %g is not a finite number", index[k], v)
		}
		b.Index, b.Value = append(b.Index, uint32(index[k])), append(b.Value, float64(v))
	}
	b.Label.Number = float64(label)
	return b.EndUnsortedRow()
}

// FromMatrix returns a set that uses m as it is, with its columns numbered from 0.
// [Set.UseLabels] changes the labels of m.
func FromMatrix[T simdsgd.Float](name string, m simdsgd.Matrix[T]) (*Set[T], error) {
	return load(name, Options{}, func(l *loader[T]) (err error) {
		if m.Rows() == 0 {
			return message.ErrNoRows
		}
		l.set = Set[T]{Matrix: m, SourceColumns: int64(m.Columns()), columns: make([]int64, m.Columns())}
		for column := range l.set.columns {
			l.set.columns[column] = int64(column)
		}
		for i := range m.Rows() {
			for _, v := range m.Values(i) {
				if !finite.Is(v) {
					return fmt.Errorf("row %d: %g is not a finite number", i, v)
				}
				if v != 0 {
					l.set.Nonzeros++
				}
			}
		}
		l.set.Labels, err = settleLabels[T](l.set.mapLabels, nil, "")
		return err
	})
}
