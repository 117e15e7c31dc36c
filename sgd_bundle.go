package simdsgd

import (
	"slices"

	"github.com/simdsgd/simdsgd/internal/audit"
	"github.com/simdsgd/simdsgd/internal/mem"
	"github.com/simdsgd/simdsgd/internal/rows"
	"github.com/simdsgd/simdsgd/internal/rows/abi"
)

// bundle is the models that one kernel call steps together. It does all that does not
// depend on the rows: it tabulates the scale and the rate of the coming updates.
type bundle[T Float] struct {
	iterates
	store   *rows.Store[T]
	stepper *rows.Stepper[T]
	loss    Loss
	batch   int
	buffer  *rows.Buffer[T] // for the rows of an audit

	decaying        bool
	planned         int         // the updates that the table holds
	shrinks         [][]float64 // [lane][j]: what the next j updates multiply the scale by
	rates, sumRates []float64   // as in the table, for the last model and for its sum

	phased bool      // whether each batch is taken one phase at a time
	summed int       // see [bundle.apply]
	saved  []float64 // likewise
}

func newBundle[T Float](k Kernels[T], store *rows.Store[T], c Config, lanes abi.Lanes, schemes []Scheme, pieceUpdates int) *bundle[T] {
	wide := mem.SizeOf[T]() == 8 || store.Extreme() || needsFloat64(c, schemes)
	weights := rows.NewWeights(k.isa(), &store.Shape, lanes, wide)
	summed := summedColumns(store, c.Batch)
	b := &bundle[T]{
		iterates: newIterates(k.ISA(), weights, c, schemes, summed),
		store:    store, stepper: rows.NewStepper(k.isa(), store, weights, c.Loss.derivative, c.Batch, pieceUpdates),
		loss: c.Loss, batch: c.Batch, buffer: store.NewBuffer(),
		rates: make([]float64, pieceUpdates), sumRates: make([]float64, pieceUpdates),
		decaying: slices.ContainsFunc(schemes, func(s Scheme) bool { return s.Decay != 0 }),
		phased:   c.Batch > min(rows.SmallBatch, store.StepRows()), summed: summed,
	}
	for range schemes {
		b.shrinks = append(b.shrinks, make([]float64, pieceUpdates+1))
	}
	if summed > 0 {
		parts, length, _ := weights.Leading(summed)
		b.saved = Aligned[float64](parts * length)
	}
	b.plan(pieceUpdates)
	return b
}

// plan tabulates the next n updates, or stops before the scale would leave its range.
// The entries are relative to the present scale, so a constant step can use one table for ever.
func (b *bundle[T]) plan(n int) {
	for lane, scheme := range b.schemes {
		n = b.planLane(scheme, b.shrinks[lane][:n+1], b.rates[:n])
		b.stepper.SetTable(lane, b.shrinks[lane], b.rates[:n])
	}
	b.planned = n
}

// planLane fills in the shrinks and rates of one model, and returns for how many updates they are in range.
func (b *bundle[T]) planLane(scheme Scheme, shrinks, rates []float64) int {
	shrink, k, stepLambda := 1.0, float64(b.updates), scheme.Step*b.lambda
	shrinks[0], shrinks = shrink, shrinks[1:][:len(rates)]
	for j := range rates {
		relative := 1 / (1 + scheme.Decay*k)
		shrink *= 1 - stepLambda*relative
		if !b.inRange(shrink) {
			return j
		}
		shrinks[j], rates[j] = shrink, relative/shrink
		k++
	}
	return len(rates)
}

// planSum fills in the lane of the sum for the next n updates.
func (b *bundle[T]) planSum(n int) {
	if b.settleIsDue() {
		b.settle()
	}
	b.setRates(b.stepper, sumLane, 0, b.scales[0])
	average, scale := b.schemes[0].Average, b.scales[0]
	scaleSum, weight, growth := b.scaleSum, scale*average.weight(b.updates), scale*(average.weight(1)-average.weight(0))
	rates, sumRates := b.rates[:n], b.sumRates[:n]
	for j, shrink := range b.shrinks[0][:n] {
		scaleSum += weight * shrink
		weight += growth
		sumRates[j] = scaleSum * rates[j]
	}
	b.stepper.SetTable(sumLane, b.shrinks[0], sumRates)
	b.scaleSum = scaleSum
}

// setRates gives a lane the step size of schemes[model], for weights at that scale.
func (b *bundle[T]) setRates(s *rows.Stepper[T], lane, model int, scale float64) {
	s.SetRates(lane, scale, b.schemes[model].Step/(scale*float64(b.batch)))
}

// run takes the updates of p.
func (b *bundle[T]) run(p rows.Piece) {
	b.checkRounding(p)
	for p.Len() > 0 {
		left := p.Len() / b.batch
		if b.decaying {
			b.plan(left)
		}
		n := min(left, b.planned)
		if n == 0 {
			n = 1
			b.stepUnscaled(p.Slice(0, b.batch))
		} else {
			b.stepScaled(p.Slice(0, n*b.batch), n)
		}
		b.updates += int64(n)
		p = p.Slice(n*b.batch, p.Len())
	}
}

// checkRounding samples the coming rows if an audit is due, and widens the weights if they need it.
func (b *bundle[T]) checkRounding(coming rows.Piece) {
	if !b.weights.Wide() && b.store.Extreme() {
		b.widen()
	}
	for at := 0; at < coming.Len(); at += rows.SampleRows {
		p := coming.Part(at, rows.SampleRows)
		if !b.auditing() {
			return
		}
		b.stepper.Margins(p)
		audit.SampleDraws(&b.audit, b.store, p.Draws(), b.buffer, func(k, lane int) float64 {
			return b.loss.Derivative(b.scales[lane]*b.stepper.Margin(k, lane), float64(b.store.Label(int(p.Draws()[k]))))
		})
		mustWiden := b.concludeAudit()
		if mustWiden {
			b.widen()
		}
	}
}

func (b *bundle[T]) widen() {
	b.iterates.widen()
	b.stepper.Widen()
	b.plan(len(b.rates))
}

func (b *bundle[T]) stepScaled(p rows.Piece, n int) {
	for lane, shrinks := range b.shrinks {
		if !b.inRange(b.scales[lane] * shrinks[n]) {
			b.fold()
		}
	}
	for lane := range b.schemes {
		b.setRates(b.stepper, lane, lane, b.scales[lane])
	}
	if b.averages() {
		b.planSum(n)
	}
	if b.phased {
		for at := 0; at < p.Len(); at += b.batch {
			batch := p.Part(at, b.batch)
			b.stepper.FindGains(batch, at/b.batch)
			b.apply(batch)
		}
	} else {
		b.stepper.Steps(p)
	}
	for lane, shrinks := range b.shrinks {
		b.scales[lane] *= shrinks[n]
	}
}

// stepUnscaled takes one update whose 1 − αλ is outside the range of a scale, as [iterates.shrinkNow] explains.
func (b *bundle[T]) stepUnscaled(batch rows.Piece) {
	for lane, scheme := range b.schemes {
		b.stepper.SetRates(lane, b.scales[lane], scheme.step(b.updates)/float64(b.batch))
		b.stepper.SetTable(lane, []float64{1}, []float64{1})
	}
	if b.averages() { // the fold settles the sum, so this update adds nothing to it
		b.stepper.SetTable(sumLane, []float64{1}, []float64{0})
	}
	b.stepper.FindGains(batch, 0)
	b.shrinkNow()
	b.apply(batch)
}
