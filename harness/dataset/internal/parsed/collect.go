package parsed

import (
	"context"
	"errors"
	"io"
	"maps"
	"runtime"
	"slices"
	"sync"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/memory"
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
	// NewParser returns a function for one goroutine, which adds the rows of a chunk to the batch.
	NewParser func(*Batch) func(Chunk) error
	// Listed is every feature column, if the format lists them.
	Listed store.Columns
	// Drop is the indices to leave out after parsing.
	Drop []Span
	// Confirm, if set, checks what was guessed from the start of the file against all its rows.
	// hasTwoValues takes the index of a column, or 0 for the labels.
	Confirm func(rows int, hasTwoValues func(index uint32) bool) error
}

// Options are the choices that hold for every format.
type Options struct {
	Missing Missing
	// MixedLabels allows both words and numbers as labels.
	MixedLabels bool
	Limit       memory.Limit
	// Done returns the share of the file that has been read.
	Done func() float64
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
		budget   = memory.Budget{Limit: options.Limit}
		batches  []*Batch
	)
	// take accounts for the block that a worker made last, and gives it the next chunk.
	take := func(buffer []byte, spent int64) (chunk Chunk, o *outcome) {
		mutex.Lock()
		defer mutex.Unlock()
		o = &outcome{err: budget.Spend(spent, options.Done())}
		if o.err == nil {
			chunk, o.err = format.Next(buffer)
		}
		outcomes = append(outcomes, o)
		return chunk, o
	}
	const untilEOF = 1 << 30
	_ = parallel.For(ctx, untilEOF, runtime.GOMAXPROCS(0), func() func(int) error { // outcomes has the errors
		batch := &Batch{missing: options.Missing, summary: newSummary()}
		batches = append(batches, batch)
		parse := format.NewParser(batch)
		var buffer []byte
		var spent int64
		return func(int) error {
			chunk, o := take(buffer, spent)
			if o.err == nil {
				o.err = parse(chunk)
			}
			if o.err == nil {
				const rowBytes = 8 // the least by which a row of a matrix is larger than one of a block
				o.block = pack[T](batch, format.Drop)
				buffer, spent = chunk.Data, o.block.bytes()+rowBytes*int64(len(o.block.ends))
			}
			return o.err
		}
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	rows := &Rows[T]{listed: format.Listed, missing: options.Missing, summary: newSummary()}
	for _, o := range outcomes {
		if errors.Is(o.err, io.EOF) {
			break
		}
		if o.err != nil {
			return nil, o.err
		}
		rows.blocks = append(rows.blocks, o.block)
	}
	for _, b := range batches {
		rows.summary.merge(b.summary)
	}
	noteSkipped(batches, log)
	rows.noteDropped(format.Drop, log)
	return rows, rows.check(format, options.MixedLabels)
}

func noteSkipped(batches []*Batch, log *message.Log) {
	counts := map[string]int{}
	for _, b := range batches {
		counts["comment line"] += b.Skipped.Comments
		counts["blank row"] += b.Skipped.EmptyRows
		counts["qid or sid field"] += b.Skipped.Identifiers
	}
	for _, noun := range slices.Sorted(maps.Keys(counts)) {
		if counts[noun] > 0 {
			log.Note("passed over %s", message.Count(counts[noun], noun))
		}
	}
}

func (r *Rows[T]) noteDropped(drop []Span, log *message.Log) {
	var found []Span
	for _, span := range drop {
		if r.summary.dropped[span] {
			found = append(found, span)
		} else {
			log.Warn("Options.Drop=%s has no effect: no row has a value there", span)
		}
	}
	if found != nil {
		log.Note("left out the indices %s", message.List(found, Span.String))
	}
}
