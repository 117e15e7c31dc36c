package harness

import (
	"context"
	"math"
	"slices"
)

// schedule chooses the length, the step and the checkpoints of every run.
func (e *experiment[T]) schedule(ctx context.Context) error {
	lengths, err := e.lengths()
	if err != nil {
		return err
	}
	together := len(e.config.Step)
	if e.config.Hogwild || e.config.Target > 0 {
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
			t.checkpoints, err = e.checkpoints(ctx, t.models, steps)
			if err != nil {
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
	return []int64{int64(steps)}, require(steps <= maxSteps, "%g epochs are %.3g steps, and the most is %d", c.Epochs, steps, int64(maxSteps))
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
		if !e.config.Hogwild { // which reads its clock too seldom to be timed on the least work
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
// level off far below their start. It is 0 if they never do, or start there.
func (e *experiment[T]) stepsToSettle(step Step, most float64) float64 {
	s := e.known.Coarse()
	switch {
	case s.Mu == 0:
		return 0
	case step.Rule == Fixed:
		return roundNumber(min(40/(step.Size*s.Mu), most))
	case s.StartIsOptimal():
		return 0
	}
	multiple := 1000.0
	if s.Smooth() { // the floor of the value bound is L/2 times that of the distance bound
		multiple = max(multiple, 100*s.L*s.R*s.R/2/(s.Start-s.Lower))
	}
	toFall := s.StepsToFall()
	longest := roundNumber(min(multiple*toFall, most))
	if math.IsNaN(longest) {
		return 0
	}
	// A longer run has a smaller automatic step, and at last one that is too small for
	// float32 weights. Float64 takes the same length, as long as the bound still falls far.
	for steps := longest; steps >= max(1, longest/20); steps = roundNumber(steps / 1.5) {
		automatic, _ := s.WithAutomaticStep(int64(steps))
		if !automatic.StallsAboveBound(int64(steps), precisionName[T]() == "f32" || steps > 50*toFall) {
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
