package simdsgd

import (
	"math"
	"slices"

	"github.com/simdsgd/simdsgd/internal/audit"
	"github.com/simdsgd/simdsgd/internal/rows"
	"github.com/simdsgd/simdsgd/internal/rows/abi"
)

// iterates is the state of the models that share one set of lanes, whoever takes their steps.
//
// Each iterate is x = scale·v, with v in a lane of the weights. So the regulariser costs one
// multiplication, and that in float64: in float32, 1 − αλ is 1 for αλ below 3·10⁻⁸.
type iterates struct {
	isa     ISA
	weights *rows.Weights
	lambda  float64
	schemes []Scheme // of the model in each lane
	scales  [abi.MaxLanes]float64
	updates int64

	leastScale float64     // a scale is folded into v before it leaves [leastScale, 1/leastScale]
	history                // if the lanes are a model and its sum
	widenedAt  int64       // the update at which the weights became float64
	audit      audit.Audit // watches their rounding while they are float32
}

var unitScales = [abi.MaxLanes]float64{1, 1, 1, 1}

// newIterates returns models at their start. summed is as in [audit.Subject].
func newIterates(isa ISA, weights *rows.Weights, c Config, schemes []Scheme, summed int) iterates {
	it := iterates{isa: isa, weights: weights, lambda: c.Lambda, schemes: schemes, scales: unitScales, leastScale: 1e-6}
	if c.Start != nil {
		for lane := range schemes {
			weights.Write(lane, c.Start)
		}
	}
	if it.averages() {
		it.settled = Aligned[float64](weights.Columns())
		it.leastScale = 1e-2 // the terms of the average cancel, and the more so the smaller the scale
	}
	if !weights.Wide() {
		it.audit = audit.New(audit.Subject{Weights: weights, Models: len(schemes), Lambda: c.Lambda, Batch: c.Batch, Summed: summed})
	}
	return it
}

func (it *iterates) inRange(scale float64) bool {
	return math.Abs(scale) >= it.leastScale && math.Abs(scale)*it.leastScale <= 1
}

// iterate returns x of the model in a lane.
func (it *iterates) iterate(lane int, into []float64) []float64 {
	x := it.vector(into)
	it.weights.Read(lane, it.scales[lane], x)
	return x
}

func (it *iterates) vector(into []float64) []float64 {
	return slices.Grow(into[:0], it.weights.Columns())[:it.weights.Columns()]
}

// needsFloat64 reports whether float32 weights would be in trouble from the start: for a number whose
// products could overflow or underflow, or for a batch so large that its own sum loses terms.
func needsFloat64(c Config, schemes []Scheme) bool {
	large := func(x float64) bool { return math.Abs(x) > audit.SafeSize && !math.IsInf(x, 0) }
	extreme := func(x float64) bool { return large(x) || x != 0 && math.Abs(x) < 1/audit.SafeSize }
	ramp := c.Loss.derivative
	return c.Batch > audit.First || slices.ContainsFunc(c.Start, large) ||
		slices.ContainsFunc(schemes, func(s Scheme) bool { return extreme(s.Step) }) ||
		c.Loss != Hinge() && slices.ContainsFunc([]float64{ramp.Gain, ramp.Bias, ramp.Low, ramp.High}, extreme)
}

// auditing reports whether the next row should be sampled.
func (it *iterates) auditing() bool { return it.updates >= it.audit.Due && !it.weights.Wide() }

// concludeAudit ends the audit if its sample is complete, and reports whether the weights must be widened.
func (it *iterates) concludeAudit() bool {
	return it.audit.Conclude(it.updates, func(lane int, update int64) audit.Model {
		return audit.Model{Scale: it.scales[lane], Step: it.schemes[lane].step(update), Decays: it.schemes[lane].Decay != 0}
	})
}

// widen makes the weights float64 from now on.
func (it *iterates) widen() {
	it.weights.Widen()
	it.widenedAt, it.audit = it.updates, audit.Audit{}
}

// shrinkNow takes the regulariser's part of the next update straight on the weights, which is the only
// way where 1 − αλ is itself out of the scale's range. It is 0 for αλ = 1, where decaying steps begin.
// The gain of that update is found before this, and added after it, at the scale 1.
func (it *iterates) shrinkNow() {
	for lane, scheme := range it.schemes {
		if it.averages() {
			it.scaleSum += scheme.Average.weight(it.updates) * it.scales[lane]
		}
		it.scales[lane] *= 1 - scheme.step(it.updates)*it.lambda
	}
	it.fold()
}

// fold multiplies each model's weights by its scale, which becomes 1.
//
// A weight that no row touches shrinks at every fold. It is set to 0 well before it
// would become subnormal, for which some CPUs take a hundred times as long.
func (it *iterates) fold() {
	if it.averages() {
		it.settle()
	}
	scale := it.scales[0] // for all the weights at once: with one model, any other lane is zero
	if len(it.schemes) > 1 {
		scale = 1
		for lane := range it.schemes {
			it.weights.Scale(lane, it.scales[lane])
		}
	}
	it.scales = unitScales
	narrow, wide := it.weights.Slices()
	scaleAndFlush(it.isa, scale, narrow, narrowFlush)
	scaleAndFlush(it.isa, scale, wide, wideFlush)
}

// Adding and subtracting these rounds a weight to a multiple of 2⁻¹⁰⁰ in float32, or 2⁻⁹⁹² in float64.
var (
	narrowFlush = slices.Repeat([]float32{0x1p-76}, 1024)
	wideFlush   = slices.Repeat([]float64{0x1p-939}, 512)
)

func scaleAndFlush[W Float](isa ISA, scale float64, weights, flush []W) {
	k := Kernels[W]{kindOf(isa)}
	for part := range slices.Chunk(weights, len(flush)) {
		k.Scale(W(scale), part)
		k.Axpy(1, flush[:len(part)], part)
		k.Axpy(-1, flush[:len(part)], part)
	}
}
