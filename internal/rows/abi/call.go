package abi

import "unsafe"

// DrawBytes is the size of a draw, the int32 number of a row.
const DrawBytes = 4

// Call is the argument of a kernel on rows. Each field is one word.
type Call struct {
	Rows       unsafe.Pointer
	Labels     unsafe.Pointer // of dense rows
	Offsets    unsafe.Pointer // of sparse rows, with one more for the end of the last; nil if all are of one size
	Stride     int            // bytes in one unit of the offsets, or in a row if there are none
	DenseBytes int            // in a dense row, or in the head of a sparse one

	First, Last unsafe.Pointer // the draws to take
	LastKnown   unsafe.Pointer // the last draw that may be read, to prefetch its row

	// Distances from the present draw, in bytes of draws. The far row is prefetched.
	// So is the near one again if it is dense, or its weights if it is sparse.
	Far, Near int
	// In a long row, the offsets at which the two prefetches move on to the next row.
	// For the Paired kernel, NearTurn is how far ahead in the row it prefetches.
	FarTurn, NearTurn int
	ColdElements      int // how many weights of a sparse row to prefetch, at most

	Weights             unsafe.Pointer
	Records, LastRecord unsafe.Pointer // [row][lane]: the margins or gains of one batch
	Table               unsafe.Pointer // [update][scale, rate][lane], relative to the terms
	Terms               unsafe.Pointer // [Term][MaxLanes]
	Logistic            int            // 1 for the logistic loss, 0 for a ramp
	BatchBytes          int            // of the draws of one update
	Phase               Phase
	Scratch             unsafe.Pointer // the end of room for the weights of the longest sparse row
}

// Phase is the part of an update that a call of the Batch kernel takes.
type Phase int

// The phases. A gain is the factor by which a row is added to the weights.
const (
	WholeUpdates Phase = iota
	FindGains          // writes the gains to the records
	FindMargins        // writes the products of the rows and the weights to the records
	ApplyGains         // adds the rows, times their records, to the weights
)

// Term is a number that stays the same through a call. With z the margin and y the label,
//
//	z    = Scale·table.scale·(row·weights)
//	gain = −Rate·table.rate·ℓ'(z, y)
//
// A loss that classifies looks only at the sign of a label, so 0 must be given as −0.
// For the logistic loss, Scale must have the factor log₂e in it. For a ramp,
//
//	ℓ' = −s·clamp(RampGain·s·(y − z) + RampBias, RampLow, RampHigh)
//
// where, on the bits, s = label & SignMask | 1.0 and y = label & LabelMask | LabelBits.
type Term int

// The terms.
const (
	Scale Term = iota
	Rate
	RampGain
	RampBias
	RampLow
	RampHigh
	SignMask
	LabelMask
	LabelBits
	TermCount
)
