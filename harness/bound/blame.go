package bound

import (
	"cmp"
	"fmt"
	"math"
	"strings"
)

// veryLoose is the slack from which a report says what is to blame.
const veryLoose = 100

// A cause returns how a constant of a setting raises a bound's floor, or "" if it hardly does.
type cause func(Setting) string

// blame says why b is far above the error at step k, or above the starting error.
func (b Bound) blame(s Setting, k int64) string {
	if floor := b.limit(s, math.Inf(1)); s.Decay == 0 && b.At(s, k) > 2*floor {
		if b.Quantity == MeanGap {
			return fmt.Sprintf("its term R²/(2αT) = %.3g has yet to fall, which takes more steps or a larger step", b.At(s, k)-floor)
		}
		return fmt.Sprintf("it is still falling, at the slowest rate that μ = %.3g allows", s.Mu)
	}
	var texts []string
	for _, c := range b.causes {
		if text := c(s); text != "" {
			texts = append(texts, text)
		}
	}
	return cmp.Or(strings.Join(texts, ", and "), fmt.Sprintf("its floor grows with the step of %.3g", s.Step))
}

// aboveTwice describes a ratio if it is large enough to matter.
func aboveTwice(ratio float64, format string) string { return unless(!(ratio > 2), format, ratio) }

func largeC(s Setting) string {
	if s.Sigma == 0 {
		return "C is above 0, though every gradient vanishes at the optimum"
	}
	return aboveTwice(s.C*s.C/(s.Sigma*s.Sigma), "C² is %.3g× the gradients' second moment at the optimum")
}

func illConditioned(s Setting) string { return aboveTwice(s.L/s.Mu, "L is %.3g× μ") }

func leastCurvature(s Setting) string {
	return unless(s.L <= 2*s.Mu, "it takes the least curvature, μ = %.3g, for every direction", s.Mu)
}

func ignoredBatch(s Setting) string { return unless(s.Batch == 1, "it gains nothing from the batch") }
