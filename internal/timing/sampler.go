package timing

import (
	"context"
	"math/rand/v2"
	"runtime/pprof"
	"time"
)

// Task is a repeatable operation to time, and its timings so far.
type Task struct {
	// Run does so many operations, and returns the time to count for them, which must be above 0.
	Run func(operations int) time.Duration
	// Measure, if set, takes the place of Run. It warms up, works for about that long, and returns its rate.
	Measure func(time.Duration) float64
	// Length is how long one sample should take.
	Length time.Duration
	// Labels mark the task in a CPU profile.
	Labels pprof.LabelSet

	// Rates is the result: operations per second, one sample for each round.
	Rates []float64

	operations int // in one sample; 0 until the task is calibrated
}

// Timed returns a [Task.Run] that counts all the time that work takes.
func Timed(work func(operations int)) func(int) time.Duration {
	return func(operations int) time.Duration { return Time(func() { work(operations) }) }
}

// Interleave adds one sample to every task in each round, in a new random order.
// A task's samples are thus spread over the whole measurement, so a period in
// which the machine is slow widens every interval instead of shifting a few
// medians. If ctx ends, it stops after the current sample and returns ctx's error.
func Interleave(ctx context.Context, rounds int, tasks ...*Task) error {
	for range rounds {
		for _, i := range rand.Perm(len(tasks)) {
			if err := ctx.Err(); err != nil {
				return err
			}
			pprof.Do(ctx, tasks[i].Labels, func(context.Context) { tasks[i].sample() })
		}
	}
	return ctx.Err()
}

// Rate summarises the samples so far. A nil task has none.
func (t *Task) Rate() Rate {
	if t == nil {
		return Rate{}
	}
	return Summarize(t.Rates)
}

func (t *Task) sample() {
	if t.Measure != nil {
		t.Rates = append(t.Rates, t.Measure(t.Length))
		return
	}
	if t.operations == 0 {
		t.operations = t.calibrate()
	}
	t.Run((t.operations + 3) / 4) // brings back into the caches what the other tasks drove out
	t.Rates = append(t.Rates, float64(t.operations)/t.Run(t.operations).Seconds())
}

// calibrate warms the task up, and returns how many operations take its Length.
func (t *Task) calibrate() int {
	for n := 1; ; n *= 4 {
		if t.Run(n) < t.Length/8 {
			continue
		}
		// That run may have been slowed by a first touch of memory or by an
		// interruption, and trusting it would make every sample too short.
		if took := t.Run(n); took >= t.Length/16 {
			return max(1, int(float64(n)*float64(t.Length)/float64(took)))
		}
	}
}
