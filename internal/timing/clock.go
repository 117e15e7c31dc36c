// Package timing measures speed. It has the clock, a sampler that times several
// tasks in turn, and the summary of their samples.
package timing

import "time"

// Time returns how long work takes, on the system's finest clock. Work that ends
// within one tick of it counts as one tick, so the result is above 0.
func Time(work func()) time.Duration {
	start := ticks()
	work()
	return max(durationOf(max(ticks()-start, 1)), time.Nanosecond)
}
