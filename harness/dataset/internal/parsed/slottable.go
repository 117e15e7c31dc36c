package parsed

import (
	"context"
	"math/bits"
	"runtime"
	"slices"

	"github.com/simdsgd/simdsgd/harness/dataset/internal/store"
	"github.com/simdsgd/simdsgd/internal/mem"
	"github.com/simdsgd/simdsgd/internal/parallel"
)

// slotTable numbers the indices that occur among billions that might, as hashed features do.
// It is a hash table with linear probing, since a map would take most of the time to read such a file.
type slotTable struct {
	cells []slotCell // a power of two of them, at most half in use
	used  int
}

type slotCell struct {
	index uint32
	slot  uint32 // plus one; 0 in a free cell
}

func newSlotTable() *slotTable { return &slotTable{cells: make([]slotCell, 16)} }

func (t *slotTable) hash(index uint32) uint64 {
	at, _ := bits.Mul64(uint64(index)*0x9e3779b97f4a7c15, uint64(len(t.cells)))
	return at
}

// prefetch fetches the cells of many indices. With no branch between them, their cache misses overlap.
func (t *slotTable) prefetch(indices []uint32) {
	sum := uint32(0)
	for _, index := range indices {
		sum += t.cells[t.hash(index)].slot
	}
	runtime.KeepAlive(sum)
}

// cell returns the cell that has the index, or the free one where it belongs.
func (t *slotTable) cell(index uint32) *slotCell {
	at := t.hash(index)
	for t.cells[at].index != index && t.cells[at].slot != 0 {
		at = (at + 1) & uint64(len(t.cells)-1)
	}
	return &t.cells[at]
}

func (t *slotTable) add(indices []uint32) {
	for 2*(t.used+len(indices)) > len(t.cells) {
		old := t.cells
		t.cells = mem.Aligned[slotCell](2 * len(old)) // on huge pages, where look-ups at random seldom miss the TLB
		for _, c := range old {
			if c.slot != 0 {
				*t.cell(c.index) = c
			}
		}
	}
	t.prefetch(indices)
	for _, index := range indices {
		if c := t.cell(index); c.slot == 0 {
			*c = slotCell{index, 1}
			t.used++
		}
	}
}

// indices returns the indices in ascending order. In that of their hashes, they would collide in another table.
func (t *slotTable) indices() []uint32 {
	indices := make([]uint32, 0, t.used)
	for _, c := range t.cells {
		if c.slot != 0 {
			indices = append(indices, c.index)
		}
	}
	slices.Sort(indices)
	return indices
}

// number gives the indices their slots in ascending order, and returns them in it.
func (t *slotTable) number() []uint32 {
	indices := t.indices()
	for slot, index := range indices {
		t.cell(index).slot = uint32(slot) + 1
	}
	return indices
}

// toSlots replaces indices with their slots.
func (t *slotTable) toSlots(indices []uint32) {
	t.prefetch(indices)
	for k, index := range indices {
		indices[k] = t.cell(index).slot - 1
	}
}

// compact gives slots to just the indices that occur.
func (r *Rows[T]) compact(ctx context.Context, src *store.Source[T]) error {
	var parts []*slotTable
	workers := min(2, runtime.GOMAXPROCS(0)) // each table is as large as the whole
	err := parallel.For(ctx, src.Blocks, workers, func() func(int) error {
		read, part := r.newReader(), newSlotTable()
		parts = append(parts, part)
		return func(i int) error {
			read(i, func(_ int, index []uint32, _ []T, _ T) { part.add(index) })
			return nil
		}
	})
	if err != nil {
		return err
	}
	slots := parts[0]
	for _, part := range parts[1:] {
		for some := range slices.Chunk(part.indices(), 1024) {
			slots.add(some)
		}
	}
	numbers := slots.number()
	src.Slots, src.Number = len(numbers), func(slot int) int64 { return int64(numbers[slot]) }
	return r.rewrite(ctx, src, func(index []uint32, _ []T) { slots.toSlots(index) })
}
