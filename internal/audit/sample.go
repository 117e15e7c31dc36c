package audit

import (
	"math"
	"slices"

	"github.com/simdsgd/simdsgd/internal/rows"
)

// Sizes is the absolute values of some numbers that are not 0.
type Sizes struct {
	Count int32
	Total float64
}

// Add counts x, unless it is 0.
func (s *Sizes) Add(x float64) {
	if x != 0 {
		s.Count++
		s.Total += math.Abs(x)
	}
}

func (s Sizes) mean() float64 { return s.Total / float64(s.Count) }

// Column is the sampled values of one column. Saved models hold it field by field.
type Column struct {
	Number int32
	Sizes
}

func (a *Audit) slot(column int32) *Column { return &a.columns[int(column)&(len(a.columns)-1)] }

// Columns returns those that have been sampled.
func (a *Audit) Columns() []Column {
	return slices.DeleteFunc(slices.Clone(a.columns), func(c Column) bool { return c.Count <= 0 })
}

// SetColumns gives a new audit the columns of a saved one, and reports whether they fit its weights.
func (a *Audit) SetColumns(columns []Column) bool {
	outside := func(c Column) bool { return c.Number < 0 || int(c.Number) >= a.subject.Weights.Columns() }
	if len(columns) > len(a.columns) || slices.ContainsFunc(columns, outside) {
		return false
	}
	for _, c := range columns {
		*a.slot(c.Number) = c
	}
	a.hasValues = len(columns) > 0
	return true
}

// SampleRow adds the values of a row to the sample. A dense row has no index.
// Each audit starts at another element of a long row, so that all get their turn.
func SampleRow[T rows.Float](a *Audit, index []int32, value []T) {
	a.Rows++
	if a.Rows > sampleRows && a.hasValues {
		return
	}
	k := 0
	if len(value) > len(a.columns) {
		k = int(a.Completed * int64(len(a.columns)) % int64(len(value)))
	}
	for range min(len(value), len(a.columns)) {
		column := int32(k)
		if len(index) > 0 {
			column = index[k]
		}
		if slot := a.slot(column); slot.Count == 0 || slot.Number == column {
			slot.Number = column
			slot.Add(float64(value[k]))
			a.hasValues = a.hasValues || slot.Count > 0
		}
		k++
		if k == len(value) {
			k = 0
		}
	}
}

// SampleDraws adds up to [rows.SampleRows] rows of a store to the sample, decoding them in a buffer.
// slope gives the derivative of the model in a lane at the k'th of them.
func SampleDraws[T rows.Float](a *Audit, store *rows.Store[T], draws []int32, buffer *rows.Buffer[T], slope func(k, lane int) float64) {
	var sizes [sampleRows]float64 // of one value of each row
	for k, i := range draws {
		index, value := store.Elements(int(i), buffer)
		if len(value) > 0 {
			sizes[k] = math.Abs(float64(value[len(value)/2]))
		}
		SampleRow(a, index, value)
	}
	a.variedRows = min(store.Rows(), mostVariedRows)
	for lane := range a.subject.Models {
		var slopes [sampleRows]float64
		for k := range draws {
			slopes[k] = math.Abs(slope(k, lane))
			a.Slopes[lane].Add(slopes[k])
		}
		if !varied(slopes, sizes) {
			a.variedRows = 0
		}
	}
}

// mostVariedRows is as many distinct rows as a sample with no two alike can vouch for, over several audits.
const mostVariedRows = 1 << 12

// varied reports whether the rows of a sample make unlike updates, given the size of the derivative and of
// a value of each. No two derivatives may be the same, and either they or the values must be spread out.
func varied(slopes, sizes [sampleRows]float64) bool {
	spread := func(x []float64) bool { return slices.Max(x) > 1.25*slices.Min(x) }
	distinct := func(x []float64) bool {
		slices.Sort(x)
		return len(slices.Compact(x)) == sampleRows
	}
	slopesSpread, sizesSpread := spread(slopes[:]), spread(sizes[:])
	return distinct(slopes[:]) && (slopesSpread || sizesSpread && distinct(sizes[:]))
}
