package harness

import (
	"context"
	"fmt"
	"math"
	"strconv"

	"github.com/simdsgd/simdsgd/harness/bound"
	"github.com/simdsgd/simdsgd/internal/finite"
)

// Rule is a way to choose the step size.
type Rule string

// The rules.
const (
	Fixed    Rule = "fixed"    // the given number
	Auto     Rule = "auto"     // the constant step that minimises the distance bound at the end
	Horizon  Rule = "horizon"  // the constant step R/(C√T)
	Decay    Rule = "decay"    // α_k = 1/(λ(k+1))
	Weighted Rule = "weighted" // α_k = 2/(λ(k+2)), with the average that weights x_k by k+1
)

// Decays reports whether the step falls as the run goes on.
func (r Rule) Decays() bool { return r == Decay || r == Weighted }

// Step is a step size, or a rule that gives one.
type Step struct {
	Rule Rule
	Size float64 // for Fixed
}

// FixedStep returns the constant step of that size.
func FixedStep(size float64) Step { return Step{Fixed, size} }

func stepError(text string) error {
	return fmt.Errorf("step %q is not a finite number above 0, auto, horizon, decay or weighted", text)
}

func (s Step) valid() bool {
	return s.Rule == Auto || s.Rule == Horizon || s.Rule.Decays() || s.Rule == Fixed && s.Size > 0 && finite.Is(s.Size)
}

// String returns the text that [Step.UnmarshalText] reads.
func (s Step) String() string {
	if s.Rule == Fixed {
		return strconv.FormatFloat(s.Size, 'g', -1, 64)
	}
	return string(s.Rule)
}

// UnmarshalText reads a number above 0, auto, horizon, decay or weighted.
func (s *Step) UnmarshalText(text []byte) error {
	step := Step{Rule: Rule(text)}
	if size, err := strconv.ParseFloat(string(text), 64); err == nil {
		step = FixedStep(size)
	}
	if !step.valid() {
		return stepError(string(text))
	}
	*s = step
	return nil
}

// settingFor turns a step rule into the scheme of a run of that length. Any note says how.
func (e *experiment[T]) settingFor(ctx context.Context, step Step, steps int64) (s bound.Setting, note string, err error) {
	s = e.known
	switch {
	case step.Rule == Fixed:
		s = s.WithStep(step.Size, steps)
	case step.Rule == Decay:
		s = s.WithDecayingStep()
	case step.Rule == Weighted:
		s = s.WithWeightedStep()
	case e.config.RateOnly || s.StartIsOptimal():
		stiffness, err := e.problem.stiffness(ctx)
		if err != nil {
			return s, "", err
		}
		s = s.WithStep(1/(2*stiffness*math.Sqrt(float64(steps))), steps)
		note = "The start is already optimal, so no step follows from the bounds, and the step is 1/(2·L_max·√T)."
		if e.config.RateOnly {
			note = "With no optimum to go by, the automatic step is 1/(2·L_max·√T)."
		}
	case step.Rule == Horizon:
		s = s.WithHorizonStep(steps)
	default:
		s, note = s.WithAutomaticStep(steps)
	}
	return s, note, require(FixedStep(s.Step).valid(), "on this data the %v step comes to %v: scale the data, or give the step as a number", step, s.Step)
}
