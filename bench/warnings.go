package bench

import (
	"fmt"

	"github.com/simdsgd/simdsgd/harness"
)

// noisy is the spread above which a timing says little.
const noisy = 0.1

// WarnOfNoise adds a warning to f if more than a quarter of its timings have wide intervals.
func (f *File) WarnOfNoise() {
	timed, wide := 0, 0
	for _, m := range f.Measurements() {
		spread, known := m.Rate().Spread()
		if cutShort := m.Run != nil && m.Run.Status != harness.OK; cutShort || !known {
			continue
		}
		timed++
		if spread > noisy {
			wide++
		}
	}
	if 4*wide > timed {
		f.Warnings = append(f.Warnings, fmt.Sprintf(
			"%d of %d timings are uncertain by more than %.0f%%: the machine is noisy, or the runs are too short to time", wide, timed, 100*noisy))
	}
}
