package bench

import (
	"math"
	"slices"

	"github.com/montanaflynn/stats"

	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/internal/timing"
)

// Speedup is the geometric mean of the speed of SGD in one file over that in
// another, each on the best instruction set that it has.
type Speedup struct {
	Change
	Workloads int
	// Factors multiply to the ratio. There are none unless both files have the clock and the timings in the cache.
	Factors []Factor
}

// Factor is one cause's part in a [Speedup].
type Factor struct {
	Name  string  `json:"name"` // clock, work per cycle, cores or bandwidth
	Ratio float64 `json:"ratio"`
}

// Cause names the factor that does most to move the ratio the way that it went, if the factors are known.
func (s Speedup) Cause() string {
	cause, most := "", 0.0
	for _, f := range s.Factors {
		if part := math.Log(f.Ratio) * math.Log(s.Ratio.Median); part > most {
			cause, most = f.Name, part
		}
	}
	return cause
}

// OneCore returns the speedup over the runs on one thread, or nil if the files share none.
func (c Comparison) OneCore() *Speedup { return c.speedup(oneCore, false) }

// AllCores returns the speedup in total steps per second: on all cores for the standard
// matrix, and else over the runs on several threads. It is nil if the files share neither.
func (c Comparison) AllCores() *Speedup { return c.speedup(allCores, true) }

// speeds is the steps per second of one run on some threads. What was not timed is 0.
type speeds struct {
	total harness.Rate
	// In the cache, one thread takes inCacheOne alone, and all of them inCacheAll.
	inCacheOne, inCacheAll float64
}

func oneCore(m Measurement) speeds {
	if m.Run.Threads > 1 {
		return speeds{}
	}
	return speeds{m.Rate(), median(m.Run.InCache), median(m.Run.InCache)}
}

func allCores(m Measurement) speeds {
	r := m.Run
	switch {
	case r.AllCores != nil:
		return speeds{r.AllCores.TotalStepsPerSecond, median(r.InCache), float64(r.AllCores.Threads) * median(r.AllCores.InCache)}
	case r.Threads > 1:
		return speeds{total: r.TotalStepsPerSecond}
	}
	return speeds{}
}

func median(c *harness.Comparison) float64 {
	if c == nil {
		return 0
	}
	return c.StepsPerSecond.Median
}

func (c Comparison) speedup(speedsOf func(Measurement) speeds, withCores bool) *Speedup {
	var from, to []harness.Rate
	var inCacheOne, inCacheAll []float64 // ratios
	for _, p := range c.Pairs {
		if !p.Selected || p.Base.Run == nil {
			continue
		}
		if a, b := speedsOf(p.Base), speedsOf(p.Other); a.total.Median > 0 && b.total.Median > 0 {
			from, to = append(from, a.total), append(to, b.total)
			inCacheOne, inCacheAll = append(inCacheOne, b.inCacheOne/a.inCacheOne), append(inCacheAll, b.inCacheAll/a.inCacheAll)
		}
	}
	if len(from) == 0 {
		return nil
	}
	s := &Speedup{Change: newChange(timing.GeometricMean(from), timing.GeometricMean(to)), Workloads: len(from)}
	clock := c.Other.Machine.GHz / c.Base.Machine.GHz
	one, _ := stats.GeometricMean(inCacheOne) // not finite if a file lacks a timing in the cache
	all, _ := stats.GeometricMean(inCacheAll)
	s.Factors = []Factor{{"clock", clock}, {"work per cycle", one / clock}}
	if withCores {
		s.Factors = append(s.Factors, Factor{"cores", all / one})
	}
	s.Factors = append(s.Factors, Factor{"bandwidth", s.Ratio.Median / all})
	if slices.ContainsFunc(s.Factors, func(f Factor) bool { return !(f.Ratio > 0 && harness.Number(f.Ratio).Known()) }) {
		s.Factors = nil
	}
	return s
}
