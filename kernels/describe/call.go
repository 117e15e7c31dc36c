package describe

import "github.com/simdsgd/simdsgd/kernels/vm"

// Field is one word of the struct call, the only argument of a kernel on rows.
type Field struct {
	vm.Param
	Doc    string
	offset int
}

// Fields lists the struct call, in order.
var Fields []Field

func field(name string, pointer bool, doc string) Field {
	f := Field{vm.Param{Name: name, Pointer: pointer}, doc, 8 * len(Fields)}
	Fields = append(Fields, f)
	return f
}

var (
	fieldRows     = field("rows", true, "the values of dense rows, or the groups of sparse ones")
	fieldHeads    = field("heads", true, "the labels of dense rows, or the heads of sparse ones")
	fieldStride   = field("stride", false, "bytes in a dense row")
	fieldFirst    = field("first", true, "the first draw to take")
	fieldFinal    = field("final", true, "the last draw to take")
	fieldHorizon  = field("horizon", true, "the last draw that may be read")
	fieldAhead    = field("ahead", false, "bytes from a draw to the one whose row to prefetch")
	fieldLead     = field("lead", false, "bytes into that dense row at which to start")
	fieldWarm     = field("warm", false, "1 to prefetch the weights of sparse rows too")
	fieldWeights  = field("weights", true, "the weights, or the vector or sum in float64")
	fieldPerRow   = field("perRow", true, "[row][lane]: the gains or margins to write, or the factors to read")
	fieldTable    = field("table", true, "[update][scale, rate][lane]")
	fieldTerms    = field("terms", true, "[term][4]")
	fieldLogistic = field("logistic", false, "1 for the logistic loss, 0 for a ramp")
	fieldBatch    = field("batch", false, "bytes of draws in one update")
	fieldScratch  = field("scratch", true, "room for the weights of the longest sparse row")
)

// Terms names the numbers that stay the same through a call, each with one value a lane.
var Terms = []string{"Scale", "Rate", "Gain", "Bias", "Low", "High", "Signed", "Unsigned"}

const (
	termScale = iota
	termRate
	termGain
	termBias
	termLow
	termHigh
	termSigned
	termUnsigned
)

// The head of a sparse row.
const (
	headStart = 0
	headCount = 4
	headLabel = 8
	headBytes = 16
)

// BundleLength is how many weight vectors a bundle has.
const BundleLength = 4
