package parsed

import (
	"maps"
	"slices"

	"github.com/simdsgd/simdsgd/harness/dataset/internal/message"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/number"
)

// summary is what rounding and packing would hide about some rows.
type summary struct {
	rows      int
	missing   int    // values, or the rows left out for them
	highest   uint32 // index, even if its value is zero
	zeroBased bool
	// narrow holds the columns that every row has, and whose values lie close together.
	// They are few after the first rows, so watching them costs next to nothing.
	narrow []columnRange
	// underflowed holds the columns with a value that was rounded to zero.
	underflowed map[uint32]bool
	// dropped holds the spans that took out a value.
	dropped map[Span]bool
	// skipped counts what the parser passed over, by its noun.
	skipped map[string]int
}

type columnRange struct {
	index uint32
	number.Range
}

func newSummary() summary {
	return summary{underflowed: map[uint32]bool{}, dropped: map[Span]bool{}, skipped: map[string]int{}}
}

// widen takes in the ascending indices of a row.
func (s *summary) widen(index []uint32) {
	if len(index) > 0 {
		s.highest, s.zeroBased = max(s.highest, index[len(index)-1]), s.zeroBased || index[0] == 0
	}
}

// watchRows takes in the rows of a batch, of which it looks only at as many as it must.
func (s *summary) watchRows(b *Batch) {
	all, start := s.rows+len(b.lengths), int32(0)
	for _, length := range b.lengths {
		s.watch(1, b.Index[start:][:length], func(k int) number.Range { return number.RangeOf(b.Value[start:][k]) })
		start += length
		if len(s.narrow) == 0 {
			break
		}
	}
	s.rows = all
}

// watch takes in more rows, which all have the columns in index, with the values in rangeAt(k).
func (s *summary) watch(rows int, index []uint32, rangeAt func(k int) number.Range) {
	if s.rows == 0 {
		for _, column := range index {
			s.narrow = append(s.narrow, columnRange{index: column})
		}
	}
	s.rows += rows
	kept := s.narrow[:0]
	for _, c := range s.narrow {
		if k, found := slices.BinarySearch(index, c.index); found && c.Union(rangeAt(k)).Narrow() {
			kept = append(kept, columnRange{c.index, c.Union(rangeAt(k))})
		}
	}
	s.narrow = kept
}

func (s *summary) merge(other summary) {
	s.missing += other.missing
	s.highest, s.zeroBased = max(s.highest, other.highest), s.zeroBased || other.zeroBased
	maps.Copy(s.underflowed, other.underflowed)
	maps.Copy(s.dropped, other.dropped)
	for noun, n := range other.skipped {
		s.skipped[noun] += n
	}
	index := make([]uint32, len(other.narrow))
	for k, c := range other.narrow {
		index[k] = c.index
	}
	if other.rows > 0 {
		s.watch(other.rows, index, func(k int) number.Range { return other.narrow[k].Range })
	}
}

func (s *summary) noteLeftOut(drop []Span, log *message.Log) {
	for _, noun := range slices.Sorted(maps.Keys(s.skipped)) {
		log.Note("passed over %s", message.Count(s.skipped[noun], noun))
	}
	var found []Span
	for _, span := range drop {
		if s.dropped[span] {
			found = append(found, span)
		} else {
			log.Warn("Options.Drop=%s has no effect: no row has a value there", span)
		}
	}
	if found != nil {
		log.Note("left out the indices %s", message.List(found, Span.String))
	}
}
