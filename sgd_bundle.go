package simdsgd

import "math"

// model is the state of one model besides its weights v. Its iterate is
// x = scale·v, so the regulariser costs one multiplication, and that in float64:
// in float32, 1 − αλ is 1 for αλ below 3·10⁻⁸.
type model struct {
	Scheme
	bundle, lane int
	scale        float64
	shrink       []float64 // shrink[j] is what the next j updates multiply the scale by
}

// bundle is the models that one kernel call steps together.
type bundle[T Float] struct {
	block[T]
	kernels  Kernels[T]
	layout   layout
	lambda   float64
	models   []*model
	updates  int64
	decaying bool
	planned  int     // the updates that the table holds
	least    float64 // the scale is folded into v before it leaves [least, 1/least]

	phased bool // whether each batch is taken one phase at a time
	aside  []T  // see [bundle.apply]

	history // if the lanes are a pair
}

func newBundle[T Float](k Kernels[T], matrix *storage[T], l layout, c Config, models []*model, span int) *bundle[T] {
	b := &bundle[T]{block: newBlock(matrix, l, c, span), kernels: k, layout: l, lambda: c.Lambda, models: models, least: 1e-6}
	for lane, m := range models {
		m.lane, m.scale, m.shrink = lane, 1, make([]float64, span+1)
		pack(l, b.weights, lane, c.Start)
		b.decaying = b.decaying || m.Decay != 0
	}
	if b.lanes == pairLength {
		b.settled = aligned[float64](matrix.columns)
		b.least = 1e-2 // the terms of the average cancel, and the more so the smaller the scale
	}
	b.planPhases(matrix)
	b.plan(span)
	return b
}

func (b *bundle[T]) inRange(scale float64) bool {
	return math.Abs(scale) >= b.least && math.Abs(scale)*b.least <= 1
}

// plan fills the table for the next n updates, or for as many of them as need
// no fold. The table is relative to the first, so a constant step needs only one.
func (b *bundle[T]) plan(n int) {
	for _, m := range b.models {
		shrink := 1.0
		m.shrink[0] = shrink
		for j := range n {
			relative := 1 / (1 + m.Decay*float64(b.updates+int64(j)))
			next := shrink * (1 - m.Step*relative*b.lambda)
			if !b.inRange(next) {
				n = j
				break
			}
			b.table[2*j*b.lanes+m.lane] = T(shrink)
			b.table[(2*j+1)*b.lanes+m.lane] = T(relative / next)
			shrink, m.shrink[j+1] = next, next
		}
	}
	b.planned = n
}

// run takes the updates of p.
func (b *bundle[T]) run(p piece[T]) {
	for left := p.count / b.batch; left > 0; {
		if b.decaying {
			b.plan(left)
		}
		n := min(left, b.planned)
		if n == 0 {
			n, p.count = 1, b.batch
			b.stepUnscaled(p)
		} else {
			p.count = n * b.batch
			b.stepScaled(p, n)
		}
		b.updates += int64(n)
		p.first += p.count
		left -= n
	}
}

func (b *bundle[T]) stepScaled(p piece[T], n int) {
	for _, m := range b.models {
		if !b.inRange(m.scale * m.shrink[n]) {
			b.fold()
		}
	}
	for _, m := range b.models {
		b.setScale(m, m.scale)
	}
	if b.lanes == pairLength {
		b.planAverage(n)
	}
	if b.phased {
		for update := range n {
			batch := piece[T]{p.storage, p.draws, p.first + update*b.batch, b.batch}
			b.takePhase(batch, gainsPhase, update)
			b.apply(batch, update)
		}
	} else {
		steps(b.kernels.ISA(), p, &b.block, stage{})
	}
	for _, m := range b.models {
		m.scale *= m.shrink[n]
	}
}

// stepUnscaled takes one update whose 1 − αλ is itself out of the scale's range.
// It is 0 where αλ = 1, which is how decaying steps begin.
func (b *bundle[T]) stepUnscaled(p piece[T]) {
	clear(b.terms[termRate][:])
	for _, m := range b.models {
		step := m.step(b.updates)
		b.terms[termScale][m.lane], b.terms[termRate][m.lane] = T(m.scale), T(step/float64(b.batch))
		b.table[m.lane], b.table[b.lanes+m.lane] = 1, 1
		b.owed += m.Average.weight(b.updates) * m.scale
		m.scale *= 1 - step*b.lambda
	}
	b.takePhase(p, gainsPhase, 0)
	b.fold()
	b.apply(p, 0)
}

// fold multiplies each model's weights by its scale, which becomes 1.
func (b *bundle[T]) fold() {
	if b.lanes == pairLength {
		b.settle()
	}
	for _, m := range b.models {
		if len(b.models) == 1 { // any other lane is zero
			b.kernels.Scale(T(m.scale), b.weights)
		} else {
			for _, at := range b.layout.places(m.lane, b.layout.width) {
				b.weights[at] *= T(m.scale)
			}
		}
		m.scale = 1
	}
}
