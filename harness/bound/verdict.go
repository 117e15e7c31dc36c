package bound

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Verdict is what the replicas say of a bound.
type Verdict string

// The verdicts.
const (
	Holds         Verdict = "holds"          // at every checkpoint, with 99% confidence
	Violated      Verdict = "violated"       // a true bound gets this at most once in 1000 runs
	Inconclusive  Verdict = "inconclusive"   // neither
	Diverged      Verdict = "diverged"       // a replica became infinite or NaN
	NotApplicable Verdict = "not-applicable" // an assumption fails
)

// Report is a bound beside a run. All its numbers are finite.
type Report struct {
	Name     string   `json:"name"`
	Claim    string   `json:"claim"`
	Formula  string   `json:"formula"`
	Source   string   `json:"source"`
	Quantity Quantity `json:"quantity"`
	Core     bool     `json:"core"`
	// Sharpest marks the one bound besides the core ones that a short table should show.
	Sharpest bool    `json:"sharpest,omitempty"`
	Verdict  Verdict `json:"verdict"`
	Reason   string  `json:"reason"`
	// Vacuous is set when the bound never falls below the starting error.
	Vacuous bool `json:"vacuous"`
	// Slack is bound/measured at the last point, or 0 if nothing above 0 was measured there.
	Slack  float64 `json:"slack,omitempty"`
	Points []Point `json:"points"`
}

// Point is a bound at one checkpoint.
type Point struct {
	Step     int64   `json:"step"`
	Measured float64 `json:"measured"` // the mean over replicas
	Margin   float64 `json:"margin"`   // its one-sided 99% Student t margin; 0 for one replica
	Bound    float64 `json:"bound"`
	Judged   bool    `json:"judged"` // false at step 0 and below resolution
}

// Sample is the replicas' errors at one checkpoint, from [Problem.GapOf] or [Problem.DistanceOf].
type Sample struct {
	Step   int64
	Errors []float64
}

// Trace is what a run measured.
type Trace struct {
	Samples    map[Quantity][]Sample // by ascending step
	DivergedAt int64                 // 0 if no replica did
}

// GapOf returns the error of an iterate with the given objective.
func (p Problem) GapOf(objective float64) float64 { return max(0, objective-p.Low) }

// DistanceOf returns the error of an iterate at the given distance from x̂.
func (p Problem) DistanceOf(distance float64) float64 {
	least := max(0, distance-p.Radius)
	return least * least
}

// Shown returns an error as reports give it. With no certificate, gaps are judged
// against 0, the only known lower bound on f*, but shown against f(x̂).
func (p Problem) Shown(q Quantity, err float64) float64 {
	if p.Mu == 0 && q != Distance {
		return err - p.Value
	}
	return err
}

// JudgeAll judges every bound that is listed for s, and marks the sharpest.
func JudgeAll(s Setting, trace Trace) []Report {
	var reports []Report
	sharpest := -1
	for i, b := range For(s) {
		reports = append(reports, b.Judge(s, trace))
		if !b.Core && (sharpest < 0 || reports[i].sharperThan(reports[sharpest])) {
			sharpest = i
		}
	}
	reports[sharpest].Sharpest = true
	return reports
}

func (r Report) sharperThan(other Report) bool {
	switch {
	case (r.Verdict == Violated) != (other.Verdict == Violated):
		return r.Verdict == Violated
	case (r.Verdict == NotApplicable) != (other.Verdict == NotApplicable):
		return other.Verdict == NotApplicable
	case r.Verdict == NotApplicable:
		return r.Name == DistanceShuffle.Name // its reason says more than that the draws are not independent
	}
	return r.Slack > 0 && (other.Slack == 0 || r.Slack < other.Slack)
}

// Judge returns the verdict of a trace on b.
func (b Bound) Judge(s Setting, trace Trace) Report {
	r := Report{
		Name: b.Name, Claim: b.Claim, Formula: b.Formula, Source: b.Source,
		Quantity: b.Quantity, Core: b.Core, Points: []Point{},
	}
	if r.Reason = b.Unmet(s); r.Reason != "" {
		r.Verdict = NotApplicable
		return r
	}
	start, allowance := s.Start-s.Value, s.Value-s.Low
	if b.Quantity == Distance {
		start, allowance = s.DistanceOf(s.R-s.Radius), 0
	}
	var evidence, beyondRounding evidence
	lowest := math.Inf(1)
	for _, sample := range trace.Samples[b.Quantity] {
		if b.perEpoch && sample.Step%int64(s.Rows) != 0 {
			continue
		}
		bound := b.At(s, sample.Step)
		limit := bound + allowance
		mean, margin := MeanAndMargin(sample.Errors)
		point := Point{
			Step: sample.Step, Measured: s.Shown(b.Quantity, mean), Margin: margin, Bound: finite(s.Shown(b.Quantity, limit)),
			Judged: sample.Step > 0 && limit > 0 && b.Resolved(s, sample.Step),
		}
		if point.Judged {
			evidence.add(sample, limit, mean+margin)
			beyondRounding.add(sample, s.withRounding(b.Quantity, limit), mean+margin)
		}
		if sample.Step > 0 {
			lowest = min(lowest, bound)
		}
		r.Slack = 0
		if point.Measured > 0 {
			r.Slack = finite(point.Bound / point.Measured)
		}
		r.Points = append(r.Points, point)
	}
	reached := !math.IsInf(lowest, 1)
	r.Vacuous = reached && lowest >= start
	switch {
	case trace.DivergedAt > 0:
		r.Verdict, r.Reason = Diverged, fmt.Sprintf("a replica was found infinite or NaN at step %d", trace.DivergedAt)
	case !reached && b.perEpoch:
		r.Verdict, r.Reason = Inconclusive, fmt.Sprintf("no checkpoint is at the end of an epoch of %d steps", s.Rows)
	case !reached:
		r.Verdict, r.Reason = Inconclusive, "no checkpoint was reached"
	case evidence.replicas == 0:
		r.Verdict, r.Reason = Inconclusive, s.unresolved()
	default:
		r.Verdict, r.Reason = evidence.verdict()
		if verdict, _ := beyondRounding.verdict(); r.Verdict == Violated && verdict != Violated {
			r.Verdict, r.Reason = Inconclusive, "the replicas exceed the bound, but by no more than rounding can explain: "+s.remedy()
		}
	}
	return r
}

