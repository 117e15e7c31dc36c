package rows

import (
	"errors"
	"fmt"
	"math"

	"github.com/simdsgd/simdsgd/internal/finite"
	"github.com/simdsgd/simdsgd/internal/rows/abi"
)

// Loss is the derivative of a loss: that of the logistic loss, or a ramp as [abi.Term] defines it.
type Loss struct {
	Logistic, Signed      bool
	Gain, Bias, Low, High float64
}

// Classifies reports whether the labels are two classes: 1, and −1 or 0.
func (l *Loss) Classifies() bool { return l.Logistic || l.Signed }

// Takes reports whether y is a label for the loss.
func (l *Loss) Takes(y float64) bool {
	if l.Classifies() {
		return y*y-math.Abs(y) == 0 // −1, 0 or 1, with no branch on which
	}
	return finite.Is(y)
}

// Check returns an error unless l is a loss.
func (l *Loss) Check() error {
	switch {
	case l.Logistic:
		return nil
	case !finite.Is(l.Gain) || !finite.Is(l.Bias) || math.IsNaN(l.Low) || math.IsNaN(l.High):
		return fmt.Errorf("the ramp has gain %v, bias %v and range %v to %v, but only the ends may be infinite, and nothing NaN", l.Gain, l.Bias, l.Low, l.High)
	case l.Low >= l.High:
		return errors.New("no loss is given, or its range is empty")
	}
	return nil
}

// Derivative returns ℓ'(z, y).
func (l *Loss) Derivative(z, y float64) float64 {
	if l.Logistic {
		y = labelSign(y)
		return -y / (1 + math.Exp(y*z))
	}
	return l.rampDerivative(z, y)
}

func (l *Loss) rampDerivative(z, y float64) float64 {
	sign := 1.0
	if l.Signed {
		y = labelSign(y)
		sign = y
	}
	return -sign * min(max(l.Gain*sign*(y-z)+l.Bias, l.Low), l.High)
}

// labelSign returns 1 for the label 1, and −1 for the labels −1 and 0, with no branch to mispredict.
func labelSign(label float64) float64 { return math.Copysign(1, label-0.5) }

// terms is the [abi.Term] values of each lane, in both precisions.
type terms struct {
	narrow [abi.TermCount][abi.MaxLanes]float32
	wide   [abi.TermCount][abi.MaxLanes]float64
}

func (t *terms) set(term abi.Term, lane int, x float64) {
	t.narrow[term][lane], t.wide[term][lane] = float32(x), x
}

func newTerms(l Loss) (t terms) {
	negativeZero := math.Copysign(0, -1)
	for lane := range abi.MaxLanes {
		t.set(abi.RampGain, lane, l.Gain)
		t.set(abi.RampBias, lane, l.Bias)
		t.set(abi.RampLow, lane, l.Low)
		t.set(abi.RampHigh, lane, l.High)
		if l.Signed {
			t.set(abi.SignMask, lane, negativeZero)
			t.set(abi.LabelMask, lane, negativeZero)
			t.set(abi.LabelBits, lane, 1)
		} else {
			t.narrow[abi.LabelMask][lane], t.wide[abi.LabelMask][lane] = math.Float32frombits(math.MaxUint32), math.Float64frombits(math.MaxUint64)
		}
	}
	return t
}

// marginUnit returns the factor that the kernels want in the term Scale.
func (l *Loss) marginUnit() float64 {
	if l.Logistic {
		return math.Log2E
	}
	return 1
}

// withNegativeZero returns a label as the kernels want it.
func withNegativeZero[T Float](label T) T { return -(0 - label) }
