package rows

import (
	"fmt"
	"math"
	"unsafe"

	"github.com/simdsgd/simdsgd/internal/mem"
	"github.com/simdsgd/simdsgd/internal/rows/abi"
)

// Piece is a range of checked draws. Assembly cannot be preempted, so a long piece is cut with [Piece.Part] before a call.
type Piece struct {
	// Four words, so that Go keeps a Piece in registers.
	draws []int32 // all checked; those after the piece are there to be prefetched
	count int
}

const (
	// MaxPiece is the most rows in one call.
	MaxPiece   = 1024
	pieceBytes = 256 << 10 // little enough to stay in the L2 cache for a second pass
)

// StepRows returns how many rows one call of a step kernel should take. It begins and
// ends with a pass that is not fused, so even long rows come several at a time.
func (s *Store[T]) StepRows() int { return max(s.pieceRows, min(32, (8<<20)/s.rowBytes)) }

// Draws returns the numbers of the rows.
func (p Piece) Draws() []int32 { return p.draws[:p.count] }

// Len returns how many rows there are.
func (p Piece) Len() int { return p.count }

// Slice returns the rows of p from one place up to another.
func (p Piece) Slice(from, to int) Piece {
	_ = p.Draws()[from:to:p.count]
	return Piece{p.draws[from:], to - from}
}

// Part returns that many rows of p from a place on, or as many as are left.
// Loops call it in place of an iterator, through which the draws would escape to the heap.
func (p Piece) Part(at, length int) Piece { return p.Slice(at, min(at+length, p.count)) }

// Check returns the draws as one piece, if each is a row, and tells the race detector that those rows are read.
func (s *Store[T]) Check(draws []int32) (Piece, error) {
	s.checkInUse()
	rows, rest := uint32(s.rows), draws
	for !mem.RaceEnabled && len(rest) >= 4 && uint32(rest[0]) < rows && uint32(rest[1]) < rows && uint32(rest[2]) < rows && uint32(rest[3]) < rows {
		rest = rest[4:]
	}
	for _, i := range rest {
		if uint32(i) >= rows {
			return Piece{}, fmt.Errorf("row %d of a matrix with %d rows", i, rows)
		}
		if mem.RaceEnabled {
			mem.RaceRead(s.data[s.start(int(i)):s.start(int(i)+1)])
			mem.RaceRead(s.labels[i : i+1])
		}
	}
	return Piece{draws, len(draws)}, nil
}

// The tuning of the prefetches, which depends only on sizes in bytes.
const (
	// Dense rows are prefetched this far ahead, which covers the latency of memory,
	// and again at half the distance.
	farBytes, maxFar = 16 << 10, 24
	// The same two distances within a long row.
	longFarBytes, longNearBytes = 8 << 10, 2560
	// Sparse steps are slower, so they need less.
	sparseFarBytes, maxSparseFar = 5 << 10, 14
	// Prefetching the weights of a sparse row costs a fifth of a step, and pays
	// once they no longer stay in the L3 cache beside the rows that stream through it.
	// That is for 4 bytes a column; with more, fewer hot columns share a line, and it pays sooner.
	coldBytes = 3 << 20
)

// tuning is the distances at which the kernels prefetch.
type tuning struct {
	prefetchScale       float64
	farRows             int
	farInRow, nearInRow int // in bytes
}

// SetPrefetch sets the distances to that multiple of their defaults.
func (s *Store[T]) SetPrefetch(scale float64) {
	far := min(1+farBytes/s.rowBytes, maxFar)
	if s.format.Sparse() {
		far = min(3+sparseFarBytes/s.rowBytes, maxSparseFar)
	}
	scaled := func(n int) int { return max(1, int(math.Round(scale*float64(n)))) }
	s.tuning = tuning{scale, scaled(far), scaled(longFarBytes), scaled(longNearBytes)}
}

// prepare sets the arguments that every kernel needs, for weights of that many bytes a column.
// It sets them one by one: a literal would be built elsewhere and copied, which shows in short calls.
func (s *Store[T]) prepare(c *abi.Call, columnBytes int) {
	c.Rows, c.Labels, c.Offsets = mem.Address(s.data), mem.Address(s.labels), mem.Address(s.offsets)
	c.Stride, c.DenseBytes = s.stride, s.denseBytes
	c.Far, c.Near = abi.DrawBytes*s.farRows, abi.DrawBytes*max(1, s.farRows/2)
	if s.format.Sparse() {
		c.Near = abi.DrawBytes * (s.farRows / 3)
		if int64(s.columns)*int64(columnBytes*columnBytes/4) > coldBytes {
			c.ColdElements = s.coldElements
			if columnBytes > 4 { // then even the warm ones do not stay
				c.ColdElements = s.longestTail
			}
		}
	}
}

// bounds returns the first and the last draw of p, and the last that may be read.
func (p Piece) bounds() (first, last, lastKnown unsafe.Pointer) {
	return unsafe.Pointer(&p.draws[0]), unsafe.Pointer(&p.draws[p.count-1]), unsafe.Pointer(&p.draws[len(p.draws)-1])
}
