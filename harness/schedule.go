package harness

import (
	"context"
	"math"
	"slices"
)

// groupSize returns how many runs of one length are in a group, which shares its drawn rows and its clocks.
func (e *experiment[T]) groupSize() int {
	if e.config.Hogwild || e.config.Target > 0 {
		return 1
	}
	return len(e.config.Step)
}

// schedule chooses the length and the step of every run, and returns the runs by group.
func (e *experiment[T]) schedule(ctx context.Context) ([][]*model, error) {
	lengths, err := e.lengths()
	if err != nil {
		return nil, err
	}
	var models []*model
	for _, steps := range lengths {
		for _, step := range e.config.Step {
			m, err := e.newModel(ctx, step, steps)
			if err != nil {
				return nil, err
			}
			models = append(models, m)
		}
	}
	return slices.Collect(slices.Chunk(models, e.groupSize())), nil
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
	c := e.config
	work, least := e.rowWork()*float64(c.Batch), leastWork
	if c.RateOnly || c.Hogwild { // hogwild reads its clock too seldom to be timed on less
		least = rateOnlyWork
	}
	steps := int64(1)
	for _, step := range c.Step {
		size := 0.0 // every rule takes the length of the automatic step
		if step.Rule == Fixed {
			size = step.Size
		}
		steps = max(steps, int64(e.known.Length(size, least/work, mostWork/work, c.Precision != "f64")))
	}
	if epoch := e.epoch(); steps > epoch {
		steps -= steps % epoch
	}
	return steps
}
