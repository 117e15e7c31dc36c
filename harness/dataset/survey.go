package dataset

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/simdsgd/simdsgd"
)

// survey is what must be known of all the rows before the first can be stored.
type survey struct {
	lengths []int32   // the nonzeros of each row
	rows    []int32   // for each slot, the rows that use it
	peaks   []float64 // for each slot, the greatest magnitude; nil if not measured
}

func newSurvey[T simdsgd.Float](ctx context.Context, src *source[T]) (survey, error) {
	type tally struct {
		rows int32
		peak T
	}
	var parts [][]tally
	lengths := make([]int32, src.rows)
	// Each worker has a tally of every slot, which must stay small beside the data.
	workers := min(cores(), max(2, 4*smallBytes/16/max(1, src.slots)))
	err := inParallel(ctx, src.blocks, workers, func() func(int) error {
		read, part := src.open(), make([]tally, src.slots)
		parts = append(parts, part)
		return func(block int) error {
			read(block, func(row int, slot []uint32, value []T, _ T) {
				lengths[row] = int32(len(slot))
				for k, v := range value[:len(slot)] {
					t := &part[slot[k]]
					t.rows++
					if magnitude := T(math.Abs(float64(v))); magnitude > t.peak {
						t.peak = magnitude
					}
				}
			})
			return nil
		}
	})
	s := survey{lengths, make([]int32, src.slots), make([]float64, src.slots)}
	for _, part := range parts {
		for slot, t := range part {
			s.rows[slot] += t.rows
			s.peaks[slot] = max(s.peaks[slot], float64(t.peak))
		}
	}
	return s, err
}

// used returns the slots that hold a nonzero, and the count of nonzeros.
func (s survey) used() (slots []int32, nonzeros int64) {
	for slot, rows := range s.rows {
		if rows > 0 {
			slots = append(slots, int32(slot))
			nonzeros += int64(rows)
		}
	}
	return slots, nonzeros
}

// byFrequency returns the place of each column in the order of falling frequency. Ties keep their order.
func byFrequency(frequency []int32) []int32 {
	keys := make([]uint64, len(frequency))
	for column, rows := range frequency {
		keys[column] = uint64(math.MaxInt32-rows)<<32 | uint64(column)
	}
	slices.Sort(keys)
	place := make([]int32, len(keys))
	for i, key := range keys {
		place[uint32(key)] = int32(i)
	}
	return place
}

// scaleWarning names the largest column if it dwarfs a quarter of the others. The
// step must suit the largest, so one that is r times smaller learns r² times slower.
func (s survey) scaleWarning(used []int32, column func(slot int) Column) []string {
	const crawl = 100
	if s.peaks == nil || len(used) < 2 {
		return nil
	}
	largest := slices.MaxFunc(used, func(a, b int32) int { return cmp.Compare(s.peaks[a], s.peaks[b]) })
	dwarfed := 0
	for _, slot := range used {
		if s.peaks[slot] <= s.peaks[largest]/crawl {
			dwarfed++
		}
	}
	if 4*dwarfed < len(used) {
		return nil
	}
	return []string{fmt.Sprintf("%s reaches %.6g, at least %d times as much as %d of the %d columns, so SGD will crawl: use --scale columns, or --drop it if it is no feature",
		column(int(largest)).describe(), s.peaks[largest], crawl, dwarfed, len(used))}
}
