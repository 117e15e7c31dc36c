package store

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"slices"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/message"
	"github.com/simdsgd/simdsgd/internal/parallel"
)

// survey is what must be known of all the rows before the first can be stored.
type survey struct {
	lengths []int32   // the nonzeros of each row
	rows    []int32   // for each slot, the rows that use it
	peaks   []float64 // for each slot, the greatest magnitude; nil or zeros if not measured
}

// newSurvey looks at every row. Unless needPeaks is set, it takes the source's shortcuts, which measure no values.
func newSurvey[T simdsgd.Float](ctx context.Context, src *Source[T], needPeaks bool) (survey, error) {
	if src.Full && !needPeaks {
		return survey{lengths: slices.Repeat([]int32{int32(src.Slots)}, src.Rows), rows: slices.Repeat([]int32{int32(src.Rows)}, src.Slots)}, nil
	}
	type tally struct {
		rows int32
		peak T
	}
	var parts [][]tally
	lengths := make([]int32, src.Rows)
	// Each worker has a tally of every slot, which must stay small beside the data.
	workers := min(runtime.GOMAXPROCS(0), max(2, 4*smallBytes/16/max(1, src.Slots)))
	err := parallel.For(ctx, src.Blocks, workers, func() func(int) error {
		read, part := src.Open(needPeaks), make([]tally, src.Slots)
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
	s := survey{lengths, make([]int32, src.Slots), make([]float64, src.Slots)}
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

// warnOfScale names the largest column if it dwarfs a quarter of the others. The
// step must suit the largest, so one that is r times smaller learns r² times slower.
func (s survey) warnOfScale(used []int32, column func(slot int) Column, log *message.Log) {
	const crawl = 100
	if s.peaks == nil || len(used) < 2 {
		return
	}
	largest := slices.MaxFunc(used, func(a, b int32) int { return cmp.Compare(s.peaks[a], s.peaks[b]) })
	dwarfed := 0
	for _, slot := range used {
		if s.peaks[slot] <= s.peaks[largest]/crawl {
			dwarfed++
		}
	}
	if 4*dwarfed < len(used) || s.peaks[largest] == 0 {
		return
	}
	log.Warn("%s reaches %.6g, at least %d times as much as %d of the %d columns, so SGD will crawl: use Options.Scale=columns, or Options.Drop if it is no feature",
		column(int(largest)), s.peaks[largest], crawl, dwarfed, len(used))
}
