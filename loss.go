package simdsgd

import "math"

// Loss is a loss ℓ(z, y) of a margin z and a label y, as far as a step needs it:
// its derivative in z. The zero value is not a loss.
type Loss struct {
	logistic bool
	ramp     Ramp
}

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
func (r Ramp) Loss() Loss { return Loss{ramp: r} }

// Logistic returns the loss log(1 + e^(−yz)), for labels ±1.
func Logistic() Loss { return Loss{logistic: true} }

// Squared returns the loss (z − y)²/2.
func Squared() Loss { return Huber(math.Inf(1)) }

// Huber returns the loss that is (z − y)²/2 within delta of the label, and linear beyond.
func Huber(delta float64) Loss { return Ramp{Gain: 1, Low: -delta, High: delta}.Loss() }

// Hinge returns the loss max(0, 1 − yz), for labels ±1. At the kink its derivative is −y.
func Hinge() Loss {
	// So steep a ramp has no float between its ends: it is a step.
	return Ramp{Signed: true, Gain: 0x1p60, Bias: 1, High: 1}.Loss()
}

// SquaredHinge returns the loss max(0, 1 − yz)², for labels ±1.
func SquaredHinge() Loss { return Ramp{Signed: true, Gain: 2, High: math.Inf(1)}.Loss() }

// Derivative returns ℓ'(z, y).
func (l Loss) Derivative(z, y float64) float64 {
	if l.logistic {
		return -y / (1 + math.Exp(y*z))
	}
	s := 1.0
	if l.ramp.Signed {
		s = y
	}
	return -s * min(max(l.ramp.Gain*s*(y-z)+l.ramp.Bias, l.ramp.Low), l.ramp.High)
}

func (l Loss) valid() bool { return l.logistic || l.ramp.Low < l.ramp.High }
