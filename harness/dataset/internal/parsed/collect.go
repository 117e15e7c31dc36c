package parsed

import (
	"context"
	"errors"
	"io"
	"runtime"
	"sync"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/message"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/store"
	"github.com/simdsgd/simdsgd/internal/parallel"
)

// ChunkBytes is about how much of a file a goroutine takes on at a time. It stays in the core's cache.
const ChunkBytes = 256 << 10

// Chunk is whole rows of a file.
type Chunk struct {
	// Data, if it is text, ends in a line break and has room for [number.Slack] more bytes.
	Data []byte
	// Line is the number of the first line, or row.
	Line int
}

// Format is an open file whose format and columns are known.
type Format struct {
	// Next returns the next chunk, in buffer if that is large enough, and then io.EOF. Its calls do not overlap.
	Next func(buffer []byte) (Chunk, error)
	// Parse adds the rows in the data of a chunk to the batch. Its calls overlap, each with a batch of its own.
	Parse func(b *Batch, data []byte) error
	// Listed is every feature column, if the format lists them.
	Listed store.Columns
	// Drop is the indices to leave out after parsing.
	Drop []Span
	// Confirm, if set, checks what was guessed from the start of the file against all its rows.
	// hasTwoValues takes the index of a column, or 0 for the labels.
	Confirm func(rows int, hasTwoValues func(index uint32) bool) error
}

// Collect parses all rows on all cores. Of several errors, it returns the one that comes first in the file.
func Collect[T simdsgd.Float](ctx context.Context, format Format, options Options, log *message.Log) (*Rows[T], error) {
	type outcome struct {
		block *block[T]
		err   error
	}
	var (
		mutex    sync.Mutex // guards format.Next, outcomes and budget
		outcomes []*outcome // in the order of the file
		budget   = store.Budget{Limit: options.Limit}
		batches  []*Batch
	)
	const untilEOF = 1 << 30
	_ = parallel.For(ctx, untilEOF, runtime.GOMAXPROCS(0), func() func(int) error { // outcomes has the errors
		batch := &Batch{Options: options, summary: newSummary()}
		batches = append(batches, batch)
		var chunk Chunk
		var spent int64 // on the block that this worker made last
		return func(int) error {
			mutex.Lock()
			o := &outcome{err: budget.Spend(spent, log.Share())}
			if o.err == nil {
				chunk, o.err = format.Next(chunk.Data)
			}
			outcomes = append(outcomes, o)
			mutex.Unlock()
			if o.err == nil {
				batch.Line = chunk.Line
				o.err = format.Parse(batch, chunk.Data)
			}
			if o.err == nil {
				const rowBytes = 8 // the least by which a row of a matrix is larger than one of a block
				o.block = pack[T](batch, format.Drop)
				spent = o.block.bytes() + rowBytes*int64(len(o.block.lengths))
			}
			return o.err
		}
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	rows := &Rows[T]{listed: format.Listed, missing: options.Missing, summary: newSummary()}
	first := 0
	for _, o := range outcomes {
		if errors.Is(o.err, io.EOF) {
			break
		}
		if o.err != nil {
			return nil, o.err
		}
		o.block.first = first
		first += len(o.block.lengths)
		rows.blocks = append(rows.blocks, o.block)
	}
	for _, b := range batches {
		rows.summary.merge(b.summary)
	}
	rows.summary.noteLeftOut(format.Drop, log)
	return rows, rows.check(format, options.MixedLabels)
}
