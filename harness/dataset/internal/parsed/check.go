package parsed

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/message"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/number"
)

// check refuses rows for the faults that show only once all are read.
func (r *Rows[T]) check(format Format, mixedLabels bool) error {
	switch rows := r.summary.rows; {
	case rows == 0 && r.summary.missing > 0:
		return errors.New("every row has a missing value, so Options.Missing=drop leaves none")
	case rows == 0:
		return message.ErrNoRows
	case rows > simdsgd.MaxDimension:
		return fmt.Errorf("there are more than %s", message.Count(simdsgd.MaxDimension, "row"))
	}
	if err := r.numberWords(mixedLabels); err != nil {
		return err
	}
	if format.Confirm != nil {
		if err := format.Confirm(r.summary.rows, r.hasTwoValues); err != nil {
			return err
		}
	}
	if number.PrecisionOf[T]() == 64 {
		return nil
	}
	for _, c := range r.summary.narrow {
		if err := c.CheckFloat32(); err != nil {
			return fmt.Errorf("the values of %s %w", r.listed.Find(int64(c.index)), err)
		}
	}
	erased := r.summary.underflowed
	r.visitWhile(func() bool { return len(erased) > 0 }, func(_ int, index []uint32, _ []T, _ T) {
		for _, column := range index {
			delete(erased, column)
		}
	})
	if len(erased) > 0 {
		column := r.listed.Find(int64(slices.Min(slices.Collect(maps.Keys(erased)))))
		return fmt.Errorf("the values of %s are all too small for f32; %s", column, number.UseFloat64)
	}
	return nil
}

// hasTwoValues reports whether a column, or for 0 the labels, has exactly two values.
func (r *Rows[T]) hasTwoValues(column uint32) bool {
	var values []float64
	add := func(x float64) float64 {
		if len(values) <= 2 && !slices.Contains(values, x) && !math.IsNaN(x) {
			values = append(values, x)
		}
		return x
	}
	if column == 0 {
		r.MapLabels(add)
		return len(values) == 2
	}
	r.visitWhile(func() bool { return len(values) <= 2 }, func(_ int, index []uint32, value []T, _ T) {
		if k, found := slices.BinarySearch(index, column); found {
			add(float64(value[k]))
		} else {
			add(0)
		}
	})
	return len(values) == 2
}
