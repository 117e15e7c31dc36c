package dataset

import (
	"context"
	"fmt"
	"slices"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/internal/finite"
)

// FromDense copies rows of equal length into a set. Their columns are numbered from 0.
func FromDense[T simdsgd.Float](name string, rows [][]T, labels []T, options Options) (*Set[T], error) {
	var index []int32
	var listed []Column
	if len(rows) > 0 {
		for column := range rows[0] {
			index, listed = append(index, int32(column)), append(listed, Column{Number: int64(column)})
		}
	}
	return fromRows(name, slices.Repeat([][]int32{index}, len(rows)), rows, labels, listed, options)
}

// FromSparse copies rows into a set. Row i has value[i][k] in column index[i][k], in any order.
func FromSparse[T simdsgd.Float](name string, index [][]int32, value [][]T, labels []T, options Options) (*Set[T], error) {
	return fromRows(name, index, value, labels, nil, options)
}

func fromRows[T simdsgd.Float](name string, index [][]int32, value [][]T, labels []T, listed []Column, options Options) (*Set[T], error) {
	return named(name, options, func(j *job) (*Set[T], error) {
		if len(index) != len(value) || len(labels) != len(value) {
			return nil, fmt.Errorf("%d rows of values, %d of indices and %d labels", len(value), len(index), len(labels))
		}
		s := &stage[T]{}
		if err := s.dropByIndex(j); err != nil {
			return nil, err
		}
		s.listed = slices.DeleteFunc(listed, func(c Column) bool { return s.drops != nil && s.drops(uint32(c.Number)) })
		var rows indexedBatch[T]
		for i := range value {
			if err := rows.copyRow(j.Missing, index[i], value[i], labels[i]); err != nil {
				return nil, fmt.Errorf("row %d: %w", i, err)
			}
			if len(rows.index) >= blockValues || i == len(value)-1 {
				s.blocks = append(s.blocks, rows.pack())
				rows.reset()
			}
		}
		return s.store(context.Background(), j)
	})
}

// FromMatrix returns a set that uses m as it is, with its columns numbered from 0.
// [Set.UseLabels] changes the labels of m.
func FromMatrix[T simdsgd.Float](name string, m simdsgd.Matrix[T]) (*Set[T], error) {
	return named(name, Options{}, func(*job) (*Set[T], error) {
		if m.Rows() == 0 {
			return nil, errNoRows
		}
		set := &Set[T]{Matrix: m, SourceColumns: int64(m.Columns()), columns: make([]int64, m.Columns())}
		for column := range set.columns {
			set.columns[column] = int64(column)
		}
		for i := range m.Rows() {
			if _, err := narrow[T](float64(m.Label(i))); err != nil {
				return nil, fmt.Errorf("row %d: the label %w", i, err)
			}
			for _, v := range m.Values(i) {
				if !finite.Is(v) {
					return nil, fmt.Errorf("row %d: %g is not a finite number", i, v)
				}
				if v != 0 {
					set.Nonzeros++
				}
			}
		}
		return set, set.settleLabels(nil, "")
	})
}
