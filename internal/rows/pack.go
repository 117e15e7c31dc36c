package rows

import (
	"context"
	"runtime"
	"slices"
	"sync"

	"github.com/simdsgd/simdsgd/internal/mem"
	"github.com/simdsgd/simdsgd/internal/parallel"
	"github.com/simdsgd/simdsgd/internal/rows/abi"
	"github.com/simdsgd/simdsgd/internal/rows/bfloat16"
)

func (s *Store[T]) checkInUse() {
	if s.moved {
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
	case s.format.Sparse():
		to, newCopier = s.toHeadAndTail(isa)
	case s.suitsBFloat16(isa):
		to, newCopier = s.toBFloat16()
	}
	if to == nil {
		s.packed = true
		return s
	}
	s.move(to, newCopier)
	return to
}

// suitsBFloat16 reports whether dense rows would be the same as bfloat16, and faster.
// They are not in pure Go, nor if they are only one cache line long.
func (s *Store[T]) suitsBFloat16(isa abi.ISA) bool {
	return s.format.Values == abi.Float32 && isa != abi.Go && s.denseBytes > abi.LineBytes && bfloat16.Exact(s.data)
}

// toBFloat16 returns empty dense rows, and how to copy into them.
func (s *Store[T]) toBFloat16() (*Store[T], func() func(row int)) {
	to, err := newDense[T](abi.BFloat16, s.rows, s.columns)
	if err != nil {
		return nil, nil
	}
	return to, func() func(int) {
		return func(i int) { encode(abi.BFloat16, to.row(i).dense, mem.View[T](s.row(i).dense, s.columns)) }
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
	to.packed, to.tally = true, s.tally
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
