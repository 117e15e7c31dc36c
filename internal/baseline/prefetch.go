package baseline

import (
	"context"
	"time"

	"github.com/simdsgd/simdsgd/internal/timing"
)

// prefetchScales are the multiples of the default distances that are tried, the default first.
var prefetchScales = []float64{1, 0.5, 2, 4}

const (
	prefetchSample = 2 * time.Millisecond
	// prefetchGain is by how much the slowest sample of a scale must beat the default's median.
	prefetchGain = 1.05
	// Rows of up to cachedBytes in all have no memory to wait for.
	cachedBytes = 2 << 20
)

// TunePrefetch tries a few prefetch distances, leaves the matrix with the default unless
// another clearly wins, and returns that as a multiple of the default.
func (t *Team) TunePrefetch(ctx context.Context) (scale float64, err error) {
	scale = prefetchScales[0]
	defer func() { t.setPrefetch(scale) }()
	if t.bytes <= cachedBytes {
		return scale, nil
	}
	steps := t.Steps(prefetchSample)
	var tasks []*timing.Task
	for _, candidate := range prefetchScales {
		tasks = append(tasks, &timing.Task{Labels: t.Labels, Sample: func() float64 {
			t.setPrefetch(candidate)
			return steps.Sample()
		}})
	}
	if err := timing.Interleave(ctx, timing.MinSamples, tasks...); err != nil {
		return scale, err
	}
	return prefetchScales[clearWinner(tasks)], nil
}

// clearWinner returns the fastest task that clearly beats the first, or 0 if none does.
func clearWinner(tasks []*timing.Task) (winner int) {
	first := tasks[0].Rate()
	for i, task := range tasks {
		r := task.Rate()
		if r.Low > prefetchGain*first.Median && timing.PValue(first, r) < 0.01 && r.Median > tasks[winner].Rate().Median {
			winner = i
		}
	}
	return winner
}
