package dataset

import "github.com/simdsgd/simdsgd"

// visitor receives a row: its nonzeros, by ascending slot. It must not keep the slices.
type visitor[T simdsgd.Float] func(row int, slot []uint32, value []T, label T)

// source is rows in blocks that can be visited again and again, in any order.
// Generators and files both come to this, so one piece of code stores them alike.
type source[T simdsgd.Float] struct {
	rows, blocks int
	// slots bounds the slots, which stand for columns and keep their order.
	slots int
	// number returns the column that a slot stands for.
	number func(slot int) int64
	// open returns a function for one goroutine, which visits the rows of a block.
	open func() func(block int, visit visitor[T])
	// release, if set, lets go of a block after its last visit.
	release func(block int)
	// held is the memory that release frees in all.
	held int64
	// phase names the work of storing these rows.
	phase string

	columns int64    // for [Set.SourceColumns]
	listed  []Column // every feature column, if the source lists them
	words   []string // the labels are positions in this, unless it is nil
}
