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
	fieldRows       = field("rows", true, "the values of dense rows, or the groups of sparse ones")
	fieldHeads      = field("heads", true, "the labels of dense rows, or the heads of sparse ones")
	fieldStride     = field("stride", false, "bytes in a dense row")
	fieldFirst      = field("first", true, "the first draw to take")
	fieldFinal      = field("final", true, "the last draw to take")
	fieldHorizon    = field("horizon", true, "the last draw that may be read")
	fieldFar        = field("far", false, "bytes from a draw to the one whose row to prefetch")
	fieldNear       = field("near", false, "and to the one whose dense row to prefetch again, or whose sparse weights (0 for none)")
	fieldFarTurn    = field("farTurn", false, "bytes into a long row at which the far prefetch moves on to the next")
	fieldNearTurn   = field("nearTurn", false, "and at which the near one does")
	fieldWeights    = field("weights", true, "the weights, or the vector or sum in float64")
	fieldRecords    = field("records", true, "[row][lane]: margins to write, factors to read, or the gains of one batch")
	fieldLastRecord = field("lastRecord", true, "the last row of them")
	fieldTable      = field("table", true, "[update][scale, rate][lane]")
	fieldTerms      = field("terms", true, "[term][4]")
	fieldLogistic   = field("logistic", false, "1 for the logistic loss, 0 for a ramp")
	fieldBatch      = field("batch", false, "bytes of draws in one update")
	fieldPhase      = field("phase", false, "which phases of a batch to take")
	fieldScratch    = field("scratch", true, "room for the weights of the longest sparse row")
)

// terms names the numbers that stay the same through a call, each with one value a lane.
var terms = []string{"Scale", "Rate", "Gain", "Bias", "Low", "High", "Signed", "Unsigned"}

// The phases of a batch that a call may take.
const (
	bothPhases = iota
	gainsPhase
	applyPhase
)

// Assumptions returns the values that the assembly takes some expressions of package simdsgd to have.
func Assumptions() map[string]int {
	values := map[string]int{
		"lineBytes": lineBytes, "groupLength": groupLength, "pairLength": pairLength, "bundleLength": bundleLength,
		"pieceLength": pieceLength, "isaShift": isaShift,
		"bothPhases": bothPhases, "gainsPhase": gainsPhase, "applyPhase": applyPhase,
	}
	for i, term := range terms {
		values["term"+term] = i
	}
	for _, head := range []string{"head[float32]{}", "head[float64]{}"} {
		values["unsafe.Sizeof("+head+")"] = headBytes
		for field, offset := range map[string]int{"start": headStart, "count": headCount, "label": headLabel} {
			values["unsafe.Offsetof("+head+"."+field+")"] = offset
		}
	}
	return values
}

// The head of a sparse row.
const (
	headStart = 0
	headCount = 4
	headLabel = 8
	headBytes = 16
)

// A kernel on rows keeps one, two or four lanes of weights side by side.
const (
	// pairLength lanes are a model and the sum behind its average. The second
	// takes the first's margin, at a rate of its own.
	pairLength = 2
	// bundleLength lanes are as many models.
	bundleLength = 4
)
