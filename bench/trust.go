package bench

import (
	"fmt"
	"time"

	"github.com/shirou/gopsutil/v4/cpu"

	"github.com/simdsgd/simdsgd/harness"
)

// noisy is the spread above which a timing says little.
const noisy = 0.1

// WarnOfNoise adds a warning to f if more than a quarter of its timings have wide intervals.
func (f *File) WarnOfNoise() {
	timed, wide := 0, 0
	for _, m := range f.Measurements() {
		if len(m.Rates) >= minSamples && (m.Run == nil || m.Run.Status == harness.OK) { // the others were cut short
			timed++
			if Spread(m.Rate()) > noisy {
				wide++
			}
		}
	}
	if 4*wide > timed {
		f.Warnings = append(f.Warnings, fmt.Sprintf(
			"%d of %d timings are uncertain by more than %.0f%%: the machine is noisy, or the runs are too short to time", wide, timed, 100*noisy))
	}
}

// warnOfLoad adds a warning to f if other programs kept that many cores busy
// enough to compete for the caches and the memory.
func (f *File) warnOfLoad(cores float64) {
	if cores > max(0.5, 0.1*float64(f.Machine.Cores)) {
		f.Warnings = append(f.Warnings, fmt.Sprintf("other programs kept %.1f cores busy during the timings: repeat them on an idle machine", cores))
	}
}

// loadDuring runs work, which keeps one core busy, and returns how many others
// were busy meanwhile: none, if the system does not say or the work is too brief to tell.
func loadDuring(work func()) float64 {
	before, start := busySeconds(), time.Now()
	work()
	elapsed := time.Since(start).Seconds()
	if elapsed < 0.2 { // the system counts in hundredths of a second
		return 0
	}
	return max(0, (busySeconds()-before)/elapsed-1)
}

func busySeconds() float64 {
	times, err := cpu.Times(false)
	if err != nil || len(times) == 0 {
		return 0
	}
	t := times[0]
	return t.User + t.Nice + t.System + t.Irq + t.Softirq + t.Steal
}
