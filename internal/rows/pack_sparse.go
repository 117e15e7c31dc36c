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
	headDensity, headDensityInGo = 0.5, 0.625
	// warmColumns have weights that stay in the L2 cache.
	warmColumns = 1 << 16
	// hotColumns are often in two rows running.
	hotColumns = 256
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
	to := &Store[T]{Shape: newShape(s.format, s.columns, head), rows: s.rows}
	if short := (abi.Format{Values: s.format.Values, IndexBytes: 2}); s.columns <= 1<<16 && slices.Contains(abi.Formats, short) {
		to.format = short
	}
	to.setOrder(order)
	to.coldElements = int(math.Ceil(1.25 * sum(frequencies[min(warmColumns, s.columns):]) / rows))

	tails := make([]int32, s.rows)
	s.eachRun(func() func(first, end int) {
		return func(first, end int) {
			for i := first; i < end; i++ {
				index, _ := s.plainTail(i)
				inHead := 0
				for _, j := range index {
					inHead += below(order[j], head)
				}
				tails[i] = int32(len(index) - inHead)
			}
		}
	})
	if to.layOut(tails, isa != abi.Go) != nil {
		return nil, nil
	}
	return to, func() func(int) {
		c := &rowCopier[T]{from: s, to: to, order: order}
		for tier := range c.index {
			c.index[tier], c.value[tier] = make([]int32, s.longestTail), make([]T, s.longestTail)
		}
		return c.copyRow
	}
}

// below returns 1 if a column is before a limit, and otherwise 0, with no branch to mispredict.
func below(column int32, limit int) int { return int(uint32(column-int32(limit)) >> 31) }

// The tiers of columns, in the order of a tail. Cold ones come first, where the kernels prefetch
// their weights. Hot ones come last, so that the next step can start its gather before they are stored.
const (
	coldTier = iota
	warmTier
	hotTier
	headTier
)

// rowCopier sorts the elements of one row after another by their tier.
type rowCopier[T Float] struct {
	from, to *Store[T]
	order    []int32
	index    [headTier + 1][]int32
	value    [headTier + 1][]T
}

func (c *rowCopier[T]) copyRow(i int) {
	head := mem.View[T](c.to.row(i).dense, c.to.denseColumns)
	hot, warm := max(hotColumns, len(head)), max(warmColumns, len(head))
	var counts [headTier + 1]int
	index, value := c.from.plainTail(i)
	for k, j := range index {
		column := c.order[j]
		tier := below(column, warm) + below(column, hot) + below(column, len(head))
		c.index[tier][counts[tier]], c.value[tier][counts[tier]] = column, value[k]
		counts[tier]++
	}
	for k, column := range c.index[headTier][:counts[headTier]] {
		head[column] = c.value[headTier][k]
	}
	index, value = c.index[coldTier][:counts[coldTier]], c.value[coldTier][:counts[coldTier]]
	for _, tier := range []int{warmTier, hotTier} {
		index, value = append(index, c.index[tier][:counts[tier]]...), append(value, c.value[tier][:counts[tier]]...)
	}
	if c.to.format.IndexBytes == 2 {
		putTail[uint16](c.to, i, index, value)
	} else {
		putTail[int32](c.to, i, index, value)
	}
}
