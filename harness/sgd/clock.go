package sgd

import "time"

// Time returns how long work takes, on the system's finest clock. Work that ends
// within one tick of it counts as one tick, so the result is above 0.
func Time(work func()) time.Duration {
	start := ticks()
	work()
	return max(durationOf(max(ticks()-start, 1)), time.Nanosecond)
}

// Clock adds up the time that a replica spends on its steps.
type Clock struct{ all, whole tally }

type tally struct {
	steps   int64
	elapsed time.Duration
}

func (t *tally) add(steps int64, elapsed time.Duration) {
	t.steps += steps
	t.elapsed += elapsed
}

func (c *Clock) record(steps int64, elapsed time.Duration, whole bool) {
	c.all.add(steps, elapsed)
	if whole {
		c.whole.add(steps, elapsed)
	}
}

// Elapsed returns the time of all steps so far.
func (c *Clock) Elapsed() time.Duration { return c.all.elapsed }

// Steady reports whether most steps were taken in whole laps.
func (c *Clock) Steady() bool { return 2*c.whole.steps > c.all.steps }

// Rate returns the steps per second. A lap that a checkpoint cuts short measures
// mostly the cost of starting, so a [Clock.Steady] clock counts only whole ones.
func (c *Clock) Rate() float64 {
	t := c.all
	if c.Steady() {
		t = c.whole
	}
	return float64(t.steps) / max(t.elapsed, time.Nanosecond).Seconds()
}
