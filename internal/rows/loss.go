package rows

import (
	"math"

	"github.com/simdsgd/simdsgd/internal/rows/abi"
)

// Loss is the derivative of a loss: that of the logistic loss, or a ramp as [abi.Term] defines it.
type Loss struct {
	Logistic, Signed      bool
	Gain, Bias, Low, High float64
}

// Classifies reports whether the labels are two classes: 1, and −1 or 0.
func (l Loss) Classifies() bool { return l.Logistic || l.Signed }

// Derivative returns ℓ'(z, y).
func (l Loss) Derivative(z, y float64) float64 {
	sign := 1.0
	if l.Classifies() {
		y = max(2*y-1, -1)
		sign = y
	}
	if l.Logistic {
		return -y / (1 + math.Exp(y*z))
	}
	return -sign * min(max(l.Gain*sign*(y-z)+l.Bias, l.Low), l.High)
}

// terms is the [abi.Term] values of each lane, in both precisions.
type terms struct {
	narrow [abi.TermCount][abi.MaxLanes]float32
	wide   [abi.TermCount][abi.MaxLanes]float64
}

func (t *terms) set(term abi.Term, lane int, x float64) {
	t.narrow[term][lane], t.wide[term][lane] = float32(x), x
}

func newTerms(l Loss) (t terms) {
	values := [abi.TermCount]float64{
		abi.LabelGain: 1, abi.LeastLabel: math.Inf(-1), abi.Unsigned: 1,
		abi.RampGain: l.Gain, abi.RampBias: l.Bias, abi.RampLow: l.Low, abi.RampHigh: l.High,
	}
	if l.Classifies() {
		values[abi.LabelGain], values[abi.LabelBias], values[abi.LeastLabel] = 2, -1, -1
		values[abi.Signed], values[abi.Unsigned] = 1, 0
	}
	for term, x := range values {
		for lane := range abi.MaxLanes {
			t.set(abi.Term(term), lane, x)
		}
	}
	return t
}
