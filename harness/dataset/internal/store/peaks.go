package store

import (
	"context"
	"math"
	"runtime"
	"slices"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/message"
	"github.com/simdsgd/simdsgd/internal/parallel"
)

// findPeaks returns the greatest magnitude in each slot. Unless exact is set, it may give 1 for every slot that is used.
func findPeaks[T simdsgd.Float](ctx context.Context, src *Source[T], exact bool) ([]T, error) {
	newReader, slotsOnly := src.NewReader, !exact && src.NewSlotReader != nil
	if slotsOnly {
		newReader = src.NewSlotReader
	}
	var parts [][]T
	// Each worker has a peak for every slot, which must stay small beside the data.
	workers := min(runtime.GOMAXPROCS(0), max(2, 4*smallBytes/16/max(1, src.Slots)))
	err := parallel.For(ctx, src.Blocks, workers, func() func(int) error {
		read, part, done := newReader(), make([]T, src.Slots), false
		parts = append(parts, part)
		return func(block int) error {
			if !done {
				read(block, func(_ int, slot []uint32, value []T, _ T) { raisePeaks(part, slot, value) })
				done = slotsOnly && !slices.Contains(part, 0)
			}
			return nil
		}
	})
	peaks := parts[0]
	for _, part := range parts[1:] {
		for slot, peak := range part {
			peaks[slot] = max(peaks[slot], peak)
		}
	}
	return peaks, err
}

func raisePeaks[T simdsgd.Float](peaks []T, slot []uint32, value []T) {
	for k, v := range value[:len(slot)] {
		if magnitude := T(math.Abs(float64(v))); magnitude > peaks[slot[k]] {
			peaks[slot[k]] = magnitude
		}
	}
}

// warnOfScale names the largest column if it is far larger than a quarter of the others. The
// step must suit the largest, so one that is r times smaller learns r² times slower.
func warnOfScale[T simdsgd.Float](peaks []T, numbers []int64, listed Columns, log *message.Log) {
	const ratio = 100
	if len(peaks) < 2 {
		return
	}
	largest, small := slices.Max(peaks), 0
	for _, peak := range peaks {
		if float64(peak) <= float64(largest)/ratio {
			small++
		}
	}
	if 4*small >= len(peaks) {
		log.Warn("%s reaches %.6g, at least %d times as much as %d of the %d columns, so SGD will crawl: use Options.Scale=columns, or Options.Drop if it is no feature",
			listed.Find(numbers[slices.Index(peaks, largest)]), float64(largest), ratio, small, len(peaks))
	}
}
