package rows

import (
	"fmt"
	"math"
	"unsafe"

	"github.com/simdsgd/simdsgd/internal/mem"
	"github.com/simdsgd/simdsgd/internal/pure"
	"github.com/simdsgd/simdsgd/internal/rows/abi"
)

// SparseBytes returns about the memory that [NewSparse] would take for that many nonzeros in all.
func SparseBytes[T Float](rows int, nonzeros int64) float64 {
	f := abi.Format{Values: numberOf[T](), IndexBytes: 4}
	elements := float64(nonzeros) + float64(rows)*(abi.GroupLength-1)
	return elements*float64(f.ElementBytes()) + float64(rows)*float64(f.HeadOffset()+8+mem.SizeOf[T]())
}

// NewSparse returns sparse rows of zeros, of which row i has room for exactly counts[i] elements.
func NewSparse[T Float](columns int, counts []int32) (*Store[T], error) {
	for i, count := range counts {
		if count < 0 || int(count) > columns {
			return nil, fmt.Errorf("row %d cannot have %d elements in %d columns", i, count, columns)
		}
	}
	s := &Store[T]{
		Shape: Shape{format: abi.Format{Values: numberOf[T](), IndexBytes: 4}, columns: columns},
		rows:  len(counts), counts: append([]int32{}, counts...),
	}
	if err := s.layOut(counts, true); err != nil {
		return nil, err
	}
	s.coldElements = s.longestTail
	return s, nil
}

// layOut places sparse rows one after another, with tails of those lengths.
func (s *Store[T]) layOut(tails []int32, forAssembly bool) error {
	// The assembly takes two groups of float32 at once. A branch for an odd one would often be mispredicted.
	s.tailMultiple = abi.GroupLength
	if forAssembly && s.format.Values == abi.Float32 && sum(tails) > 1.5*abi.GroupLength*float64(s.rows) {
		s.tailMultiple *= 2
	}
	multiple := int64(s.tailMultiple)
	sizeOf := func(tail int32) int64 {
		return int64(s.format.HeadOffset()+s.denseBytes) + mem.RoundUp(int64(tail), multiple)*int64(s.format.ElementBytes())
	}
	var total int64
	var longest int32
	for _, tail := range tails {
		total += sizeOf(tail)
		longest = max(longest, tail)
	}
	s.longestTail = int(mem.RoundUp(int64(longest), multiple))
	if err := checkShape(s.rows, s.columns, slotSlack*float64(total)); err != nil {
		return err
	}
	fits := func(slot int64) bool { return float64(slot)*float64(s.rows) <= slotSlack*float64(total) }
	switch slot := sizeOf(longest); {
	case fits(mem.RoundUp(slot, abi.LineBytes)) && mem.RoundUp(slot, abi.LineBytes)-slot < abi.LineBytes/4:
		s.stride = int(mem.RoundUp(slot, abi.LineBytes))
	case fits(slot):
		s.stride = int(slot)
	default:
		// Rows start on multiples of a unit, which grows until their offsets fit 32 bits.
		unit := int64(8)
		for total/unit+int64(s.rows) > math.MaxUint32 {
			unit *= 2
		}
		s.stride, s.offsets = int(unit), mem.Aligned[uint32](s.rows+1)
		for i, tail := range tails {
			s.offsets[i+1] = s.offsets[i] + uint32(mem.RoundUp(sizeOf(tail), unit)/unit)
		}
	}
	s.allocate(s.start(s.rows))
	return nil
}

// slotSlack is how much more memory rows may take in slots of one size. They
// then need no table of offsets, whose cache misses cost a sixth of a step.
const slotSlack = 1.125

// SetSparse copies in row i, if it has the room. squares is the sum of the squares of its values.
func (s *Store[T]) SetSparse(i int, index []int32, value []T, squares, label T) error {
	s.checkRow(i)
	if s.packed {
		return errPacked
	}
	if len(index) != int(s.counts[i]) {
		return fmt.Errorf("row %d has room for %d elements, not %d", i, s.counts[i], len(index))
	}
	err := pure.CheckSparse(s.columns, index, len(value))
	if err == nil {
		err = s.admit(value, squares, label)
	}
	if err != nil {
		return fmt.Errorf("row %d: %w", i, err)
	}
	putTail[int32](s, i, index, value)
	s.putLabel(i, label)
	return nil
}

// putTail writes the tail of row i, with its padding.
func putTail[I pure.Index, T Float](s *Store[T], i int, index []int32, value []T) {
	count := mem.RoundUp(len(index), s.tailMultiple)
	*(*uint32)(mem.Address(s.data[s.start(i):])) = uint32(count)
	r, padding := s.row(i), count-len(index)
	indices := mem.View[I](r.indices, count)
	for k := range padding {
		indices[k] = I(index[0])
	}
	for k, j := range index {
		indices[padding+k] = I(j)
	}
	copy(mem.View[T](r.values, count)[padding:], value)
}

// withoutPadding returns r, which is row i, without the padding of its tail if that is known.
func (s *Store[T]) withoutPadding(r row, i int) row {
	if s.counts == nil || r.count == 0 { // a row that was never set is empty
		return r
	}
	padding := r.count - int(s.counts[i])
	return row{r.dense, unsafe.Add(r.indices, 4*padding), unsafe.Add(r.values, padding*mem.SizeOf[T]()), r.count - padding}
}

// plainTail returns row i of unpacked sparse rows, without its padding.
func (s *Store[T]) plainTail(i int) (index []int32, value []T) {
	r := s.withoutPadding(s.row(i), i)
	return mem.View[int32](r.indices, r.count), mem.View[T](r.values, r.count)
}

// Renumber moves each column j to to[j], which the caller has checked to be a permutation.
func (s *Store[T]) Renumber(to []int32) {
	if s.packed {
		order := make([]int32, s.columns)
		for j, column := range to {
			order[column] = int32(s.stored(j))
		}
		s.setOrder(order)
		return
	}
	for i := range s.rows {
		r := s.row(i)
		index := mem.View[int32](r.indices, r.count)
		for k, j := range index {
			index[k] = to[j]
		}
	}
}
