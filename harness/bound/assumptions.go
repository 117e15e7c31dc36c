package bound

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/simdsgd/simdsgd/harness/sgd"
)

// An assumption returns why a setting does not meet it, or "" if it does.
type assumption func(Setting) string

// unmet returns the first assumption of b that s does not meet, or "" if b applies.
func (b Bound) unmet(s Setting) string {
	for _, need := range b.needs {
		if reason := need(s); reason != "" {
			return reason
		}
	}
	return unless(b.At(s, 1) <= math.MaxFloat64, "its constants overflow float64")
}

func unless(met bool, format string, args ...any) string {
	if met {
		return ""
	}
	return fmt.Sprintf(format, args...)
}

// truncated cuts a limit to four digits. Rounded up, it would name a step that does not meet it.
func truncated(limit float64) float64 {
	digits, exponent, _ := strings.Cut(strconv.FormatFloat(limit, 'e', -1, 64), "e")
	cut, _ := strconv.ParseFloat(digits[:min(len(digits), len("1.234"))]+"e"+exponent, 64) // an infinite limit is never shown
	return cut
}

func independent(s Setting) string {
	instead := map[sgd.Order]string{sgd.Shuffle: "shuffled epochs", sgd.File: "file order"}[s.Order]
	if s.Hogwild {
		instead = "lock-free threads"
	}
	return unless(instead == "", "needs one independent random draw after another, not %s", instead)
}

func constantStep(s Setting) string { return unless(s.Decay == 0, "needs a constant step") }

func singleRows(s Setting) string { return unless(s.Batch == 1, "needs batch 1, not %d", s.Batch) }

func smooth(s Setting) string { return unless(s.Smooth(), "needs a smooth loss") }

func regularised(s Setting) string { return unless(s.Lambda > 0, "needs λ > 0") }

func stronglyConvex(s Setting) string {
	return unless(s.Mu > 0, "needs strong convexity, but μ = 0: set λ > 0")
}

func boundedLoss(s Setting) string {
	return unless(!math.IsInf(s.B, 1), "needs a loss with a bounded derivative, such as logistic, hinge or huber")
}

func contracting(s Setting) string {
	return unless(s.Step < 1/(2*s.Mu), "needs a step below 1/(2μ) = %.4g, not %.6g", truncated(1/(2*s.Mu)), s.Step)
}

// stepWithin is α ≤ 1/(multiple·L_max), with the L_max of a minibatch.
func stepWithin(multiple float64) assumption {
	return func(s Setting) string {
		most := 1 / (multiple * s.batchL())
		return unless(s.Step <= most, "needs a step of at most %g/L_max = %.4g, not %.6g", 1/multiple, truncated(most), s.Step)
	}
}

func boundedGradient(s Setting) string {
	most := 1 / (2 * s.LMax)
	if !math.IsInf(s.B, 1) {
		most = 1 / s.Lambda
	}
	return unless(!math.IsInf(s.C, 1), "needs a bound C on the gradient, known only for a step of at most %.4g, not %.6g", truncated(most), s.Step)
}
