package machine

import (
	"os"
	"time"

	"github.com/shirou/gopsutil/v4/cpu"
	"github.com/shirou/gopsutil/v4/process"
)

// OthersBusy runs work, and returns the mean number of cores that other programs kept
// busy meanwhile. It is 0 if the system does not say, or the work is too brief to tell.
func OthersBusy(work func()) float64 {
	before, start := busySeconds()-ownSeconds(), time.Now()
	work()
	elapsed := time.Since(start).Seconds()
	if elapsed < 0.2 || ownSeconds() == 0 { // the system counts in hundredths of a second
		return 0
	}
	return max(0, busySeconds()-ownSeconds()-before) / elapsed
}

func ownSeconds() float64 {
	times, err := (&process.Process{Pid: int32(os.Getpid())}).Times()
	if err != nil {
		return 0
	}
	return times.User + times.System
}

func busySeconds() float64 {
	times, err := cpu.Times(false)
	if err != nil || len(times) == 0 {
		return 0
	}
	t := times[0]
	return t.User + t.Nice + t.System + t.Irq + t.Softirq + t.Steal
}
