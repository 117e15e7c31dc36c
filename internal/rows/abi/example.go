package abi

import "unsafe"

// Example is the argument of the kernel [OneExample], which works on the caller's own slices:
//
//	Margin = Scale·(example·weights) + Intercept
//	Gain   = −Rate·ℓ'(Margin, Label)
//	weights += Gain·example
//	sums    += Gain·SumFactor·example
//
// Each field is one word. The lanes of weights lie one after another.
type Example struct {
	Values, Indices unsafe.Pointer
	Count           int // of the values
	Columns         int
	Weights         unsafe.Pointer
	LaneBytes       int
	Lanes           int // how many to update: 0 finds only the margin
	Terms           unsafe.Pointer
	Logistic        int

	Scale, Intercept, Label, Rate, SumFactor float64

	Margin, Gain float64
	Outcome      Outcome
}

// Outcome is how the kernel ended. It writes no weight unless it is Done.
type Outcome int

// The outcomes.
const (
	Done      Outcome = iota
	BadIndex          // an index is not a column
	NotFinite         // the margin or the gain is not
)
