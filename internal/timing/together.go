package timing

import (
	"sync"
	"sync/atomic"
	"time"
)

// Lap does a little work, and returns how many operations that was and the time to count for them.
type Lap func() (operations int64, took time.Duration)

// Together repeats every lap at once for about that long, and returns the sum of their rates.
// It gives each to start, which must call work on a thread with a CPU to itself.
//
// Nothing counts until all have run for a quarter of that time, and none stops before the last
// has finished counting. So each rate is that under the load of all, however unequal the cores.
func Together(length time.Duration, laps []Lap, start func(thread int, work func())) (total float64) {
	var warm, counted atomic.Int64
	rates, all := make([]float64, len(laps)), int64(len(laps))
	work := func(thread int) {
		lap := laps[thread]
		waitFor := func(threads *atomic.Int64) {
			threads.Add(1)
			for threads.Load() < all {
				lap()
			}
		}
		repeat(lap, length/4)
		waitFor(&warm)
		rates[thread] = repeat(lap, length)
		waitFor(&counted)
	}
	var others sync.WaitGroup
	for thread := 1; thread < len(laps); thread++ {
		others.Go(func() { start(thread, func() { work(thread) }) })
	}
	start(0, func() { work(0) })
	others.Wait()
	for _, rate := range rates {
		total += rate
	}
	return total
}

// repeat takes at least one lap, and more until their time comes to length. It returns their rate.
func repeat(lap Lap, length time.Duration) float64 {
	operations, elapsed := lap()
	for elapsed < length {
		n, took := lap()
		operations, elapsed = operations+n, elapsed+took
	}
	return float64(operations) / elapsed.Seconds()
}
