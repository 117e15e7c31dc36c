package rows

import (
	"math"
	"slices"

	"github.com/simdsgd/simdsgd/internal/mem"
	"github.com/simdsgd/simdsgd/internal/rows/abi"
)

// byFrequency returns the place of each column in the order of falling frequency, and the
// frequencies in that order. Ties keep their order.
func (s *Store[T]) byFrequency() (order []int32, frequencies []int32) {
	frequencies = make([]int32, s.columns)
	for i := range s.rows {
		index, _ := s.plainTail(i)
		for _, j := range index {
			frequencies[j]++
		}
	}
	keys := make([]uint64, s.columns)
	for column, rows := range frequencies {
		keys[column] = uint64(math.MaxInt32-rows)<<32 | uint64(column)
	}
	slices.Sort(keys)
	order = make([]int32, s.columns)
	for place, key := range keys {
		order[uint32(key)], frequencies[place] = int32(place), math.MaxInt32-int32(key>>32)
	}
	return order, frequencies
}

func sum(x []int32) (total float64) {
	for _, v := range x {
		total += float64(v)
	}
	return total
}

const (
	// A block of columns joins the head if this share of it is nonzero: there, a
	// vector instruction does the work of the gathers and scatters.
	headDensity, headDensityInGo = 0.375, 0.625
	// warmColumns have weights that stay in the L2 cache.
	warmColumns = 1 << 16
	// Tails of this mean length are padded to two groups, so that their loop more often ends where predicted.
	longTail = 16
)

// toHeadAndTail returns empty sparse rows with the most frequent columns first, and how to copy into them.
func (s *Store[T]) toHeadAndTail(isa abi.ISA) (*Store[T], func() func(row int)) {
	order, frequencies := s.byFrequency()
	rows, block, density := float64(max(1, s.rows)), s.format.Values.BlockColumns(), headDensity
	if isa == abi.Go {
		density = headDensityInGo
	}
	head := 0
	for head < s.columns && sum(frequencies[head:min(head+block, s.columns)]) >= density*float64(block)*rows {
		head += block
	}
	to := &Store[T]{Shape: Shape{format: s.format, columns: s.columns, denseColumns: head}, rows: s.rows}
	if short := (abi.Format{Values: s.format.Values, IndexBytes: 2}); s.columns <= 1<<16 && slices.Contains(abi.Formats, short) {
		to.format = short
	}
	to.setOrder(order)
	to.coldElements = int(math.Ceil(1.25 * sum(frequencies[min(warmColumns, s.columns):]) / rows))

	tails, multiple := make([]int32, s.rows), abi.GroupLength
	s.eachRun(func() func(first, end int) {
		return func(first, end int) {
			for i := first; i < end; i++ {
				index, _ := s.plainTail(i)
				inHead := int32(0)
				for _, j := range index {
					inHead += int32(uint32(order[j]-int32(head)) >> 31)
				}
				tails[i] = int32(len(index)) - inHead
			}
		}
	})
	if sum(tails) >= longTail*rows && isa != abi.Go {
		multiple *= 2
	}
	if to.layOut(tails, int64(multiple)) != nil {
		return nil, nil
	}
	return to, func() func(int) {
		index, value := make([]int32, to.longestTail), make([]T, to.longestTail)
		return func(i int) { s.copyHeadAndTail(to, i, order, index[:tails[i]], value[:tails[i]], multiple) }
	}
}

// copyHeadAndTail copies row i, by way of index and value, which are as long as its tail.
// The cold columns come first in the tail, where the kernels prefetch their weights.
func (s *Store[T]) copyHeadAndTail(to *Store[T], i int, order, index []int32, value []T, multiple int) {
	head := mem.View[T](to.row(i).dense, to.denseColumns)
	cold, warm := 0, len(index)
	from, values := s.plainTail(i)
	for k, j := range from {
		switch column := order[j]; {
		case int(column) < len(head):
			head[column] = values[k]
		case column >= warmColumns:
			index[cold], value[cold] = column, values[k]
			cold++
		default:
			warm--
			index[warm], value[warm] = column, values[k]
		}
	}
	if to.format.IndexBytes == 2 {
		putTail[uint16](to, i, index, value, multiple)
	} else {
		putTail[int32](to, i, index, value, multiple)
	}
}
