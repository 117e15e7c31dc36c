package simdsgd

import (
	"math"
	"slices"

	"github.com/simdsgd/simdsgd/internal/rows"
	"github.com/simdsgd/simdsgd/internal/rows/abi"
)

// A float32 weight is rounded at each addition, by up to u = 2⁻²⁴ of itself. An update smaller than
// that is lost altogether, while the float64 scale goes on shrinking. So the weights are audited now
// and then, on a sample of the rows, and widened to float64 before the errors could add up to more
// than tolerance of their norm. For one column:
//
//   - The regulariser forgets an error after 1/(αλ) updates. With M additions to the weight in that
//     time, or in the run so far if that is shorter, the errors add up to M·u at most.
//   - Under a constant step they also cancel. The updates of v grow as the scale shrinks, so the error
//     of each sweeps from −u to u and back to −u. If that is a share ρ of the update, a sweep leaves M·u·ρ/2.
//   - The errors of n rows whose derivatives differ are independent, and have a mean of about 1/(2√n) of
//     the worst. That fails as ρ nears 1, for updates that are lost all err the same way.
//   - Errors that are simply random add up to √M·u/2.
const (
	roundoff32 = 0x1p-24
	tolerance  = 2.5e-4
)

// The audits come after firstAudit additions to the weights, which is too few to pass the tolerance,
// and then at intervals that double up to longestInterval. Rows can be set anew at any time.
const (
	firstAudit      = 1 << 12
	longestInterval = 1 << 18
	// An audit samples the columns of this many rows. It goes on, up to mostAuditRows, until it has
	// met a value that is not 0, and each model has had auditRows/2 derivatives that are not 0.
	auditRows     = rows.SampleRows
	mostAuditRows = 1024
	auditColumns  = 4096 // the most that it keeps track of
	// A rare column with one tiny value can spoil a sample, so this many in a row must raise the alarm.
	alarmsToWiden = 3
)

// audit is a sample of the sizes of the coming updates.
type audit struct {
	due       int64 // the update at which the sampling starts
	batch     int
	summed    int   // see [bundle.apply]: the leading columns on which a batch is summed first, if any
	completed int64 // audits that raised no alarm
	alarms    int   // in a row

	variedRows int // how many rows the sample stands for, if its derivatives all differ; else 0
	rows       int
	hasValues  bool                 // whether any of the columns has been sampled
	slopes     [abi.MaxLanes]sample // of |ℓ'|, where it is not 0
	columns    []columnSample       // a column takes the slot of its number modulo their count, if that is free
}

// sample is some positive numbers.
type sample struct {
	count int32
	total float64
}

func (s *sample) add(x float64) {
	if x != 0 {
		s.count++
		s.total += math.Abs(x)
	}
}

func (s sample) mean() float64 { return s.total / float64(s.count) }

// columnSample is the sizes of the nonzero values in one column.
type columnSample struct {
	column int
	sample
}

func newAudit(columns, batch int) audit {
	slots := 1
	for slots < min(columns, auditColumns) {
		slots *= 2
	}
	return audit{batch: batch, columns: make([]columnSample, slots)}
}

func (a *audit) slot(column int) *columnSample { return &a.columns[column&(len(a.columns)-1)] }

// safeSize32 is so large that the product of three such numbers is still a float32.
const safeSize32 = 0x1p40

// needsFloat64 reports whether float32 weights would be in trouble from the start: for a number whose
// products could overflow or underflow, or for a batch so large that its own sum loses terms.
func needsFloat64(c Config, schemes []Scheme) bool {
	large := func(x float64) bool { return math.Abs(x) > safeSize32 && !math.IsInf(x, 0) }
	extreme := func(x float64) bool { return large(x) || x != 0 && math.Abs(x) < 1/safeSize32 }
	ramp := c.Loss.derivative
	return c.Batch > firstAudit || slices.ContainsFunc(c.Start, large) ||
		slices.ContainsFunc(schemes, func(s Scheme) bool { return extreme(s.Step) }) ||
		c.Loss != Hinge() && slices.ContainsFunc([]float64{ramp.Gain, ramp.Bias, ramp.Low, ramp.High}, extreme)
}

// auditing reports whether the next row should be sampled.
func (it *iterates) auditing() bool { return it.updates >= it.audit.due && !it.weights.Wide() }

// sampleRow adds the values of a row to the sample. A dense row has no index.
// Each audit starts at another element of a long row, so that all get their turn.
func sampleRow[T Float](a *audit, index []int32, value []T) {
	a.rows++
	if a.rows > auditRows && a.hasValues {
		return
	}
	k := 0
	if len(value) > len(a.columns) {
		k = int(a.completed * int64(len(a.columns)) % int64(len(value)))
	}
	for range min(len(value), len(a.columns)) {
		column := k
		if len(index) > 0 {
			column = int(index[k])
		}
		if slot := a.slot(column); slot.count == 0 || slot.column == column {
			slot.column = column
			slot.add(float64(value[k]))
			a.hasValues = a.hasValues || slot.count > 0
		}
		k++
		if k == len(value) {
			k = 0
		}
	}
}

