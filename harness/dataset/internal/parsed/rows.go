package parsed

import (
	"context"
	"fmt"
	"math"
	"runtime"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/message"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/store"
	"github.com/simdsgd/simdsgd/internal/parallel"
)

// Rows is all the rows of a file, parsed but not yet stored.
type Rows[T simdsgd.Float] struct {
	// Words is the labels that are words, in order, or nil. Each row's label is then a position in it.
	Words []string

	blocks  []*block[T]
	summary summary
	listed  store.Columns
	missing string
}

// Source gives the columns their slots, fills in means, and returns the rows to be stored.
func (r *Rows[T]) Source(ctx context.Context, log *message.Log) (*store.Source[T], error) {
	src := &store.Source[T]{Blocks: len(r.blocks), Listed: r.listed, Columns: int64(len(r.listed)), NewReader: r.newReader}
	var nonzeros int64
	for _, b := range r.blocks {
		src.Held, nonzeros = src.Held+b.bytes(), nonzeros+int64(len(b.value))
	}
	released := store.Releaser(src.Held)
	src.Release = func(i int) {
		bytes := r.blocks[i].bytes()
		r.blocks[i] = nil
		released(bytes)
	}
	highest := int64(r.summary.highest)
	if r.listed == nil {
		src.Columns = highest
		if r.summary.zeroBased {
			src.Columns++
		}
	}

	// Indices serve as slots unless tables by slot would rival the data in size.
	if highest < min(1<<16+nonzeros/8, simdsgd.MaxDimension) {
		src.Slots, src.Number = int(highest)+1, func(slot int) int64 { return int64(slot) }
	} else if err := r.compact(ctx, src); err != nil {
		return nil, err
	}
	switch missing := r.summary.missing; {
	case missing == 0:
	case r.missing == MissingDrop:
		log.Note("left out %s with a missing value", message.Count(missing, "row"))
	case r.missing == MissingZero:
		log.Note("took zero for %s", message.Count(missing, "missing value"))
	default:
		log.Note("took the column's mean for %s", message.Count(missing, "missing value"))
		if err := r.fillMeans(ctx, src); err != nil {
			return nil, err
		}
	}
	src.Lengths = make([]int32, 0, r.summary.rows)
	for _, b := range r.blocks {
		src.Lengths = append(src.Lengths, b.lengths...)
	}
	return src, nil
}

func (r *Rows[T]) newReader() store.Reader[T] {
	var scratch []uint32
	return func(i int, visit store.Visitor[T]) {
		b, start := r.blocks[i], 0
		for row, length := range b.lengths {
			n := int(length)
			if n > len(scratch) {
				scratch = make([]uint32, 2*n)
			}
			b.gaps.unpack(scratch[:n], start)
			visit(b.first+row, scratch[:n], b.value[start:start+n], T(b.labels.numbers[row]))
			start += n
		}
	}
}

// visitWhile visits one block after another, for as long as more returns true.
func (r *Rows[T]) visitWhile(more func() bool, visit store.Visitor[T]) {
	read := r.newReader()
	for i := 0; i < len(r.blocks) && more(); i++ {
		read(i, visit)
	}
}

// rewrite lets edit change each row in place. It must keep the order of the indices. Zeros are left out.
func (r *Rows[T]) rewrite(ctx context.Context, src *store.Source[T], edit func(index []uint32, value []T)) error {
	return parallel.For(ctx, src.Blocks, runtime.GOMAXPROCS(0), func() func(int) error {
		var kept []uint32
		read := r.newReader()
		return func(i int) error {
			b := r.blocks[i]
			kept = kept[:0]
			read(i, func(row int, index []uint32, value []T, _ T) {
				edit(index, value)
				for k, v := range value {
					if v == 0 {
						b.lengths[row-b.first]--
						continue
					}
					b.value[len(kept)] = v
					kept = append(kept, index[k])
				}
			})
			src.Release(i)
			b.gaps, b.value = packGaps(kept, b.lengths), b.value[:len(kept)]
			r.blocks[i] = b
			return nil
		}
	})
}

// fillMeans replaces each NaN with the mean of its column's other values.
func (r *Rows[T]) fillMeans(ctx context.Context, src *store.Source[T]) error {
	means, missing := make([]float64, src.Slots), make([]int, src.Slots)
	// One goroutine sums, so that the rounding does not depend on their number.
	// It scales by a power of two, which is exact and keeps the sums finite.
	const scale = 1 << 32
	r.visitWhile(func() bool { return ctx.Err() == nil }, func(_ int, slot []uint32, value []T, _ T) {
		for k, v := range value {
			if math.IsNaN(float64(v)) {
				missing[slot[k]]++
			} else {
				means[slot[k]] += float64(float64(v) / scale)
			}
		}
	})
	for slot := range means {
		if missing[slot] == r.summary.rows {
			return fmt.Errorf("column %d has no value to take the mean of; leave it out with Options.Drop", src.Number(slot))
		}
		means[slot] = means[slot] / float64(r.summary.rows-missing[slot]) * scale
	}
	return r.rewrite(ctx, src, func(slot []uint32, value []T) {
		for k, v := range value {
			if math.IsNaN(float64(v)) {
				value[k] = T(means[slot[k]])
			}
		}
	})
}
