package generate

import (
	"context"
	"math"
)

// zipf draws columns by Zipf's law in constant time, with Walker's alias method.
type zipf struct {
	ranked []uint32 // the columns, from the most likely
	cells  []aliasCell
}

// aliasCell gives its own column if a coin falls below keep, and otherwise the alias.
type aliasCell struct{ keep, alias uint32 }

func newZipf(ctx context.Context, columns int, exponent float64, random stream) (*zipf, error) {
	z := &zipf{make([]uint32, columns), make([]aliasCell, columns)}
	share, total := make([]float64, columns), 0.0
	for rank := range columns {
		if rank%blockValues == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		other, _ := random.below(rank + 1)
		z.ranked[rank] = z.ranked[other]
		z.ranked[other] = uint32(rank)
		share[rank] = 1 / power(float64(rank+1), exponent)
		total += share[rank]
	}
	// Shares fall with the rank. So the cells are topped up from the last, by one
	// donor after another from the first; a donor that falls short is topped up by the next.
	mean := total / float64(columns)
	for _, column := range z.ranked {
		z.cells[column] = aliasCell{math.MaxUint32, column}
	}
	topUp := func(rank, donor int) {
		z.cells[z.ranked[rank]] = aliasCell{uint32(max(0, share[rank]/mean) * math.MaxUint32), z.ranked[donor]}
		share[donor] -= mean - share[rank]
	}
	for donor, last := 0, columns-1; donor < last; {
		switch {
		case share[donor] < mean:
			topUp(donor, donor+1)
			donor++
		case share[last] < mean:
			topUp(last, donor)
			last--
		default:
			last--
		}
	}
	return z, nil
}

// fill sets row to distinct columns. taken is a bit for each column, clear before and after.
func (z *zipf) fill(row []uint32, taken []uint64, random stream) {
	// After this many repeats running, little is left to draw, and the row takes its likeliest free column.
	const maxRepeats = 16
	free, repeats := 0, 0
	for k := 0; k < len(row); {
		at, coin := random.below(len(z.cells))
		cell := z.cells[at]
		kept := uint32((int64(coin) - int64(cell.keep)) >> 63) // a mask, since a branch on the coin cannot be predicted
		column := uint32(at)&kept | cell.alias&^kept
		if repeats >= maxRepeats {
			column = z.ranked[free]
			free++
		}
		word := taken[column/64]
		taken[column/64] = word | 1<<(column%64)
		repeated := int(word >> (column % 64) & 1)
		row[k] = column
		k += 1 - repeated
		repeats = (repeats + 1) * repeated
	}
	for _, column := range row {
		taken[column/64] = 0
	}
}

// sortScattered sets sorted to the columns of a row, which are scattered evenly below a limit.
// A pass into twice as many buckets leaves little for an insertion sort to do.
func sortScattered(sorted, row []uint32, limit int, buckets []int32) {
	clear(buckets)
	scale := uint64(len(buckets)-1) << 32 / uint64(limit)
	for _, column := range row {
		buckets[uint64(column)*scale>>32+1]++
	}
	start := int32(0)
	for b, size := range buckets {
		start += size
		buckets[b] = start
	}
	for _, column := range row {
		at := &buckets[uint64(column)*scale>>32]
		sorted[*at] = column
		*at++
	}
	for k, column := range sorted {
		for ; k > 0 && sorted[k-1] > column; k-- {
			sorted[k] = sorted[k-1]
		}
		sorted[k] = column
	}
}
