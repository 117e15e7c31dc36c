package timing

import (
	"slices"

	"github.com/montanaflynn/stats"
	"golang.org/x/perf/benchmath"

	"github.com/simdsgd/simdsgd/internal/lists"
)

// MinSamples is the fewest samples whose median has a 95% confidence interval.
const MinSamples = 6

// Rate summarises repeated timings.
type Rate struct {
	Median float64 `json:"median"`
	// Low and High are a 95% confidence interval for the median, or the extremes of fewer than 6 samples.
	Low     float64   `json:"low"`
	High    float64   `json:"high"`
	Samples []float64 `json:"samples,omitempty"`
}

// Summarize returns the median of samples with its interval. With no samples all are 0.
func Summarize(samples []float64) Rate {
	median, err := stats.Median(samples)
	if err != nil {
		return Rate{}
	}
	interval := benchmath.AssumeNothing.Summary(sorted(samples), 0.95)
	return Rate{median, max(interval.Lo, slices.Min(samples)), min(interval.Hi, slices.Max(samples)), samples}
}

// Spread returns half the width of the 95% interval, as a share of the median.
// It reports false if there are too few samples for such an interval.
func (r Rate) Spread() (share float64, ok bool) {
	return (r.High - r.Low) / 2 / r.Median, len(r.Samples) >= MinSamples
}

// Times returns r with every figure multiplied by a factor.
func (r Rate) Times(factor float64) Rate {
	scaled := Rate{Median: factor * r.Median, Low: factor * r.Low, High: factor * r.High}
	for _, sample := range r.Samples {
		scaled.Samples = append(scaled.Samples, factor*sample)
	}
	return scaled
}

// GeometricMean returns that of the medians of some rates. Its samples are the geometric means
// round by round, centred on it, so that its interval keeps what the rates' noise has in common.
func GeometricMean(rates []Rate) Rate {
	meanOf := func(figure func(Rate) float64) float64 {
		mean, _ := stats.GeometricMean(lists.Map(rates, figure)) // NaN unless all are above 0
		return mean
	}
	mean := meanOf(func(r Rate) float64 { return r.Median })
	var rounds []float64
	for round := range slices.MinFunc(rates, func(a, b Rate) int { return len(a.Samples) - len(b.Samples) }).Samples {
		rounds = append(rounds, meanOf(func(r Rate) float64 { return r.Samples[round] }))
	}
	if rounds == nil {
		return Rate{Median: mean, Low: mean, High: mean}
	}
	byRound := Summarize(rounds)
	return byRound.Times(mean / byRound.Median)
}

// PValue is that of the Mann-Whitney U test of whether a and b have one distribution.
func PValue(a, b Rate) float64 {
	return benchmath.AssumeNothing.Compare(sorted(a.Samples), sorted(b.Samples)).P
}

func sorted(samples []float64) *benchmath.Sample {
	return benchmath.NewSample(slices.Clone(samples), &benchmath.DefaultThresholds)
}
