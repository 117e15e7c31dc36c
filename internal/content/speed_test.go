package content

import (
	"strings"
	"testing"

	"github.com/simdsgd/simdsgd/harness"
)

func TestSpeedOfARun(t *testing.T) {
	r := harness.Result{Data: harness.Data{Rows: 1}, Cycles: 2000, Prefetch: 2}
	for inCache, want := range map[float64]string{1.05e6: "the core: 95%", 2e6: "memory: 50%"} {
		r.SetSpeed(harness.Timings{Threads: 2, Steps: harness.Rate{Median: 5e5}, InCache: harness.Rate{Median: inCache}, Floor: harness.Rate{Median: 4e6}})
		checkMatches(t, strings.Join(speedTexts(r), "\n"), `^1.000M steps/s on all threads`, `^2 µs or 2,000 cycles a step, prefetching 2× as far`,
			"^limited by "+want+" of its speed in the cache, 25% of the read floor of 2.000M$")
	}
}

func TestDuration(t *testing.T) {
	for seconds, want := range map[float64]string{1.905e-6: "1.9 µs", 4e-10: "0.4 ns", 9.999e-7: "1 µs", 0.0241: "24.1 ms", 75: "75 s"} {
		if got := duration(seconds * (1 - 1e-9)); got != want {
			t.Errorf("%v is %q, want %q", seconds, got, want)
		}
	}
}
