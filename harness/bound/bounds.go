// Package bound states the proven bounds on the convergence of SGD, computes
// their constants and the steps they suggest, and judges measurements against them.
package bound

import (
	"math"
	"slices"

	"github.com/simdsgd/simdsgd/harness/sgd"
)

// Quantity is what a bound limits the expectation of.
type Quantity string

// The quantities, at step k.
const (
	Gap        Quantity = "gap"         // f(x_k) − f*
	Distance   Quantity = "distance"    // ‖x_k − x*‖²
	MeanGap    Quantity = "mean-gap"    // the mean of f(x_j) − f* over j < k
	AverageGap Quantity = "average-gap" // f(x̄) − f*, for the average x̄ of x_j over j < k
)

// Bound is one theorem.
type Bound struct {
	Name     string
	Claim    string // in words
	Formula  string // as text; limit computes its right side
	Source   string
	Quantity Quantity
	Core     bool // listed for every run

	listed   func(Setting) bool // for which runs it is listed; nil for all
	needs    []assumption
	causes   []cause // of a high floor
	perEpoch bool    // it speaks only of multiples of n
	limit    func(s Setting, k float64) float64
}

// At returns the right side of the bound at step k.
func (b Bound) At(s Setting, k int64) float64 { return b.limit(s, float64(k)) }

// bounds returns the core bounds and the others for the scheme of s, whether or not their assumptions are met.
func (s Setting) bounds() []Bound {
	return slices.DeleteFunc(All(), func(b Bound) bool { return b.listed != nil && !b.listed(s) })
}

// All returns every bound, the core ones first.
func All() []Bound {
	return []Bound{
		valueBound, distanceBound, meanGapBound,
		distanceSmoothBound, meanGapSmoothBound, meanGapDecayBound, weightedAverageBound, distanceShuffleBound,
	}
}

