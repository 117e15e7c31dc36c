package rows

import (
	"errors"
	"fmt"
	"math"
	"unsafe"

	"github.com/simdsgd/simdsgd/internal/mem"
	"github.com/simdsgd/simdsgd/internal/rows/abi"
	"github.com/simdsgd/simdsgd/internal/rows/bfloat16"
)

func denseShape(values abi.Number, columns int) Shape {
	return newShape(abi.Format{Values: values}, columns, max(1, columns))
}

func denseBytes(values abi.Number, rows, columns int) float64 {
	blocks := math.Ceil(float64(max(1, columns)) / float64(values.BlockColumns()))
	return float64(rows) * (blocks*abi.LineBytes + float64(values.FloatBytes()))
}

// DenseBytes returns the memory that [NewDense] would take.
func DenseBytes[T Float](rows, columns int) float64 { return denseBytes(numberOf[T](), rows, columns) }

// NewDense returns dense rows of zeros.
func NewDense[T Float](rows, columns int) (*Store[T], error) {
	return newDense[T](numberOf[T](), rows, columns)
}

// NewBFloat16 returns dense rows of zeros, which round what they are set to.
func NewBFloat16(rows, columns int) (*Store[float32], error) {
	return newDense[float32](abi.BFloat16, rows, columns)
}

func newDense[T Float](values abi.Number, rows, columns int) (*Store[T], error) {
	if err := checkShape(rows, columns, denseBytes(values, rows, columns)); err != nil {
		return nil, err
	}
	s := &Store[T]{Shape: denseShape(values, columns), rows: rows}
	s.stride = s.denseBytes
	s.allocate(rows * s.stride)
	return s, nil
}

var errPacked = errors.New("the rows of a packed matrix cannot be set")

// SetDense copies one value for each column into row i. squares is the sum of their squares.
func (s *Store[T]) SetDense(i int, value []T, squares, label T) error {
	s.checkRow(i)
	if s.packed {
		return errPacked
	}
	if err := s.admit(value, squares, label); err != nil {
		return fmt.Errorf("row %d: %w", i, err)
	}
	encode(s.format.Values, s.row(i).dense, value)
	s.putLabel(i, label)
	return nil
}

// encode writes values as the first columns of the blocks at an address.
func encode[T Float](number abi.Number, blocks unsafe.Pointer, value []T) {
	if number == abi.BFloat16 { // and so T is float32
		bfloat16.Encode(blocks, mem.View[float32](mem.Address(value), len(value)))
	} else {
		copy(mem.View[T](blocks, len(value)), value)
	}
}

// decode reads the first columns of the blocks at an address.
func decode[T Float](number abi.Number, blocks unsafe.Pointer, value []T) {
	if number == abi.BFloat16 {
		bfloat16.Decode(blocks, mem.View[float32](mem.Address(value), len(value)))
	} else {
		copy(value, mem.View[T](blocks, len(value)))
	}
}
