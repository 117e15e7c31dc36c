package timing

import (
	"context"
	"math/rand/v2"
	"runtime/pprof"
	"sync"
	"time"
)

// Task is a repeatable operation to time, and its timings so far.
type Task struct {
	// Sample warms up, and returns the operations per second of one timing.
	Sample func() float64
	// Labels mark the task in a CPU profile.
	Labels pprof.LabelSet
	// Rates is the result: one sample for each round.
	Rates []float64
}

// NewTask returns the task of timing work, which does so many operations, in samples of about that length.
func NewTask(length time.Duration, work func(operations int)) *Task {
	timed := func(operations int) time.Duration { return Time(func() { work(operations) }) }
	return &Task{Sample: sampler(length, timed)}
}

// sampler returns a [Task.Sample] for timed, which does so many operations and returns their time.
func sampler(length time.Duration, timed func(operations int) time.Duration) func() float64 {
	calibrated := sync.OnceValue(func() int { return calibrate(length, timed) })
	return func() float64 {
		operations := calibrated()
		timed((operations + 3) / 4) // brings back into the caches what the other tasks drove out
		return float64(operations) / timed(operations).Seconds()
	}
}

// calibrate warms up, and returns how many operations take that long.
func calibrate(length time.Duration, timed func(operations int) time.Duration) int {
	for n := 1; ; n *= 4 {
		if timed(n) < length/8 {
			continue
		}
		// That run may have been slowed by a first touch of memory or by an
		// interruption, and trusting it would make every sample too short.
		if took := timed(n); took >= length/16 {
			return max(1, int(float64(n)*float64(length)/float64(took)))
		}
	}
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
			t := tasks[i]
			pprof.Do(ctx, t.Labels, func(context.Context) { t.Rates = append(t.Rates, t.Sample()) })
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
