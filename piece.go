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

// whole returns all the draws as one piece.
func (s *storage[T]) whole(draws []int32) piece[T] { return piece[T]{s, draws, 0, len(draws)} }

// cut yields the rows of p in pieces of that length, the last perhaps shorter.
func (p piece[T]) cut(length int) iter.Seq[piece[T]] {
	return func(yield func(piece[T]) bool) {
		for done := 0; done < p.count; done += length {
			if !yield(piece[T]{p.storage, p.draws, p.first + done, min(length, p.count-done)}) {
				return
			}
		}
	}
}

func (s *storage[T]) pieces(draws []int32) iter.Seq[piece[T]] { return s.whole(draws).cut(s.pieceRows) }
