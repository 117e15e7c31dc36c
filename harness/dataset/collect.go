package dataset

import (
	"context"
	"errors"
	"io"
	"sync"

	"github.com/simdsgd/simdsgd"
)

// chunkBytes is about how much of a file a goroutine takes on at a time. It stays in the core's cache.
const chunkBytes = 256 << 10

// chunk is whole rows of a file.
type chunk struct {
	// data has room for [slack] more bytes. If it is text, it ends in a line break.
	data []byte
	// line is the number of the first line, or row.
	line int
}

// parser turns a chunk into rows. Each goroutine has its own.
type parser[T simdsgd.Float] func(chunk) (*block[T], error)

// collect parses a file on all cores. They take turns to call next, which fills
// the buffer that it is given, or a larger one, and ends with io.EOF. Of several
// errors, the one that comes first in the file is returned.
func collect[T simdsgd.Float](ctx context.Context, j *job, in *input, next func(buffer []byte) (chunk, error), newParser func() parser[T]) ([]*block[T], error) {
	var (
		reading sync.Mutex // guards next and taken
		taken   int

		results  sync.Mutex // guards the rest
		blocks   []*block[T]
		budget   = budget{job: j, file: in.raw}
		failure  error
		failedAt int
	)
	running, stop := context.WithCancel(ctx)
	defer stop()
	take := func(buffer []byte) (chunk, int, error) {
		reading.Lock()
		defer reading.Unlock()
		if running.Err() != nil {
			return chunk{}, 0, io.EOF
		}
		c, err := next(buffer)
		if err != nil {
			stop()
		}
		taken++
		return c, taken - 1, err
	}
	finish := func(at int, b *block[T], err error) {
		results.Lock()
		defer results.Unlock()
		if err == nil {
			blocks = append(blocks, make([]*block[T], max(0, at+1-len(blocks)))...)
			blocks[at] = b
			err = budget.spend(b.bytes(), len(b.ends))
		}
		if err != nil && (failure == nil || at < failedAt) {
			failure, failedAt = err, at
			stop()
		}
	}
	var workers sync.WaitGroup
	for range cores() {
		workers.Go(func() {
			var buffer []byte
			parse := newParser()
			for {
				c, at, err := take(buffer)
				if errors.Is(err, io.EOF) {
					return
				}
				var b *block[T]
				if buffer = c.data; err == nil {
					b, err = parse(c)
				}
				finish(at, b, err)
			}
		})
	}
	workers.Wait()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return blocks, failure
}

// budget stops the reading of a file that will not fit in memory.
type budget struct {
	job        *job
	file       *meteredReader
	held, rows int64
	room       float64 // 0 until it matters
}

func (b *budget) spend(bytes int64, rows int) error {
	// A file is refused early once its start, of this much data, points to twice the memory.
	const sampleBytes = 128 << 20
	const rowBytes = 16 // the least that a matrix adds for a row
	b.held, b.rows = b.held+bytes, b.rows+int64(rows)
	need := float64(b.held + rowBytes*b.rows)
	if need < smallBytes && b.job.MemoryLimit <= 0 {
		return nil
	}
	if b.room == 0 {
		b.room = b.job.room(b.held)
	}
	whole := need * float64(b.file.size) / float64(b.file.done.Load())
	switch {
	case whole > 2*b.room && need > min(sampleBytes, b.room):
		return tooLarge("about ", whole, b.room)
	case need > b.room:
		return tooLarge("more than ", need, b.room)
	}
	return nil
}
