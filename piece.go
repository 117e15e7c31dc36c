package simdsgd

import "iter"

// piece is the rows of one call into assembly, which cannot be preempted.
type piece[T Float] struct {
	*storage[T]
	draws        []int32 // all checked; those after the piece are there to be prefetched
	first, count int
}

func (p piece[T]) own() []int32 { return p.draws[p.first:][:p.count] }

const (
	maxPiece   = 1024      // rows
	pieceBytes = 256 << 10 // little enough to stay in the L2 cache for a second pass
)

func (s *storage[T]) pieces(draws []int32) iter.Seq[piece[T]] {
	return func(yield func(piece[T]) bool) {
		for first := 0; first < len(draws); first += s.pieceRows {
			if !yield(piece[T]{s, draws, first, min(s.pieceRows, len(draws)-first)}) {
				return
			}
		}
	}
}
