// Package loss describes the losses ℓ(z, y) of a margin z and a label y, in
// scikit-learn's conventions, with the constants that the bounds need.
//
// Each loss is one file, which registers it under its name.
package loss

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/simdsgd/simdsgd"
)

// Loss is a convex loss that is never negative. The zero value is not a loss.
type Loss struct {
	Name string
	// Delta is the parameter of the Huber loss, and 0 for the others.
	Delta float64
	// Kernel is the loss as the SGD kernels take it. It defines the derivative.
	Kernel simdsgd.Loss
	// Classifying says that the labels must be ±1.
	Classifying bool
	// Asymptotic says that the loss falls for ever as yz grows, and has no minimum.
	Asymptotic bool
	// MaxSlope is B ≥ |ℓ'|, or +Inf if there is none.
	MaxSlope float64
	// MinCurvature and MaxCurvature, which is c, bound ℓ''. A loss with no c has
	// +Inf, and must be two straight lines that meet at ℓ(y, y) = 0.
	MinCurvature, MaxCurvature float64

	// Sum returns Σ ℓ(z[i], y[i]), much faster than [Loss.Value] would.
	Sum func(z, y []float64) float64
	// Curvature returns the second derivative at the margin where the first is slope.
	Curvature func(slope float64) float64
}

// Value returns ℓ(z, y).
func (l Loss) Value(z, y float64) float64 { return l.Sum([]float64{z}, []float64{y}) }

// Derivative returns ℓ'(z, y).
func (l Loss) Derivative(z, y float64) float64 { return l.Kernel.Derivative(z, y) }

// Smooth reports whether c exists.
func (l Loss) Smooth() bool { return !math.IsInf(l.MaxCurvature, 1) }

var registry = map[string]func(delta float64) Loss{}

func register(build func(delta float64) Loss) { registry[build(1).Name] = build }

// Names returns the names that [Parse] knows, sorted.
func Names() []string { return slices.Sorted(maps.Keys(registry)) }

// Parse returns the loss of that name. Only a loss with a parameter looks at delta.
func Parse(name string, delta float64) (Loss, error) {
	build, ok := registry[name]
	if !ok {
		return Loss{}, fmt.Errorf("unknown loss %q: choose from %s", name, strings.Join(Names(), ", "))
	}
	takesDelta := build(1).Delta != 0
	if takesDelta && (!(delta > 0) || math.IsInf(delta, 1)) {
		return Loss{}, fmt.Errorf("the %s loss needs a positive, finite delta, not %v", name, delta)
	}
	return build(delta), nil
}
