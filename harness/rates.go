package harness

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/simdsgd/simdsgd/harness/bound"
)

// Rates returns the factor by which each constant step shrank the part of an error above its floor, and the
// factor 1 − 2αμ of Schmidt's bounds. The first is fitted to the first three quarters of the fall, on a
// logarithmic axis, and is unknown if the error hardly fell. The second is unknown unless 0 < 2αμ < 1.
func (r Result) Rates(q bound.Quantity) (fitted, theory Number) {
	fitted, theory = unknown(), unknown()
	if r.StepRule.Decays() || r.Ending == nil || r.Constants == nil || len(r.Curve) == 0 {
		return fitted, theory
	}
	if contraction := Number(2*r.Step) * r.Constants.Mu; contraction > 0 && contraction < 1 {
		theory = 1 - contraction
	}
	errorAt := func(c Checkpoint) float64 { return float64(c.Errors[q].Mean) }
	start, end, floor := errorAt(r.Curve[0]), errorAt(r.Curve[len(r.Curve)-1]), 0.0
	if r.Ending.Settled {
		floor = end
	}
	lowest := start * math.Pow(max(end/start, 1e-12), 0.75)
	var steps, logs []float64
	for _, c := range r.Curve {
		if !(errorAt(c) >= lowest) {
			break
		}
		steps, logs = append(steps, float64(c.Step)), append(logs, math.Log(errorAt(c)-floor))
	}
	if len(steps) >= 3 && end < 0.9*start {
		_, slope := stat.LinearRegression(steps, logs, nil, false)
		fitted = Number(math.Exp(slope))
	}
	return fitted, theory
}
