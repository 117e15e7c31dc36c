package bench

import (
	"math"

	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/internal/timing"
)

// Resolution is the least relative change in speed that counts as a difference.
// The samples of one process share its pages of memory and the machine's load at
// that time, so they agree better with each other than with another process's.
const Resolution = 0.05

// significance is the p-value below which two speeds differ by more than chance.
const significance = 0.05

// Change is one speed against another.
type Change struct {
	Ratio Ratio   // the other's speed over the base's
	P     float64 // of the Mann-Whitney U test
	// Testable is false when either side has too few samples for an interval.
	Testable bool
	// Significant means that P is below 0.05 and that the whole interval is more than Resolution from 1.
	Significant bool
}

// Ratio is one speed over another. Its interval runs between the worst cases of their two intervals.
type Ratio struct{ Median, Low, High float64 }

func newChange(from, to harness.Rate) Change {
	c := Change{
		Ratio: Ratio{to.Median / from.Median, to.Low / from.High, to.High / from.Low}, P: timing.PValue(from, to),
		Testable: min(len(from.Samples), len(to.Samples)) >= timing.MinSamples,
	}
	c.Significant = c.Testable && c.P < significance && (c.Ratio.Low > 1+Resolution || c.Ratio.High < 1/(1+Resolution))
	return c
}

// Finding says what the change shows, as reports do:
//
//	?                 it is not testable
//	~                 P is 0.05 or more
//	under 5%          the ratio is within Resolution of 1
//	faster?, slower?  its interval comes within Resolution of 1
//	faster, slower    it is significant
func (c Change) Finding() string {
	direction := "slower"
	if c.Ratio.Median > 1 {
		direction = "faster"
	}
	switch {
	case !c.Testable:
		return "?"
	case c.P >= significance:
		return "~"
	case math.Abs(math.Log(c.Ratio.Median)) <= math.Log1p(Resolution):
		return "under 5%"
	case !c.Significant:
		return direction + "?"
	}
	return direction
}
