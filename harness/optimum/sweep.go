package optimum

import (
	"context"
	"math/bits"

	"github.com/simdsgd/simdsgd"
)

const (
	maxBlock   = 512       // rows
	blockBytes = 128 << 10 // little enough to be in the L2 cache for a second kernel
	maxShards  = 64
)

// A sweeper visits rows in parallel and adds up what the visits find. It cuts
// the rows into shards by their size alone, and adds the shards in order, so
// rounding is the same on any number of cores.
type sweeper struct {
	ctx      context.Context
	crew     crew
	rowBytes int
	shards   [maxShards]block
	// work counts the bytes swept: a clock that reads the same on every machine.
	work   float64
	budget float64 // the work at which a solve gives up
}

// A block is a run of positions in a list of rows, and where to add its results.
type block struct {
	from, to int
	shard    int
	sum      []float64
	totals   totals
	scratch  *[2][maxBlock]float64
}

type totals [4]float64

func newSweeper[T simdsgd.Float](ctx context.Context, m simdsgd.Matrix[T]) *sweeper {
	return &sweeper{ctx: ctx, rowBytes: int(m.Bytes()/int64(m.Rows())) + 1}
}

func (s *sweeper) exhausted() bool { return s.work > s.budget || s.ctx.Err() != nil }

func (s *sweeper) blockLength() int { return min(max(blockBytes/s.rowBytes, 4), maxBlock) }

// sweep visits positions 0 to count−1. It sets sum, which may be nil, to the sum
// of what the visits add to block.sum, and returns that of the totals they set.
// Once the context is cancelled it returns early, with partial sums.
func (s *sweeper) sweep(count int, sum []float64, visit func(*block)) totals {
	bytes := float64(count) * float64(s.rowBytes)
	s.work += bytes + float64(8*len(sum))
	// The shards' own sums take at most an eighth of the memory of their rows.
	most := min(maxShards, bytes/blockBytes, max(2, bytes/float64(64*len(sum)+1)))
	shards := s.shards[:1<<(bits.Len(uint(max(1, most)))-1)]
	length := s.blockLength()

	s.crew.run(len(shards), func(shard int) {
		b := &shards[shard]
		if b.shard = shard; b.scratch == nil {
			b.scratch = new([2][maxBlock]float64)
		}
		if cap(b.sum) < len(sum) {
			b.sum = simdsgd.Aligned[float64](len(sum))
		}
		b.sum = b.sum[:len(sum)]
		clear(b.sum)
		own := *b
		var total totals
		start, end := share(count, shard, len(shards)), share(count, shard+1, len(shards))
		for own.from = start; own.from < end && s.ctx.Err() == nil; own.from = own.to {
			own.to, own.totals = own.from+min(length, end-own.from), totals{}
			visit(&own)
			total.add(own.totals)
		}
		b.totals = total
	})

	total := shards[0].totals
	copy(sum, shards[0].sum)
	for _, b := range shards[1:] {
		simdsgd.Axpy(1, b.sum, sum)
		total.add(b.totals)
	}
	return total
}

func (t *totals) add(u totals) {
	for k := range t {
		t[k] += u[k]
	}
}

// share returns where part k of count things, cut into that many parts, starts.
func share(count, k, parts int) int { return int(int64(count) * int64(k) / int64(parts)) }
