package bound

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// alarm is the inverse of the chance that a true bound is called violated.
const alarm = 1000

// evidence is what the checkpoints of a run say of one bound.
type evidence struct {
	againstLimit        odds // from the checkpoints that are judged
	againstRoundedLimit odds // from all, so that what was measured does not choose them

	replicas   int     // 0 until a checkpoint is judged
	unprovenAt int64   // the first step at which mean and margin exceed the limit
	excess     float64 // by what share of it
}

// add takes in a checkpoint that is judged, with its mean plus its margin.
func (e *evidence) add(sample Sample, limit, upper float64) {
	e.againstLimit.add(sample.Errors, limit)
	e.replicas = len(sample.Errors)
	if upper > limit && e.unprovenAt == 0 {
		e.unprovenAt, e.excess = sample.Step, upper/limit-1
	}
}

// odds are those against E X ≤ U, held as the logarithms of products
// Π (1 − θ + θX/U) over independent replicas. If E X ≤ U, each product has
// expectation at most 1, whatever the distribution of X ≥ 0, and so has their mean.
type odds []float64

func (o *odds) add(errors []float64, limit float64) {
	for _, theta := range []float64{0.1, 0.3, 0.6, 1} {
		sum := 0.0
		for _, x := range errors {
			sum += math.Log(1 - theta + theta*capped(x/limit))
		}
		*o = append(*o, sum)
	}
}

// log returns the logarithm of the mean of the products.
func (o odds) log() float64 { return floats.LogSumExp(o) - math.Log(float64(len(o))) }

func (o odds) alarming() bool { return o.log() >= math.Log(alarm) }
