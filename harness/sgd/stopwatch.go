package sgd

import "time"

// stopwatch adds up the time that a replica spends on its steps.
type stopwatch struct{ all, whole stepsAndTime }

type stepsAndTime struct {
	steps   int64
	elapsed time.Duration
}

func (t *stepsAndTime) add(steps int64, elapsed time.Duration) {
	t.steps += steps
	t.elapsed += elapsed
}

func (c *stopwatch) record(steps int64, elapsed time.Duration, whole bool) {
	c.all.add(steps, elapsed)
	if whole {
		c.whole.add(steps, elapsed)
	}
}

// Elapsed returns the time of all steps so far.
func (c *stopwatch) Elapsed() time.Duration { return c.all.elapsed }

// Steady reports whether most steps were taken in whole laps.
func (c *stopwatch) Steady() bool { return 2*c.whole.steps > c.all.steps }

// Rate returns the steps per second. A lap that a checkpoint cuts short measures
// mostly the cost of starting, so a steady stopwatch counts only whole ones.
func (c *stopwatch) Rate() float64 {
	t := c.all
	if c.Steady() {
		t = c.whole
	}
	return float64(t.steps) / max(t.elapsed, time.Nanosecond).Seconds()
}
