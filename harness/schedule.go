package harness

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/bound"
	"github.com/simdsgd/simdsgd/harness/sgd"
)

// schedule chooses the length, the step and the checkpoints of every run.
func (e *experiment[T]) schedule(ctx context.Context) error {
	lengths, err := e.lengths()
	if err != nil {
		return err
	}
	together := len(e.config.Step)
	if e.config.Hogwild {
		together = 1
	}
	for _, steps := range lengths {
		for group := range slices.Chunk(e.config.Step, together) {
			var t trial
			for _, step := range group {
				m, err := e.newModel(ctx, step, steps)
				if err != nil {
					return err
				}
				t.models = append(t.models, m)
			}
			if t.checkpoints, err = e.checkpoints(ctx, t.models, steps); err != nil {
				return err
			}
			e.trials = append(e.trials, t)
			e.monitor.expect(steps, e.config.Replicas)
		}
	}
	return nil
}

func (e *experiment[T]) lengths() ([]int64, error) {
	c := e.config
	if len(c.Steps) > 0 {
		return c.Steps, nil
	}
	if c.Epochs == 0 {
		return []int64{e.defaultLength()}, nil
	}
	steps := max(1, math.Round(c.Epochs*float64(e.set.Matrix.Rows())/float64(c.Batch)))
	return []int64{int64(steps)}, require(steps <= MaxSteps, "%g epochs are %.3g steps, and the most is %d", c.Epochs, steps, int64(MaxSteps))
}

// Budgets for one replica, in the units of rowWork. A fast core does about 5·10⁹ a second.
const (
	leastWork    = 2e8 // to time well
	rateOnlyWork = 2e9
	mostWork     = 4e9
)

// rowWork estimates the cost of a step on one row, in dense elements. It knows only the
// shape of the data, so that every CPU runs the same experiment.
func (e *experiment[T]) rowWork() float64 {
	const overhead, sparseElement = 100, 8
	m := e.set.Matrix
	return overhead + min(float64(m.Columns()), sparseElement*float64(e.set.Nonzeros)/float64(m.Rows()))
}

// defaultLength returns a round number of steps that shows the fall and the floor, within the budgets.
func (e *experiment[T]) defaultLength() int64 {
	work := e.rowWork() * float64(e.config.Batch)
	want, most := roundNumber(rateOnlyWork/work), roundNumber(mostWork/work)
	if !e.config.RateOnly {
		if !e.config.Hogwild { // whose laps are too long for the least work to hold many
			want = roundNumber(leastWork / work)
		}
		for _, step := range e.config.Step {
			want = max(want, e.stepsToSettle(step, most))
		}
	}
	steps := int64(max(1, want))
	if epoch := e.epoch(); steps > epoch {
		steps -= steps % epoch
	}
	return steps
}

// stepsToSettle returns a round length, up to most, at which the bounds for a step
// come to rest far below their start. It is 0 if they never do, or start there.
func (e *experiment[T]) stepsToSettle(step Step, most float64) float64 {
	p := e.known
	if p.Mu == 0 {
		return 0
	}
	if step.Rule == Fixed {
		return roundNumber(min(40/(step.Size*p.Mu), most))
	}
	toFall, multiple := p.StepsToFall(), 1000.0
	if p.Smooth() { // the floor of the value bound is L/2 times that of the distance bound
		multiple = max(multiple, 100*p.L*p.R*p.R/2/(p.Start-p.Low))
	}
	longest := roundNumber(min(multiple*toFall, most))
	if p.R == 0 || math.IsNaN(longest) {
		return 0
	}
	// A longer run has a smaller automatic step, and at last one that rounding hides.
	// Float64 stops where float32 must, as long as the bound still falls far.
	for steps := longest; steps >= max(1, longest/20); steps = roundNumber(steps / 1.5) {
		choice, _ := p.Automatic(int64(steps))
		s := bound.Setting{Problem: p, Step: choice.Step, C: choice.C, Roundoff: precisionOf[T]().roundoff}
		if steps > 50*toFall {
			s.Roundoff = precisionOf[float32]().roundoff
		}
		if bound.SquaredDistance.Resolved(s, int64(steps)) {
			return steps
		}
	}
	return longest
}