var (
	valueBound = Bound{
		Name: "value", Quantity: Gap, Core: true, Source: "Schmidt 2014",
		Claim:   "the objective's gap falls geometrically to a floor proportional to the step",
		Formula: "E f(x_k) − f* ≤ (1 − 2αμ)^k (f(x_0) − f*) + LαC²/(4μ)",
		needs:   []assumption{independent, constantStep, smooth, stronglyConvex, contracting, boundedGradient},
		causes:  []cause{largeC, illConditioned, ignoredBatch},
		limit: func(s Setting, k float64) float64 {
			return geometric(2*s.Step*s.Mu, k)*(s.StartValue-s.Lower) + s.L*s.Step*s.C*s.C/(4*s.Mu)
		},
	}
	distanceBound = Bound{
		Name: "distance", Quantity: Distance, Core: true, Source: "Schmidt 2014",
		Claim:   "the squared distance to the optimum falls geometrically to a floor proportional to the step",
		Formula: "E‖x_k − x*‖² ≤ (1 − 2αμ)^k R² + αC²/(2μ)",
		needs:   []assumption{independent, constantStep, stronglyConvex, contracting, boundedGradient},
		causes:  []cause{largeC, leastCurvature, ignoredBatch},
		limit: func(s Setting, k float64) float64 {
			return geometric(2*s.Step*s.Mu, k)*s.R*s.R + s.Step*s.C*s.C/(2*s.Mu)
		},
	}
	meanGapBound = Bound{
		Name: "mean-gap", Quantity: MeanGap, Core: true, Source: "Zindari",
		Claim:   "the gap, averaged over all steps so far, falls as 1/T to a floor proportional to the step",
		Formula: "(1/T) Σ E f(x_k) − f* ≤ αC²/2 + R²/(2αT)",
		needs:   []assumption{independent, constantStep, boundedGradient},
		causes:  []cause{largeC, ignoredBatch},
		limit:   func(s Setting, t float64) float64 { return s.Step*s.C*s.C/2 + s.R*s.R/(2*s.Step*t) },
	}
	distanceSmoothBound = Bound{
		Name: "distance-smooth", Quantity: Distance, Source: "Gower et al. 2019",
		Claim:   "the squared distance falls geometrically to a floor set by the noise at the optimum",
		Formula: "E‖x_k − x*‖² ≤ (1 − αμ)^k R² + 2ασ²/μ",
		listed:  decayingBy(0),
		needs:   []assumption{independent, smooth, stronglyConvex, stepWithin(2)},
		causes:  []cause{leastCurvature},
		limit: func(s Setting, k float64) float64 {
			return geometric(s.Step*s.Mu, k)*s.R*s.R + 2*s.Step*s.batchVariance()/s.Mu
		},
	}
	meanGapSmoothBound = Bound{
		Name: "mean-gap-smooth", Quantity: MeanGap, Source: "after Garrigos and Gower 2023",
		Claim:   "the mean gap falls as 1/T to a floor set by the noise at the optimum",
		Formula: "(1/T) Σ E f(x_k) − f* ≤ R²/(2αT) + ασ²",
		listed:  decayingBy(0),
		needs:   []assumption{independent, smooth, stepWithin(2)},
		limit:   func(s Setting, t float64) float64 { return s.R*s.R/(2*s.Step*t) + s.Step*s.batchVariance() },
	}
	meanGapDecayBound = Bound{
		Name: "mean-gap-decay", Quantity: MeanGap, Source: "Shalev-Shwartz et al., Pegasos",
		Claim:   "with a decaying step the mean gap falls as ln(T)/T, with no floor",
		Formula: "(1/T) Σ E f(x_k) − f* ≤ C²(1 + ln T)/(2λT)",
		listed:  decayingBy(pegasosDecay),
		needs:   []assumption{independent, regularised, boundedLoss},
		causes:  []cause{largeC, leastCurvature},
		limit:   func(s Setting, t float64) float64 { return s.C * s.C * (1 + math.Log(t)) / (2 * s.Lambda * t) },
	}
	weightedAverageBound = Bound{
		Name: "weighted-average", Quantity: AverageGap, Source: "Lacoste-Julien, Schmidt and Bach 2012",
		Claim:   "the gap of the weighted average falls as 1/T, with no floor",
		Formula: "E f(x̄) − f* ≤ 2C²/(λ(T + 1))",
		listed:  decayingBy(weightedDecay),
		needs:   []assumption{independent, regularised, boundedLoss},
		causes:  []cause{largeC, leastCurvature},
		limit:   func(s Setting, t float64) float64 { return 2 * s.C * s.C / (s.Lambda * (t + 1)) },
	}
	distanceShuffleBound = Bound{
		Name: "distance-shuffle", Quantity: Distance, Source: "Mishchenko, Khaled and Richtárik 2020",
		Claim:    "after each shuffled epoch the squared distance is nearer a floor proportional to the step's square",
		Formula:  "E‖x_k − x*‖² ≤ (1 − αλ)^k R² + α² L_max n σ²/(2λ)",
		listed:   func(s Setting) bool { return s.Order == sgd.Shuffle },
		needs:    []assumption{constantStep, singleRows, smooth, regularised, stepWithin(1)},
		causes:   []cause{leastCurvature},
		perEpoch: true,
		limit: func(s Setting, k float64) float64 {
			return geometric(s.Step*s.Lambda, k)*s.R*s.R + s.Step*s.Step*s.LMax*float64(s.Rows)*s.Sigma*s.Sigma/(2*s.Lambda)
		},
	}
)

func decayingBy(decay float64) func(Setting) bool {
	return func(s Setting) bool { return s.Decay == decay }
}

// geometric returns (1 − rate)^k, accurately even where 1 − rate rounds to 1.
func geometric(rate, k float64) float64 {
	if k == 0 {
		return 1
	}
	return math.Exp(k * math.Log1p(-rate))
}
