package dataset

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/simdsgd/simdsgd"
)

// maxIndex is the highest index that a column can have.
const maxIndex = math.MaxUint32

// stage is all the rows of a file, read but not yet stored.
type stage[T simdsgd.Float] struct {
	blocks []*block[T]
	// listed is every feature column, for a source that lists them.
	listed []Column
	// drops, if set, picks the indices to leave out.
	drops func(index uint32) bool
}

// store finishes the work that had to wait for the last row, and builds the set.
func (s *stage[T]) store(ctx context.Context, j *job) (*Set[T], error) {
	var seen extent
	var rows, nonzeros int64
	for _, b := range s.blocks {
		seen.merge(b.extent)
		rows, nonzeros = rows+int64(len(b.ends)), nonzeros+int64(len(b.value))
	}
	switch {
	case rows == 0 && seen.missing > 0:
		return nil, errors.New("every row has a missing value, so --missing drop leaves none")
	case rows == 0:
		return nil, errNoRows
	case rows > simdsgd.MaxDimension:
		return nil, fmt.Errorf("there are more than %s", count(simdsgd.MaxDimension, "row"))
	}
	words, err := numberWords(s.blocks, kindOf([]byte(j.Positive)) == wordKind)
	if err != nil {
		return nil, err
	}
	if s.drops != nil {
		if err := s.rewrite(ctx, func(index []uint32, value []T) {
			for k := range index {
				if s.drops(index[k]) {
					value[k] = 0
				}
			}
		}); err != nil {
			return nil, err
		}
	}

	src := s.source()
	src.words, src.listed, src.columns = words, s.listed, int64(len(s.listed))
	if s.listed == nil {
		if src.columns = int64(seen.highest); seen.zeroBased {
			src.columns++
		}
	}
	// Indices serve as slots unless tables by slot would rival the data in size.
	if int64(seen.highest) < min(1<<16+nonzeros/8, simdsgd.MaxDimension) {
		src.slots, src.number = int(seen.highest)+1, func(slot int) int64 { return int64(slot) }
	} else if err := s.compact(ctx, src); err != nil {
		return nil, err
	}
	if seen.missing > 0 {
		if err := s.settleMissing(ctx, j, src, seen.missing); err != nil {
			return nil, err
		}
	}
	found, err := newSurvey(ctx, src)
	if err != nil {
		return nil, err
	}
	return store(ctx, j, src, found)
}

func (s *stage[T]) bytes() (total int64) {
	for _, b := range s.blocks {
		total += b.bytes()
	}
	return total
}

func (s *stage[T]) source() *source[T] {
	src := &source[T]{blocks: len(s.blocks), held: s.bytes(), phase: "storing"}
	firsts := make([]int, len(s.blocks))
	for i, b := range s.blocks {
		firsts[i] = src.rows
		src.rows += len(b.ends)
	}
	src.open = func() func(int, visitor[T]) {
		var scratch []uint32
		return func(i int, visit visitor[T]) { s.blocks[i].visit(firsts[i], &scratch, visit) }
	}
	memory := releaser{total: src.held}
	src.release = func(i int) {
		bytes := s.blocks[i].bytes()
		s.blocks[i] = nil
		memory.release(bytes)
	}
	return src
}

// rewrite lets edit change each row in place. It must keep the order of the indices. Zeros are left out.
func (s *stage[T]) rewrite(ctx context.Context, edit func(index []uint32, value []T)) error {
	src := s.source()
	return inParallel(ctx, src.blocks, cores(), func() func(int) error {
		var rows batch[T]
		read := src.open()
		return func(i int) error {
			rows.reset()
			read(i, func(row int, index []uint32, value []T, label T) {
				edit(index, value)
				for k, v := range value {
					rows.add(index[k], v)
				}
				rows.labels[0].addNumber(label, row)
				rows.endRow()
			})
			src.release(i)
			s.blocks[i] = rows.pack()
			return nil
		}
	})
}

// compact gives slots to just the indices that occur.
func (s *stage[T]) compact(ctx context.Context, src *source[T]) error {
	var parts []*slotTable
	err := inParallel(ctx, src.blocks, min(2, cores()), func() func(int) error { // each table is as large as the whole
		read, part := src.open(), newSlotTable()
		parts = append(parts, part)
		return func(i int) error {
			read(i, func(_ int, index []uint32, _ []T, _ T) { part.add(index) })
			return nil
		}
	})
	if err != nil {
		return err
	}
	slots := parts[0]
	for _, part := range parts[1:] {
		indices := part.indices()
		slices.Sort(indices) // in the order of their hashes, they would pile up
		for some := range slices.Chunk(indices, 1024) {
			slots.add(some)
		}
	}
	numbers := slots.number()
	src.slots, src.number = len(numbers), func(slot int) int64 { return int64(numbers[slot]) }
	return s.rewrite(ctx, func(index []uint32, _ []T) { slots.toSlots(index) })
}

// settleMissing tells the user what became of missing values, and fills in the means.
func (s *stage[T]) settleMissing(ctx context.Context, j *job, src *source[T], missing int) error {
	switch j.Missing {
	case MissingDrop:
		j.note("left out %s with a missing value", count(missing, "row"))
		return nil
	case MissingZero:
		j.note("took zero for %s", count(missing, "missing value"))
		return nil
	}
	j.note("took the column's mean for %s", count(missing, "missing value"))
	means, absent := make([]float64, src.slots), make([]int, src.slots)
	// One goroutine sums, so that the rounding does not depend on their number.
	// It scales by a power of two, which is exact and keeps the sums finite.
	const scale = 1 << 32
	err := inParallel(ctx, src.blocks, 1, func() func(int) error {
		read := src.open()
		return func(i int) error {
			read(i, func(_ int, slot []uint32, value []T, _ T) {
				for k, v := range value {
					if math.IsNaN(float64(v)) {
						absent[slot[k]]++
					} else {
						means[slot[k]] += product(float64(v), 1.0/scale)
					}
				}
			})
			return nil
		}
	})
	if err != nil {
		return err
	}
	for slot := range means {
		if absent[slot] == src.rows {
			return fmt.Errorf("column %d has no value to take the mean of; leave it out with --drop", src.number(slot))
		}
		means[slot] = means[slot] / float64(src.rows-absent[slot]) * scale
	}
	return s.rewrite(ctx, func(slot []uint32, value []T) {
		for k, v := range value {
			if math.IsNaN(float64(v)) {
				value[k] = T(means[slot[k]])
			}
		}
	})
}