// Resolved reports whether rounding lets a run come as close to the optimum as b claims for step k.
func (b Bound) Resolved(s Setting, k int64) bool { return b.At(s, k) >= s.resolution(b.Quantity) }

// resolution returns the least bound that rounding lets a run meet.
func (s Setting) resolution(q Quantity) float64 {
	stall := 0.0
	if s.Mu > 0 && s.Schedule == Constant {
		radius := s.Roundoff * s.Norm / (s.Step * s.Mu)
		stall = radius * radius
	}
	switch {
	case q == Distance:
		return stall
	case s.Smooth():
		return max(1e-12*s.Value, s.L/2*stall)
	}
	return 1e-12 * s.Value
}

// withRounding returns what a limit becomes if rounding moves the iterates as far as it can stall them.
func (s Setting) withRounding(q Quantity, limit float64) float64 {
	root := math.Sqrt(limit) + math.Sqrt(s.resolution(q))
	return root * root
}

// unresolved says why no checkpoint was judged.
func (s Setting) unresolved() string {
	return fmt.Sprintf("with a step of %.3g, rounding alone could exceed the bound at every checkpoint: %s", s.Step, s.remedy())
}

// remedy says how to make rounding matter less.
func (s Setting) remedy() string {
	if s.Roundoff > 0x1p-53 {
		return "try a larger step, scaled data or f64"
	}
	return "try a larger step or scaled data"
}

// evidence gathers the checkpoints that are judged.
type evidence struct {
	logProducts []float64
	replicas    int
	unprovenAt  int64   // the first step at which mean and margin exceed the limit
	excess      float64 // by what share of it
}

// alarm is the inverse of the chance that a true bound is called violated.
const alarm = 1000

// add takes in a checkpoint. If E X ≤ U, each Π (1 − θ + θX/U) over independent
// replicas has expectation at most 1, whatever the distribution of X ≥ 0.
func (e *evidence) add(sample Sample, limit, upper float64) {
	for _, theta := range []float64{0.1, 0.3, 0.6, 1} {
		sum := 0.0
		for _, x := range sample.Errors {
			sum += math.Log(1 - theta + theta*finite(x/limit))
		}
		e.logProducts = append(e.logProducts, sum)
	}
	e.replicas = len(sample.Errors)
	if upper > limit && e.unprovenAt == 0 {
		e.unprovenAt, e.excess = sample.Step, upper/limit-1
	}
}

func (e *evidence) verdict() (Verdict, string) {
	switch logMean := floats.LogSumExp(e.logProducts) - math.Log(float64(len(e.logProducts))); {
	case logMean >= math.Log(alarm):
		return Violated, fmt.Sprintf("the replicas exceed the bound by odds of 10^%.1f to 1", logMean/math.Ln10)
	case e.replicas < 2:
		return Inconclusive, "one replica cannot show that an expectation is within a bound: use 2 or more"
	case e.unprovenAt > 0:
		return Inconclusive, fmt.Sprintf("at step %d the mean and its margin exceed the bound by %.3g%%: more replicas may decide, unless the bound is tight", e.unprovenAt, 100*e.excess)
	}
	return Holds, ""
}

// MeanAndMargin returns the mean of x and its one-sided 99% Student t margin, which is 0 for one value.
func MeanAndMargin(x []float64) (mean, margin float64) {
	if len(x) < 2 {
		return x[0], 0
	}
	m := float64(len(x))
	mean, deviation := stat.MeanStdDev(x, nil)
	return finite(mean), finite(distuv.StudentsT{Sigma: 1, Nu: m - 1}.Quantile(0.99) * stat.StdErr(deviation, m))
}

// finite turns the result of an overflow into the largest float.
func finite(x float64) float64 {
	if x <= math.MaxFloat64 {
		return x
	}
	return math.MaxFloat64
}
