package bench

import (
	"slices"

	"golang.org/x/perf/benchmath"

	"github.com/simdsgd/simdsgd/harness"
)

// minSamples is the fewest samples whose median has a 95% interval.
const minSamples = 6

// Ratio is one speed over another. Its interval runs between the worst cases of their two intervals.
type Ratio struct{ Median, Low, High float64 }

func ratioOf(a, b harness.Rate) Ratio {
	return Ratio{a.Median / b.Median, a.Low / b.High, a.High / b.Low}
}

// Spread returns half the width of a rate's interval, as a share of its median.
func Spread(r harness.Rate) float64 { return (r.High - r.Low) / 2 / r.Median }

// uTest is the Mann-Whitney test of whether two sets of samples have one distribution.
func uTest(a, b []float64) benchmath.Comparison {
	sample := func(values []float64) *benchmath.Sample {
		return benchmath.NewSample(slices.Clone(values), &benchmath.DefaultThresholds)
	}
	return benchmath.AssumeNothing.Compare(sample(a), sample(b))
}
