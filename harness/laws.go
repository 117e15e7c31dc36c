package harness

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/simdsgd/simdsgd/harness/bound"
	"github.com/simdsgd/simdsgd/internal/lists"
)

// Law is a power law y ∝ x^Slope, fitted to the runs of a sweep.
type Law struct {
	Name   string  `json:"name"` // floor or horizon
	Claim  string  `json:"claim"`
	X      string  `json:"x"`
	Y      string  `json:"y"`
	Theory float64 `json:"theory"` // the slope of the bound
	Slope  Number  `json:"slope"`  // unknown if fewer than two points could be fitted
	// Low and High are a 95% interval for the slope's sampling error, unknown for one replica.
	Low       Number     `json:"low"`
	High      Number     `json:"high"`
	Intercept Number     `json:"intercept"` // ln y = Intercept + Slope·ln x
	Note      string     `json:"note,omitempty"`
	Points    []LawPoint `json:"points"`
}

// LawPoint is one run of a sweep.
type LawPoint struct {
	Run    int     `json:"run"` // its index in the results
	X      float64 `json:"x"`
	Y      Number  `json:"y"`
	Fitted bool    `json:"fitted"`

	Bound Number `json:"bound"` // the value bound at the end for the floor, and RC/√T for the horizon; unknown if it does not apply
	// Rate is the fitted factor by which a step shrinks the gap, and TheoryRate is 1 − 2αμ: see [Result.Rates].
	Rate       Number `json:"rate"`
	TheoryRate Number `json:"theory_rate"`
}

// lawFit is how to find the runs of one law, and what to plot of each.
type lawFit struct {
	Law
	member  func(Result) bool
	common  func(Result) int64 // what its runs share besides their problem and scheme
	point   func(Result) (x float64, y []Number, usable bool)
	bound   string // the name of the one on y
	leftOut string
}

var lawFits = []lawFit{{
	Law:     Law{Name: "floor", X: "step", Y: "floor of the gap", Theory: 1, Claim: "the error floor is proportional to the step (Schmidt)"},
	member:  func(r Result) bool { return !r.StepRule.Decays() },
	common:  func(r Result) int64 { return r.Steps },
	point:   func(r Result) (float64, []Number, bool) { return r.Step, r.Ending.Floors, r.Ending.Settled },
	bound:   "value",
	leftOut: "are still falling, and need more steps, or are at the limit of rounding",
}, {
	Law:     Law{Name: "horizon", X: "steps", Y: "mean gap", Theory: -0.5, Claim: "with the horizon step the mean gap stays under RC/√T (Zindari)"},
	member:  func(r Result) bool { return r.StepRule == Horizon },
	common:  func(Result) int64 { return 0 },
	point:   func(r Result) (float64, []Number, bool) { return float64(r.Steps), r.Ending.MeanGaps, true },
	bound:   "mean-gap",
	leftOut: "have no gap above 0",
}}

// FitLaws fits the error floor against the step for each group of results that
// differ only in a constant step, and the mean gap against T for each group with
// the horizon step that differ only in length.
func FitLaws(results []Result) []Law {
	var laws []Law
	for _, f := range lawFits {
		var members []int // their places in results
		for i, r := range results {
			if r.Ending != nil && f.member(r) && len(r.Ending.Floors) == r.Replicas && len(r.Ending.MeanGaps) == r.Replicas {
				members = append(members, i)
			}
		}
		key := func(i int) string {
			r := results[i]
			return fmt.Sprintln(r.Data, r.Loss, r.Delta, r.Lambda, r.Replicas, r.Seed, r.Order, r.Batch, r.Precision, r.Kernel, r.Hogwild, f.common(r))
		}
		for _, group := range lists.GroupBy(members, key) {
			if law := f.fit(results, group); slices.ContainsFunc(law.Points, func(p LawPoint) bool { return p.X != law.Points[0].X }) {
				laws = append(laws, law)
			}
		}
	}
	return laws
}

func (f lawFit) fit(results []Result, runs []int) Law {
	law := f.Law
	law.Slope, law.Low, law.High, law.Intercept = unknown(), unknown(), unknown(), unknown()
	var logX []float64
	var ys [][]float64
	for _, run := range runs {
		x, numbers, usable := f.point(results[run])
		y := lists.Map(numbers, func(n Number) float64 { return float64(n) })
		mean := stat.Mean(y, nil)
		point := LawPoint{Run: run, X: x, Y: Number(mean), Fitted: usable && mean > 0, Bound: unknown()}
		point.Rate, point.TheoryRate = results[run].Rates(bound.Gap)
		for _, b := range results[run].Bounds {
			if b.Name == f.bound && len(b.Points) > 0 {
				point.Bound = Number(b.Points[len(b.Points)-1].Bound)
			}
		}
		if point.Fitted {
			logX, ys = append(logX, math.Log(x)), append(ys, y)
		}
		law.Points = append(law.Points, point)
	}
	if len(ys) < len(runs) {
		law.Note = fmt.Sprintf("%d of %d runs are left out: they %s", len(runs)-len(ys), len(runs), f.leftOut)
	}
	if len(ys) >= 2 {
		intercept, slope, halfWidth := fitPower(logX, ys)
		law.Intercept, law.Slope, law.Low, law.High = Number(intercept), Number(slope), Number(slope-halfWidth), Number(slope+halfWidth)
	}
	return law
}

// fitPower regresses the logarithm of the mean of each ys[j] on logX[j]. The runs
// of a sweep share their draws, so only the replicas are independent: the half-width
// of the slope's interval comes from leaving out each in turn (the jackknife).
func fitPower(logX []float64, ys [][]float64) (intercept, slope, halfWidth float64) {
	line := func(mean func(y []float64) float64) (intercept, slope float64) {
		logY := lists.Map(ys, func(y []float64) float64 { return math.Log(mean(y)) })
		return stat.LinearRegression(logX, logY, nil, false)
	}
	intercept, slope = line(func(y []float64) float64 { return stat.Mean(y, nil) })
	m := float64(len(ys[0]))
	if m < 2 {
		return intercept, slope, math.NaN()
	}
	slopes := make([]float64, len(ys[0]))
	for i := range slopes {
		_, slopes[i] = line(func(y []float64) float64 { return (floats.Sum(y) - y[i]) / (m - 1) })
	}
	standardError := stat.StdDev(slopes, nil) * (m - 1) / math.Sqrt(m)
	return intercept, slope, distuv.StudentsT{Sigma: 1, Nu: m - 1}.Quantile(0.975) * standardError
}
