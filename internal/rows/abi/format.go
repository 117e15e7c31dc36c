// Package abi is what the Go code and the generator of the assembly must agree
// on: the row formats, which kernels exist, and the argument that they take.
package abi

// LineBytes is the size of a cache line.
const LineBytes = 64

// Number is a way to store a value.
type Number uint8

// The ways to store a value. Weights are Float32 or Float64.
const (
	Float32 Number = iota
	Float64
	// BFloat16 is the upper half of a float32. Word j of a block has column j in
	// its lower half and column j+16 in its upper half, so that a shift and a
	// mask turn a cache line into two vectors.
	BFloat16
)

var numbers = [...]struct {
	name  string
	bytes int
}{
	Float32:  {"F32", 4},
	Float64:  {"F64", 8},
	BFloat16: {"BF16", 2},
}

func (n Number) String() string { return numbers[n].name }

// BlockColumns returns how many values fill a block, which is a cache line. Dense values are padded with zeros to whole blocks.
func (n Number) BlockColumns() int { return LineBytes / numbers[n].bytes }

// FloatBytes returns the size of the float that holds such a value exactly. Labels have that size.
func (n Number) FloatBytes() int {
	if n == Float64 {
		return 8
	}
	return 4
}

// Format is how the rows of a matrix are stored.
//
// A dense row is whole blocks of values, and its label is in an array of labels.
//
// A sparse row is found through a table of uint32 offsets, unless all have slots of one size. It is
//
//	count | label | head | indices | values
//
// The head is the first columns, stored dense; it may be empty. The tail is the
// count indices and values that follow, in whole groups. Its padding repeats the first real index with
// the value 0, and comes first, so that the write of the real element replaces the writes of the padding.
// A spare column for all padding would make each step wait for the step before.
type Format struct {
	Values     Number
	IndexBytes uint8 // 0 for dense rows
}

// Formats lists the formats that have kernels.
var Formats = []Format{
	{Float32, 0}, {Float64, 0}, {BFloat16, 0},
	{Float32, 4}, {Float64, 4}, {Float32, 2},
}

// GroupLength is the multiple to which the tail of a sparse row is padded.
const GroupLength = 4

// Sparse reports whether rows have indices.
func (f Format) Sparse() bool { return f.IndexBytes != 0 }

// LabelOffset returns where a sparse row has its label. Its count is a uint32 at offset 0.
func (f Format) LabelOffset() int { return f.Values.FloatBytes() }

// HeadOffset returns where the head of a sparse row starts.
func (f Format) HeadOffset() int { return 2 * f.Values.FloatBytes() }

// ElementBytes returns the size of one index and one value in a tail.
func (f Format) ElementBytes() int { return int(f.IndexBytes) + f.Values.FloatBytes() }
