package machine

import (
	"time"

	"github.com/shirou/gopsutil/v4/cpu"
)

// BusyCores runs work, and returns the mean number of cores that any program kept
// busy meanwhile. It is 0 if the system does not say, or the work is too brief to tell.
func BusyCores(work func()) float64 {
	before, start := busySeconds(), time.Now()
	work()
	elapsed := time.Since(start).Seconds()
	if elapsed < 0.2 { // the system counts in hundredths of a second
		return 0
	}
	return (busySeconds() - before) / elapsed
}

func busySeconds() float64 {
	times, err := cpu.Times(false)
	if err != nil || len(times) == 0 {
		return 0
	}
	t := times[0]
	return t.User + t.Nice + t.System + t.Irq + t.Softirq + t.Steal
}
