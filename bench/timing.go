package bench

import (
	"context"
	"math/rand/v2"
	"runtime"
	"runtime/pprof"
	"time"

	"github.com/simdsgd/simdsgd/harness/sgd"
)

// task is something to time, and its timings so far.
type task struct {
	labels pprof.LabelSet
	slice  time.Duration // how long a sample should take
	run    func(operations int) time.Duration

	operations int       // in one sample
	rates      []float64 // operations per second, one sample for each round
}

// clocked makes work report how long it took.
func clocked(work func(operations int)) func(int) time.Duration {
	return func(operations int) time.Duration { return sgd.Time(func() { work(operations) }) }
}

// measure samples every task once a round, in a new random order. A task's
// samples are thus spread over the whole measurement, and a slow spell of the
// machine widens every interval instead of shifting a few medians. It calls
// done after each round, stops early if ctx ends, and reports whether the
// thread was pinned to a CPU.
func measure(ctx context.Context, tasks []*task, rounds int, done func()) (pinned bool) {
	runtime.GC() // or a collection of the set-up's garbage would run beside the first samples
	finished := make(chan bool)
	go func() {
		runtime.LockOSThread() // never unlocked: the pinned thread ends with this goroutine
		pinned := pin()
		for range rounds {
			for _, i := range rand.Perm(len(tasks)) {
				if ctx.Err() == nil {
					pprof.Do(ctx, tasks[i].labels, func(context.Context) { tasks[i].sample() })
				}
			}
			done()
		}
		finished <- pinned
	}()
	return <-finished
}

func (t *task) sample() {
	if t.operations == 0 {
		t.calibrate()
	}
	t.run((t.operations + 3) / 4) // brings back into the caches what the other tasks drove out
	t.rates = append(t.rates, float64(t.operations)/t.run(t.operations).Seconds())
}

// calibrate warms the task up, and finds how many operations fill a slice.
func (t *task) calibrate() {
	for n := 1; ; n *= 4 {
		// Twice, since the first touch of memory or an interruption would shorten every sample.
		if t.run(n) < t.slice/8 {
			continue
		}
		if took := t.run(n); took >= t.slice/16 {
			t.operations = max(1, int(float64(n)*float64(t.slice)/float64(took)))
			return
		}
	}
}
