// Package store copies rows into the matrix that suits them. Files and generators
// both come to it as a [Source], so the same rows give the same matrix.
package store

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/message"
)

// Visitor receives a row: its nonzeros, by ascending slot. It must not keep the slices.
type Visitor[T simdsgd.Float] func(row int, slot []uint32, value []T, label T)

// Reader visits the rows of a block. Each goroutine needs its own.
type Reader[T simdsgd.Float] func(block int, visit Visitor[T])

// Source is rows in blocks that can be visited again and again, in any order.
type Source[T simdsgd.Float] struct {
	Blocks int
	// Lengths counts the nonzeros of each row.
	Lengths []int32
	// Slots bounds the slots: small numbers that stand for the columns, in the same order.
	Slots int
	// Number returns the column that a slot stands for.
	Number func(slot int) int64
	// Columns counts the feature columns, and Listed is all of them if the source lists them.
	Columns int64
	Listed  Columns

	NewReader func() Reader[T]
	// NewSlotReader, if set, returns a faster reader, which gives the slots in no order and every value as 1.
	NewSlotReader func() Reader[T]

	// Release, if set, lets go of a block after its last visit. Held is the memory that it frees in all.
	Release func(block int)
	Held    int64
}

// InterceptNumber is the number of the column of ones. It is above all others.
const InterceptNumber = math.MaxUint32 + 1

// Column is a column as its source knows it.
type Column struct {
	Number int64
	Name   string
}

// String returns the column as messages name it.
func (c Column) String() string {
	if c.Name == "" {
		return fmt.Sprint("column ", c.Number)
	}
	return fmt.Sprintf("column %d (%s)", c.Number, message.Quote(c.Name))
}

// Columns is columns by ascending number.
type Columns []Column

// Find returns the column of that number, which has no name if it is not listed.
func (cs Columns) Find(number int64) Column {
	if k, ok := slices.BinarySearchFunc(cs, number, func(c Column, n int64) int { return cmp.Compare(c.Number, n) }); ok {
		return cs[k]
	}
	return Column{Number: number}
}
