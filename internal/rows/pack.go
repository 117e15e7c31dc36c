package rows

import (
	"context"
	"runtime"
	"slices"
	"sync"

	"github.com/simdsgd/simdsgd/internal/mem"
	"github.com/simdsgd/simdsgd/internal/parallel"
	"github.com/simdsgd/simdsgd/internal/rows/abi"
)

// packing is what a store remembers of [Store.Pack].
type packing struct {
	packed    bool // the rows can no longer be set
	wasSparse bool // they were set with indices
	moved     bool // they are now in another store
}

func (p *packing) checkInUse() {
	if p.moved {
		panic("simdsgd: the matrix was packed after this SGD, Panel or reader of its rows was made")
	}
}

func (s *Store[T]) setOrder(order []int32) {
	s.order, s.columnOf = nil, nil
	if slices.IsSorted(order) {
		return
	}
	s.order, s.columnOf = order, make([]int32, len(order))
	for j, column := range order {
		s.columnOf[column] = int32(j)
	}
}

// Order returns where each of the caller's columns is stored.
func (s *Store[T]) Order() []int32 {
	order := make([]int32, s.columns)
	for j := range order {
		order[j] = int32(s.stored(j))
	}
	return order
}

// Pack returns the same rows in the format that is fastest for the kernels of isa. If that is
// another store, s gives up its memory as it goes, and must not be used again.
func (s *Store[T]) Pack(isa abi.ISA) *Store[T] {
	if s.packed {
		return s
	}
	var to *Store[T]
	var newCopier func() func(row int)
	switch {
	case s.suitsBits(isa):
		to, newCopier = s.toDense(abi.Bit)
	case s.format.Sparse():
		to, newCopier = s.toHeadAndTail(isa)
	case s.format.Values == abi.Float32 && BFloat16IsFaster(isa, s.columns) && s.every(func(v T) bool { return T(RoundBFloat16(float32(v))) == v }):
		to, newCopier = s.toDense(abi.BFloat16)
	}
	if to == nil {
		s.packed = true
		return s
	}
	s.move(to, newCopier)
	return to
}

// every reports whether every value meets a condition.
func (s *Store[T]) every(condition func(T) bool) bool {
	buffer := s.NewBuffer()
	for i := range s.rows {
		_, values := s.Elements(i, buffer)
		for _, v := range values {
			if !condition(v) {
				return false
			}
		}
	}
	return true
}

// BFloat16IsFaster reports whether dense rows of that many columns take faster steps as bfloat16 than as float32.
func BFloat16IsFaster(isa abi.ISA, columns int) bool {
	return isa != abi.Go && columns > abi.Float32.BlockColumns()
}

// maxBitColumns fill one cache line.
const maxBitColumns = 8 * abi.LineBytes

// suitsBits reports whether every value is 0 or 1, and the columns few enough to be faster as bits.
func (s *Store[T]) suitsBits(isa abi.ISA) bool {
	// A step on bits costs by the column. A sparse one costs by the element,
	// after a wait that is worth some elements more. So dense rows always gain.
	columnsPerElement := map[abi.ISA]int{abi.Go: 1, abi.AVX2: 4, abi.AVX512: 6, abi.NEON: 3}[isa]
	const wait = 20
	return numberOf[T]() == abi.Float32 && s.columns <= min(maxBitColumns, columnsPerElement*(wait+s.MeanLength())) &&
		s.every(func(v T) bool { return v == 0 || v == 1 })
}

// toDense returns empty dense rows, and how to copy into them.
func (s *Store[T]) toDense(values abi.Number) (*Store[T], func() func(row int)) {
	to, err := newDense[T](values, s.rows, s.columns)
	if err != nil {
		return nil, nil
	}
	return to, func() func(int) {
		buffer, whole := s.NewBuffer(), make([]T, s.columns)
		return func(i int) {
			index, value := s.Elements(i, buffer)
			if s.format.Sparse() {
				clear(whole)
				for k, j := range index {
					whole[j] = value[k]
				}
				value = whole
			}
			encode(values, to.row(i).dense, value)
		}
	}
}

// move copies every row and label, and releases the memory behind itself.
func (s *Store[T]) move(to *Store[T], newCopier func() func(row int)) {
	var mutex sync.Mutex
	done, released := map[int]int{}, 0 // the end of each run of rows by its start, and the first row that is kept
	s.eachRun(func() func(first, end int) {
		copyRow := newCopier()
		return func(first, end int) {
			for i := first; i < end; i++ {
				copyRow(i)
				to.storeLabel(i, s.labels[i])
			}
			mutex.Lock()
			defer mutex.Unlock()
			done[first] = end
			for done[released] != 0 {
				released = done[released]
			}
			mem.Release(s.data[:s.start(released)])
		}
	})
	to.packed, to.wasSparse, to.tally = true, s.format.Sparse(), s.tally
	to.extreme.Store(s.Extreme())
	to.SetPrefetch(s.prefetchScale)
	s.moved, s.data, s.offsets, s.counts, s.labels = true, nil, nil, nil, nil
}

// eachRun shares the rows among the cores, in runs of a few megabytes.
func (s *Store[T]) eachRun(newWorker func() func(first, end int)) {
	const runBytes = 4 << 20
	length := max(1, runBytes/s.rowBytes)
	_ = parallel.For(context.Background(), (s.rows+length-1)/length, runtime.GOMAXPROCS(0), func() func(int) error { // no task fails
		work := newWorker()
		return func(task int) error {
			work(task*length, task*length+min(length, s.rows-task*length))
			return nil
		}
	})
}
