package optimum

import (
	"context"
	"math/bits"
	"runtime"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/internal/parallel"
)

const (
	maxChunk   = 512       // rows
	chunkBytes = 128 << 10 // little enough to be in the L2 cache for a second kernel
	maxShards  = 64
)

// A scanner makes passes over rows, in parallel, and adds up what they find. It
// cuts the rows into shards by their size alone, and adds the shards in order, so
// rounding is the same on any number of cores.
type scanner struct {
	ctx      context.Context
	rowBytes int
	shards   [maxShards]chunk
	// work counts the bytes read. Unlike time, it is the same on every machine.
	work   float64
	budget float64 // the work at which a solve gives up
}

// A chunk is consecutive positions of one shard in a list of rows, and where to add their results.
type chunk struct {
	from, to int
	shard    int
	sum      []float64
	totals   totals
	scratch  *[2][maxChunk]float64
}

type totals [4]float64

func newScanner[T simdsgd.Float](ctx context.Context, m simdsgd.Matrix[T]) *scanner {
	return &scanner{ctx: ctx, rowBytes: int(m.Bytes()/int64(m.Rows())) + 1}
}

func (s *scanner) exhausted() bool { return s.work > s.budget || s.ctx.Err() != nil }

func (s *scanner) chunkLength() int { return min(max(chunkBytes/s.rowBytes, 4), maxChunk) }

// pass visits positions 0 to count−1. It sets sum, which may be nil, to the sum
// of what the visits add to chunk.sum, and returns that of the totals they set.
// Once the context is cancelled it returns early, and its results mean nothing.
func (s *scanner) pass(count int, sum []float64, visit func(*chunk)) totals {
	bytes := float64(count) * float64(s.rowBytes)
	s.work += bytes + float64(8*len(sum))
	// The shards' own sums take at most an eighth of the memory of their rows.
	most := min(maxShards, bytes/chunkBytes, max(2, bytes/float64(64*len(sum)+1)))
	shards := s.shards[:1<<(bits.Len(uint(max(1, most)))-1)]
	length := s.chunkLength()

	// The only error is the context's, for which every caller checks.
	_ = parallel.Each(s.ctx, len(shards), runtime.GOMAXPROCS(0), func(shard int) error {
		c := &shards[shard]
		c.shard = shard
		if c.scratch == nil {
			c.scratch = new([2][maxChunk]float64)
		}
		if cap(c.sum) < len(sum) {
			c.sum = simdsgd.Aligned[float64](len(sum))
		}
		c.sum = c.sum[:len(sum)]
		clear(c.sum)
		own := *c
		var total totals
		start, end := partStart(count, shard, len(shards)), partStart(count, shard+1, len(shards))
		for own.from = start; own.from < end && s.ctx.Err() == nil; own.from = own.to {
			own.to, own.totals = own.from+min(length, end-own.from), totals{}
			visit(&own)
			total.add(own.totals)
		}
		c.totals = total
		return nil
	})
	if s.ctx.Err() != nil {
		return totals{}
	}

	total := shards[0].totals
	copy(sum, shards[0].sum)
	for _, c := range shards[1:] {
		simdsgd.Axpy(1, c.sum, sum)
		total.add(c.totals)
	}
	return total
}

func (t *totals) add(u totals) {
	for k := range t {
		t[k] += u[k]
	}
}

// partStart returns where part k of count things, cut into that many parts, starts.
func partStart(count, k, parts int) int { return int(int64(count) * int64(k) / int64(parts)) }
