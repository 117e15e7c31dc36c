// Package rows stores labelled rows in the formats of package abi, and runs the loops over
// them: in generated assembly, or in pure Go. Nothing above it asks how a row is laid out.
//
// A [Store] holds the rows, [Weights] the lanes of weights that they meet, and a
// [Stepper] takes SGD updates with the two.
package rows

import (
	"fmt"
	"math"
	"sync/atomic"
	"unsafe"

	"github.com/simdsgd/simdsgd/internal/finite"
	"github.com/simdsgd/simdsgd/internal/mem"
	"github.com/simdsgd/simdsgd/internal/pure"
	"github.com/simdsgd/simdsgd/internal/rows/abi"
)

// Float is the type in which values and labels are given and returned.
type Float = pure.Float

// MaxDimension is the most rows, and the most columns, of a store.
const MaxDimension = math.MaxInt32 - abi.LineBytes

// Shape is the columns of a store, as far as weights must match them.
type Shape struct {
	format       abi.Format
	columns      int
	denseColumns int     // with their padding: all those of a dense row, or the head of a sparse one
	denseBytes   int     // the size of those
	order        []int32 // where each of the caller's columns is stored; nil if column j is stored at j
	columnOf     []int32 // the inverse of that
}

// Columns returns the number of columns.
func (s *Shape) Columns() int { return s.columns }

// Width returns the number of columns with their padding.
func (s *Shape) Width() int { return max(1, s.columns, s.denseColumns) }

// newShape returns the shape with that many dense columns, rounded up to whole blocks.
func newShape(format abi.Format, columns, denseColumns int) Shape {
	blocks := (denseColumns + format.Values.BlockColumns() - 1) / format.Values.BlockColumns()
	return Shape{format: format, columns: columns, denseColumns: blocks * format.Values.BlockColumns(), denseBytes: blocks * abi.LineBytes}
}

// stored returns where one of the caller's columns is stored.
func (s *Shape) stored(column int) int {
	if s.order == nil {
		return column
	}
	return int(s.order[column])
}

// callers returns the caller's number for a stored column.
func (s *Shape) callers(column int) int {
	if s.columnOf == nil {
		return column
	}
	return int(s.columnOf[column])
}

// Store is labelled rows in one format.
type Store[T Float] struct {
	Shape
	rows   int
	data   []byte
	stride int // bytes in one unit of the offsets, or in a row if there are none

	labels  []T      // sparse rows also have a copy, which spares their steps a cache miss
	offsets []uint32 // of sparse rows that differ in size, and of the end of the last
	counts  []int32  // the elements of each sparse row without its padding, unless packed

	rowBytes     int // on average, and at least a cache line
	tailMultiple int // to which tails are padded
	longestTail  int // with padding
	coldElements int // see [abi.Call]

	pieceRows int // how many one call should take
	tuning
	packed bool // the rows can no longer be set
	moved  bool // by [Store.Pack], to another store
	tally  labelTally
	// extreme is set once a value or a label is too large for the usual arithmetic.
	extreme atomic.Bool
}

// Rows returns the number of rows.
func (s *Store[T]) Rows() int { return s.rows }

// Bytes returns the memory that the rows and labels take.
func (s *Store[T]) Bytes() int64 {
	return int64(len(s.data)) + int64(len(s.labels))*int64(mem.SizeOf[T]()) + 4*int64(len(s.offsets)+len(s.counts))
}

// MeanLength returns about how many elements a row has stored.
func (s *Store[T]) MeanLength() int {
	return s.denseColumns + (s.rowBytes-s.denseBytes)/s.format.ElementBytes()
}

// Extreme reports whether a value or a label has been set that is so large that
// float32 weights, or the product of two rows, could overflow.
func (s *Store[T]) Extreme() bool { return s.extreme.Load() }

// extremeSize returns the size beyond which a label, or the norm of a row, is extreme.
func extremeSize[T Float]() float64 {
	if mem.SizeOf[T]() == 4 {
		return 0x1p40
	}
	return 0x1p500
}

// numberOf returns the way to store a T as it is.
func numberOf[T Float]() abi.Number {
	if mem.SizeOf[T]() == 4 {
		return abi.Float32
	}
	return abi.Float64
}

// allocate makes room for that many bytes of rows. A spare line after them keeps the end of the last inside.
func (s *Store[T]) allocate(bytes int) {
	s.data = mem.Aligned[byte](bytes + abi.LineBytes)[:bytes]
	s.labels = mem.Aligned[T](s.rows)
	s.rowBytes = max(abi.LineBytes, int(s.Bytes()/int64(max(1, s.rows))))
	s.pieceRows = min(max(pieceBytes/s.rowBytes, 1), MaxPiece)
	s.tally = newLabelTally(s.rows)
	s.SetPrefetch(1)
}

// start returns the offset of row i in the data. For i = Rows, that is the end of the last row.
func (s *Store[T]) start(i int) int {
	if s.offsets != nil {
		return int(s.offsets[i]) * s.stride
	}
	return i * s.stride
}

// row is the parts of one stored row. A dense row has no tail.
type row struct {
	dense, indices, values unsafe.Pointer
	count                  int // of the tail, with its padding
}

// row returns row i, which the caller has checked.
func (s *Store[T]) row(i int) row {
	start := unsafe.Add(mem.Address(s.data), s.start(i))
	if !s.format.Sparse() {
		return row{dense: start}
	}
	r := row{dense: unsafe.Add(start, s.format.HeadOffset()), count: int(*(*uint32)(start))}
	r.indices = unsafe.Add(r.dense, s.denseColumns*mem.SizeOf[T]())
	r.values = unsafe.Add(r.indices, r.count*int(s.format.IndexBytes))
	return r
}

// checkRow panics unless i is a row.
func (s *Store[T]) checkRow(i int) {
	s.checkInUse()
	if i < 0 || i >= s.rows {
		panic(fmt.Sprintf("simdsgd: row %d is out of range for a matrix with %d rows", i, s.rows))
	}
}

func checkShape(rows, columns int, bytes float64) error {
	if rows < 0 || columns < 0 || rows > MaxDimension || columns > MaxDimension {
		return fmt.Errorf("a matrix cannot have %d rows and %d columns: each must be from 0 to %d", rows, columns, MaxDimension)
	}
	if bytes > mem.MaxBytes/2 {
		return fmt.Errorf("a matrix of %d rows and %d columns needs %.3g bytes, more than can be addressed", rows, columns, bytes)
	}
	return nil
}

// admit refuses a row with a label or a value that is not finite, and notes one that is extreme.
// The caller has summed the squares of the values, with whichever kernel is fastest.
func (s *Store[T]) admit(value []T, squares, label T) error {
	if err := s.admitLabel(label); err != nil {
		return err
	}
	if limit := extremeSize[T](); float64(squares) <= limit*limit {
		return nil
	}
	if err := finite.Check(value); err != nil {
		return err
	}
	s.extreme.Store(true)
	return nil
}

// Describe says in words how the rows are stored.
func (s *Shape) Describe() string {
	values := map[abi.Number]string{abi.Float32: "float32", abi.Float64: "float64", abi.BFloat16: "bfloat16"}[s.format.Values]
	switch {
	case !s.format.Sparse():
		return "dense " + values
	case s.denseColumns == 0:
		return fmt.Sprintf("sparse %s with %d-bit indices", values, 8*s.format.IndexBytes)
	default:
		return fmt.Sprintf("sparse %s with %d-bit indices and %d dense columns", values, 8*s.format.IndexBytes, min(s.columns, s.denseColumns))
	}
}