// roundNumber returns the greatest of 1, 2, 5, 10, 20 … that is at most x.
func roundNumber(x float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(x)))
	for _, digit := range []float64{5, 2} {
		if digit*power <= x {
			return digit * power
		}
	}
	return power
}

// epoch returns the multiple at which checkpoints must lie for distance-shuffle.
func (e *experiment[T]) epoch() int64 {
	if e.config.Order == sgd.Shuffle && e.config.Batch == 1 {
		return int64(e.set.Matrix.Rows())
	}
	return 1
}

func (e *experiment[T]) checkpoints(ctx context.Context, models []*model, steps int64) ([]int64, error) {
	count := e.config.Checkpoints
	if count == 0 {
		if count = 13; e.rowWork()*float64(e.set.Matrix.Rows()) <= 2e7 {
			count = 25
		}
	}
	first := float64(steps) / 1000
	if !e.config.RateOnly {
		stiffness, err := e.problem.stiffness(ctx)
		if err != nil {
			return nil, err
		}
		for _, m := range models {
			first = min(first, 0.1/(m.scheme.Step*stiffness)) // before anything has fallen
		}
	}
	return sgd.Checkpoints(int64(first), steps, count, e.epoch()), nil
}

func (e *experiment[T]) newModel(ctx context.Context, step Step, steps int64) (*model, error) {
	c, p := e.config, e.known
	m := &model{rule: step.Rule, setting: bound.Setting{Problem: p, Sampling: c.sampling(), Batch: c.Batch, Roundoff: precisionOf[T]().roundoff}}
	if c.Average {
		m.scheme.Average = simdsgd.UniformAverage
	}
	var choice bound.Choice
	switch {
	case step.Rule == Fixed:
		choice = p.Fixed(step.Size, steps)
	case step.Rule == Decay:
		choice, m.scheme.Decay, m.setting.Schedule = p.Decaying(), 1, bound.Decay
	case step.Rule == Weighted:
		choice, m.scheme.Decay, m.setting.Schedule = p.Decaying(), 0.5, bound.Weighted
		m.scheme.Average = simdsgd.WeightedAverage
	case c.RateOnly:
		stiffness, err := e.problem.stiffness(ctx)
		if err != nil {
			return nil, err
		}
		choice.Step = 1 / (2 * stiffness * math.Sqrt(float64(steps)))
		m.note("With no optimum to go by, the automatic step is 1/(2·L_max·√T).")
	case p.R == p.Radius && (p.R == 0 || e.problem.optimum.Certified) || p.Horizon(steps).C == 0:
		return nil, errors.New("the start is already optimal, so no step follows from the bounds: give the step as a number")
	case step.Rule == Horizon:
		choice = p.Horizon(steps)
	default:
		var falls bool
		if choice, falls = p.Automatic(steps); p.Mu == 0 {
			m.note("With μ = 0 there is no distance bound to minimise, so the automatic step is the horizon step.")
		} else if !falls {
			m.note("The run is too short for the distance bound to fall, which takes over %.2g steps, so the automatic step is the horizon step.", max(1, p.StepsToFall()))
		}
	}
	if !FixedStep(choice.Step).valid() {
		return nil, fmt.Errorf("on this data the %v step comes to %v: scale the data, or give the step as a number", step, choice.Step)
	}
	m.scheme.Step, m.setting.Step, m.setting.C = choice.Step, choice.Step, choice.C
	if !c.RateOnly {
		e.recordStart(m)
	}
	return m, nil
}

func (c Config) sampling() bound.Sampling {
	if c.Hogwild {
		return bound.LockFree
	}
	return map[sgd.Order]bound.Sampling{sgd.Random: bound.Independent, sgd.Shuffle: bound.Shuffled, sgd.File: bound.Cyclic}[c.Order]
}

type precision struct {
	name     string
	roundoff float64
}

func precisionOf[T simdsgd.Float]() precision {
	if _, single := any(T(0)).(float32); single {
		return precision{"f32", 0x1p-24}
	}
	return precision{"f64", 0x1p-53}
}
