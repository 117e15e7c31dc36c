package dataset

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/internal/finite"
)

// indexedBatch is a batch for sources whose rows carry their own indices.
type indexedBatch[T simdsgd.Float] struct {
	batch[T]
	order []uint64
	spare []T
}

// tidyRow puts the open row, which begins at start, in order and takes out its
// zeros. It treats missing values, and reports whether the row is to be kept.
func (b *indexedBatch[T]) tidyRow(start int, missing Missing) (keep bool, err error) {
	index, value := b.index[start:], b.value[start:]
	if !slices.IsSorted(index) {
		b.order, b.spare = b.order[:0], append(b.spare[:0], value...)
		for k, number := range index {
			b.order = append(b.order, uint64(number)<<32|uint64(k))
		}
		slices.Sort(b.order)
		for k, key := range b.order {
			index[k], value[k] = uint32(key>>32), b.spare[uint32(key)]
		}
	}
	b.index, b.value = b.index[:start], b.value[:start]
	previous, absent := int64(-1), 0
	for k, v := range value {
		if int64(index[k]) == previous {
			return false, fmt.Errorf("index %d is repeated", previous)
		}
		previous = int64(index[k])
		b.merge(extent{highest: index[k], zeroBased: previous == 0})
		if math.IsNaN(float64(v)) {
			if absent++; missing == MissingZero {
				continue
			}
		}
		b.add(index[k], v)
	}
	if absent > 0 && missing == MissingDrop {
		b.index, b.value = b.index[:start], b.value[:start]
		b.missing++
		return false, nil
	}
	b.missing += absent
	return true, nil
}

// copyRow adds a row from memory.
func (b *indexedBatch[T]) copyRow(missing Missing, index []int32, value []T, label T) error {
	if len(index) != len(value) {
		return fmt.Errorf("%d values for %d columns", len(value), len(index))
	}
	if _, err := narrow[T](float64(label)); err != nil {
		return fmt.Errorf("the label %w", err)
	}
	start := len(b.index)
	for k, v := range value {
		if index[k] < 0 {
			return fmt.Errorf("index %d is negative", index[k])
		}
		if !finite.Is(v) && (missing == MissingRefuse || !math.IsNaN(float64(v))) {
			return fmt.Errorf("column %d: %g is not a finite number", index[k], v)
		}
		b.index, b.value = append(b.index, uint32(index[k])), append(b.value, v)
	}
	keep, err := b.tidyRow(start, missing)
	if keep {
		b.labels[0].addNumber(label, 1)
		b.endRow()
	}
	return err
}

// dropByIndex applies the options that pick columns to a source that has only indices.
func (s *stage[T]) dropByIndex(j *job) error {
	if j.Label != "" {
		return errors.New("--label picks a column of a table, but these rows come with their labels")
	}
	var spans []span
	for _, text := range j.Drop {
		indices, ok := parseSpan(text)
		if !ok {
			return fmt.Errorf("--drop %s: these columns have no names; give an index, or a range such as 3-7", quote(text))
		}
		spans = append(spans, indices)
	}
	if spans != nil {
		s.drops = func(index uint32) bool {
			return slices.ContainsFunc(spans, func(s span) bool { return s.has(index) })
		}
		j.note("left out the indices %s", list(len(j.Drop), func(i int) string { return j.Drop[i] }))
	}
	return nil
}
