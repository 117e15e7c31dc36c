package simdsgd

import (
	"math"

	"github.com/simdsgd/simdsgd/internal/rows"
)

// Loss is a loss ℓ(z, y) of a margin z and a label y, as far as a step needs it:
// its derivative in z. The zero value is not a loss.
//
// The logistic loss, the hinges and any Signed [Ramp] classify. Their labels are
// −1 and 1, or 0 and 1, which give the same model; any others are refused.
type Loss struct{ derivative rows.Loss }

// Ramp describes a loss whose derivative is a clamped line, as every loss here
// but the logistic has:
//
//	ℓ'(z, y) = −s · clamp(Gain·s·(y − z) + Bias, Low, High)
//
// where s is y if Signed, and 1 otherwise. For y = ±1, y·(y − z) is 1 − yz.
type Ramp struct {
	Signed                bool
	Gain, Bias, Low, High float64
}

// Loss returns the loss that r describes.
func (r Ramp) Loss() Loss {
	return Loss{rows.Loss{Signed: r.Signed, Gain: r.Gain, Bias: r.Bias, Low: r.Low, High: r.High}}
}

// Logistic returns the loss log(1 + e^(−yz)).
func Logistic() Loss { return Loss{rows.Loss{Logistic: true}} }

// Squared returns the loss (z − y)²/2.
func Squared() Loss { return Huber(math.Inf(1)) }

// Huber returns the loss that is (z − y)²/2 within delta of the label, and linear beyond.
func Huber(delta float64) Loss { return Ramp{Gain: 1, Low: -delta, High: delta}.Loss() }

// Hinge returns the loss max(0, 1 − yz). At the kink its derivative is −y.
func Hinge() Loss {
	// So steep a ramp has no float between its ends: it is a step.
	return Ramp{Signed: true, Gain: 0x1p60, Bias: 1, High: 1}.Loss()
}

// SquaredHinge returns the loss max(0, 1 − yz)².
func SquaredHinge() Loss { return Ramp{Signed: true, Gain: 2, High: math.Inf(1)}.Loss() }

// Derivative returns ℓ'(z, y).
func (l Loss) Derivative(z, y float64) float64 { return l.derivative.Derivative(z, y) }