// mostVariedRows is as many distinct rows as a sample with no two alike can vouch for, over several audits.
const mostVariedRows = 1 << 12

// varied reports whether the rows of a sample make unlike updates, given the size of the derivative and of
// a value of each. No two derivatives may be the same, and either they or the values must be spread out.
func varied(slopes, sizes [auditRows]float64) bool {
	spread := func(x []float64) bool { return slices.Max(x) > 1.25*slices.Min(x) }
	distinct := func(x []float64) bool {
		slices.Sort(x)
		return len(slices.Compact(x)) == auditRows
	}
	slopesSpread, sizesSpread := spread(slopes[:]), spread(sizes[:])
	return distinct(slopes[:]) && (slopesSpread || sizesSpread && distinct(sizes[:]))
}

// concludeAudit ends the audit if its sample is complete, and reports whether the weights must be widened.
func (it *iterates) concludeAudit() bool {
	a := &it.audit
	few := !a.hasValues || slices.ContainsFunc(a.slopes[:len(it.schemes)], func(s sample) bool { return s.count < auditRows/2 })
	if a.rows < auditRows || few && a.rows < mostAuditRows {
		return false
	}
	additions := int64(a.batch)
	if a.summed > 0 {
		additions = 1
	}
	a.due = it.updates + max(1, min(max(it.updates*additions, firstAudit), longestInterval)/additions)
	atRisk := false
	for lane := range it.schemes {
		atRisk = atRisk || it.raisesAlarm(lane)
	}
	a.rows, a.hasValues, a.slopes = 0, false, [abi.MaxLanes]sample{}
	clear(a.columns)
	if atRisk {
		a.alarms++
		a.due = it.updates
	} else {
		a.completed++
		a.alarms = 0
	}
	return a.alarms >= alarmsToWiden
}

// raisesAlarm judges the sample of a model. An earlier alarm stands if this sample
// cannot refute it, because it has missed a rare column that outweighs all its own.
func (it *iterates) raisesAlarm(lane int) bool {
	risk, norm := it.roundingRisk(lane)
	return risk > tolerance || it.audit.alarms > 0 && norm < math.Abs(it.scales[lane])*it.weights.Largest(lane)
}

// roundingRisk estimates how far rounding could move the sampled weights of a model
// by the next audit, as a share of their norm. It also returns that norm.
func (it *iterates) roundingRisk(lane int) (risk, norm float64) {
	a, scheme := &it.audit, it.schemes[lane]
	step, batch := scheme.step(a.due), float64(a.batch)
	memory := 1 / (step * it.lambda)                   // in updates; +Inf for λ = 0
	horizon := max(float64(a.due), 2*firstAudit/batch) // a run that will need float64 at its second audit may as well start so
	gain := step / batch
	if a.slopes[lane].count > 0 { // otherwise the derivative may yet become the hinge's, 1, before the next audit
		gain *= a.slopes[lane].mean()
	}

	var errors, weights, largestUpdate float64
	for _, c := range a.columns {
		if c.count == 0 {
			continue
		}
		weight := math.Abs(it.scales[lane] * it.weights.At(it.weights.Place(lane, c.column)))
		update, additions := gain*c.mean(), batch*float64(c.count)/auditRows
		if additions > 1 && a.summed > 0 && it.weights.IsLeading(c.column, a.summed) {
			update, additions = update*math.Sqrt(additions), 1
		}
		remembered := additions * min(memory, horizon)
		drift, share := remembered*roundoff32, weight*roundoff32/update
		if scheme.Decay == 0 && it.lambda > 0 && share < 1 {
			drift = min(drift, additions*memory*roundoff32*share/2)
		}
		if a.variedRows > 0 {
			drift *= min(1, max(8*share*share, 0.5/math.Sqrt(float64(a.variedRows)*float64(c.count)/auditRows)))
		}
		drift = max(drift, math.Sqrt(remembered)*roundoff32/2)
		errors += weight * drift * weight * drift
		weights += weight * weight
		largestUpdate = max(largestUpdate, update)
	}
	if largestUpdate > 0 && largestUpdate < 0x1p-60 { // near enough to underflow, and to what a fold sets to 0
		return math.Inf(1), math.Sqrt(weights)
	}
	return math.Sqrt(errors / max(weights, math.SmallestNonzeroFloat64)), math.Sqrt(weights)
}
