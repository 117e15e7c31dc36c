package bound

import (
	"fmt"
	"math"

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
	// Slack is bound/measured at the last point, or 0 if that is not judged or nothing above 0 was measured there.
	Slack float64 `json:"slack,omitempty"`
	// Blame says why a bound is vacuous or very loose.
	Blame  string  `json:"blame,omitempty"`
	Points []Point `json:"points"`
}

// Point is a bound at one checkpoint.
type Point struct {
	Step     int64   `json:"step"`
	Measured float64 `json:"measured"` // the mean over replicas
	Margin   float64 `json:"margin"`   // its one-sided 99% Student t margin; 0 for one replica
	Bound    float64 `json:"bound"`
	Judged   bool    `json:"judged"` // false at step 0, and where rounding hides the bound
}

// Sample is the replicas' errors at one checkpoint, from [Setting.ErrorOf].
type Sample struct {
	Step   int64
	Errors []float64
}

// Trace is what a run measured.
type Trace struct {
	Samples    map[Quantity][]Sample // by ascending step
	DivergedAt int64                 // 0 if no replica did
	// Float32Updates is the most updates that any replica took with float32 weights.
	Float32Updates int64
}

// ErrorOf returns the error of an iterate, given its distance from x̂ if q is Distance, and else its objective.
func (s Setting) ErrorOf(q Quantity, value float64) float64 {
	if q == Distance {
		least := max(0, value-s.Radius)
		return least * least
	}
	return max(0, value-s.Lower)
}

// Shown returns an error as reports give it. With no certificate, gaps are judged
// against 0, the only known lower bound on f*, but shown against f(x̂).
func (s Setting) Shown(q Quantity, err float64) float64 {
	if s.Mu == 0 && q != Distance {
		return err - s.Value
	}
	return err
}

// Judge judges every bound that is listed for s, and marks the sharpest.
func (s Setting) Judge(trace Trace) []Report {
	var reports []Report
	sharpest := -1
	for i, b := range s.bounds() {
		reports = append(reports, b.judge(s, trace))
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
		return r.Name == distanceShuffleBound.Name // its reason says more than that the draws are not independent
	}
	return r.Slack > 0 && (other.Slack == 0 || r.Slack < other.Slack)
}

// judge returns the verdict of a trace on b.
func (b Bound) judge(s Setting, trace Trace) Report {
	r := Report{
		Name: b.Name, Claim: b.Claim, Formula: b.Formula, Source: b.Source,
		Quantity: b.Quantity, Core: b.Core, Reason: b.unmet(s), Points: []Point{},
	}
	if r.Reason != "" {
		r.Verdict = NotApplicable
		return r
	}
	var e evidence
	lowest := math.Inf(1)
	for _, sample := range trace.Samples[b.Quantity] {
		if b.perEpoch && sample.Step%int64(s.Rows) != 0 {
			continue
		}
		point := b.compare(s, sample, trace.Float32Updates, &e)
		if sample.Step > 0 {
			lowest = min(lowest, b.At(s, sample.Step))
		}
		r.Slack = 0
		if point.Judged && point.Measured > 0 {
			r.Slack = capped(point.Bound / point.Measured)
		}
		r.Points = append(r.Points, point)
	}
	reached := !math.IsInf(lowest, 1)
	r.Vacuous = reached && lowest >= s.startingError(b.Quantity)
	switch {
	case trace.DivergedAt > 0:
		r.Verdict, r.Reason = Diverged, fmt.Sprintf("a replica was found infinite or NaN at step %d", trace.DivergedAt)
	case !reached && b.perEpoch:
		r.Verdict, r.Reason = Inconclusive, fmt.Sprintf("no checkpoint is at the end of an epoch of %d steps", s.Rows)
	case !reached:
		r.Verdict, r.Reason = Inconclusive, "no checkpoint was reached"
	default:
		r.Verdict, r.Reason = e.verdict(trace.remedy())
		if r.Vacuous || r.Slack >= veryLoose {
			r.Blame = b.blame(s, r.Points[len(r.Points)-1].Step)
		}
	}
	return r
}

// verdict decides, and gives its reason unless the bound holds. remedy says how to lessen rounding.
func (e *evidence) verdict(remedy string) (Verdict, string) {
	switch {
	case e.replicas == 0:
		return Inconclusive, "rounding alone could exceed the bound at every checkpoint: " + remedy
	case e.againstRoundedLimit.alarming():
		return Violated, fmt.Sprintf("the replicas exceed the bound by odds of 10^%.1f to 1", e.againstRoundedLimit.log()/math.Ln10)
	case e.againstLimit.alarming():
		return Inconclusive, "the replicas exceed the bound, but by no more than rounding can explain: " + remedy
	case e.replicas < 2:
		return Inconclusive, "one replica cannot show that an expectation is within a bound: use 2 or more"
	case e.unprovenAt > 0:
		return Inconclusive, fmt.Sprintf("at step %d the mean and its margin exceed the bound by %.3g%%: more replicas may decide, unless the bound is tight", e.unprovenAt, 100*e.excess)
	}
	return Holds, ""
}

// compare sets a sample beside the bound, and adds it to the evidence unless it cannot be judged.
func (b Bound) compare(s Setting, sample Sample, float32Updates int64, e *evidence) Point {
	q, bound := b.Quantity, b.At(s, sample.Step)
	limit, measurable := bound, bound > 0
	if q != Distance { // gaps are measured from below the solver's error
		limit, measurable = bound+(s.Value-s.Lower), bound > valueResolution*s.Value
	}
	mean, margin := sample.MeanAndMargin()
	point := Point{Step: sample.Step, Measured: s.Shown(q, mean), Margin: margin, Bound: capped(s.Shown(q, limit))}
	if sample.Step == 0 || !measurable {
		return point
	}
	level := s.roundingLevel(q, sample.Step, float32Updates)
	roundedLimit := withRounding(limit, level)
	e.againstRoundedLimit.add(sample.Errors, roundedLimit)

	// The level is a worst case, so a bound below it is still judged if the
	// replicas meet it, or if they miss it by more than rounding can explain.
	point.Judged = bound >= level || mean+margin <= limit || mean > roundedLimit
	if point.Judged {
		e.add(sample, limit, mean+margin)
	}
	return point
}

func (s Setting) startingError(q Quantity) float64 {
	if q == Distance {
		return s.ErrorOf(Distance, s.R-s.Radius)
	}
	return s.StartValue - s.Value
}

// remedy says how to make rounding matter less.
func (t Trace) remedy() string {
	if t.Float32Updates > 0 {
		return "try a larger step, scaled data or f64"
	}
	return "try a larger step or scaled data"
}

// MeanAndMargin returns the mean of the errors and its one-sided 99% Student t margin, which is 0 for one value.
func (s Sample) MeanAndMargin() (mean, margin float64) {
	x := s.Errors
	if len(x) < 2 {
		return x[0], 0
	}
	m := float64(len(x))
	mean, deviation := stat.MeanStdDev(x, nil)
	return capped(mean), capped(distuv.StudentsT{Sigma: 1, Nu: m - 1}.Quantile(0.99) * stat.StdErr(deviation, m))
}

// capped turns the result of an overflow into the largest float.
func capped(x float64) float64 {
	if x <= math.MaxFloat64 {
		return x
	}
	return math.MaxFloat64
}
