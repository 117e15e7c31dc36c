package rows

import (
	"unsafe"

	"github.com/simdsgd/simdsgd/internal/mem"
	"github.com/simdsgd/simdsgd/internal/rows/abi"
)

// SampleRows is the most rows of which [Stepper.Margins] can find the margins at once.
const SampleRows = 16

// SmallBatch is the most rows whose gradients are added to the weights one by
// one. Each is 1/batch of an update, so in a large batch rounding would take much of it.
const SmallBatch = 16

// Stepper takes SGD updates on the rows of a store. Update j of a lane has the margin
//
//	scale·table[j].scale·(row·weights)
//
// and adds −rate·table[j].rate·ℓ'(margin, label)·row to its weights.
type Stepper[T Float] struct {
	isa     abi.ISA
	store   *Store[T]
	weights *Weights
	loss    Loss
	batch   int
	terms   terms
	scale   float64   // the last that was set, for pure Go
	table   *Floats   // [update][scale, rate][lane]
	records Floats    // [row][lane], for one batch
	scratch []float64 // for the weights of a sparse row
}

// NewStepper returns a stepper whose table has room for that many updates of batch rows each.
func NewStepper[T Float](isa abi.ISA, store *Store[T], weights *Weights, loss Loss, batch, updates int) *Stepper[T] {
	table := newFloats(updates*2*weights.lanes.Count(), weights.Wide())
	return Stepper[T]{isa: isa, store: store, weights: weights, loss: loss, batch: batch, terms: newTerms(loss), table: &table}.Fork()
}

// Fork returns a stepper on the same weights and table, for another thread.
func (s Stepper[T]) Fork() *Stepper[T] {
	s.records = newFloats(max(s.batch, SampleRows)*s.weights.lanes.Count(), s.weights.Wide())
	s.scratch = mem.Aligned[float64](mem.RoundUp(s.store.longestTail, 8) + 1)
	return &s
}

// Widen follows the weights, which have become float64. The table must be filled again.
func (s *Stepper[T]) Widen() {
	s.table.narrow, s.records.narrow = nil, nil
}

// SetRates sets the scale and the rate of a lane.
func (s *Stepper[T]) SetRates(lane int, scale, rate float64) {
	s.scale = scale
	s.terms.set(abi.Scale, lane, scale*s.loss.marginUnit())
	s.terms.set(abi.Rate, lane, rate)
}

// SetTable sets the scales and the rates of the first updates of a lane, relative to those of [Stepper.SetRates].
func (s *Stepper[T]) SetTable(lane int, scales, rates []float64) {
	lanes := s.weights.lanes.Count()
	if narrow, wide := s.table.Slices(); wide != nil {
		fillTable(wide[lane:], lanes, scales, rates)
	} else {
		fillTable(narrow[lane:], lanes, scales, rates)
	}
}

func fillTable[W Float](table []W, lanes int, scales, rates []float64) {
	at := 0
	for j, scale := range scales[:len(rates)] {
		table[at], table[at+lanes] = W(scale), W(rates[j])
		at += 2 * lanes
	}
}

// Steps takes the whole updates of p, from the first of the table.
func (s *Stepper[T]) Steps(p Piece) { s.run(p, abi.WholeUpdates, 0, 0) }

// FindGains takes the first half of one update of the table, on the rows of its batch.
func (s *Stepper[T]) FindGains(batch Piece, update int) { s.runPhase(batch, abi.FindGains, update) }

// ApplyGains takes the second half, after [Stepper.FindGains].
func (s *Stepper[T]) ApplyGains(batch Piece) { s.runPhase(batch, abi.ApplyGains, 0) }

// runPhase leaves the garbage collector its turn between the pieces of a batch.
func (s *Stepper[T]) runPhase(batch Piece, phase abi.Phase, update int) {
	for at := 0; at < batch.Len(); at += s.store.pieceRows {
		p := batch.Part(at, s.store.pieceRows)
		s.run(p, phase, update, at)
	}
}

// Margins finds the products of up to [SampleRows] rows with the weights, for [Stepper.Margin].
func (s *Stepper[T]) Margins(p Piece) { s.runPhase(p, abi.FindMargins, 0) }

// Margin returns the product of row k of the last call of [Stepper.Margins] with a lane.
func (s *Stepper[T]) Margin(k, lane int) float64 {
	return s.records.At(k*s.weights.lanes.Count() + lane)
}

// run takes a phase on p, from that update of the table and that row of the records.
func (s *Stepper[T]) run(p Piece, phase abi.Phase, update, record int) {
	w, batch := s.weights, s.batch
	if phase != abi.WholeUpdates {
		batch = p.count
	}
	if s.isa == abi.Go {
		if w.Wide() {
			stepsGo[T, float64](s, p, phase, batch, update, record)
		} else {
			stepsGo[T, float32](s, p, phase, batch, update, record)
		}
		return
	}
	lanes := w.lanes.Count()
	var c abi.Call
	s.store.prepare(&c, lanes*w.number().FloatBytes())
	c.First, c.Last, c.LastKnown = p.bounds()
	c.Weights, c.Table, c.Scratch = w.address(0), s.table.address(2*update*lanes), unsafe.Pointer(&s.scratch[len(s.scratch)-1])
	c.Records, c.LastRecord = s.records.address(record*lanes), s.records.address((record+batch-1)*lanes)
	c.BatchBytes, c.Phase, c.Terms = abi.DrawBytes*batch, phase, unsafe.Pointer(&s.terms.narrow)
	if w.Wide() {
		c.Terms = unsafe.Pointer(&s.terms.wide)
	}
	if s.loss.Logistic {
		c.Logistic = 1
	}
	v := abi.Variant{Kernel: abi.Batch, ISA: s.isa, Format: s.store.format, Weights: w.number(), Lanes: w.lanes}
	if phase == abi.WholeUpdates && batch == 1 {
		v.Kernel = s.singleRowKernel(v, &c, p.count)
	}
	run(v.Key(), unsafe.Pointer(&c))
}

const (
	// Up to this size of a dense row, the wait for each gain costs more than a second dot product.
	lookaheadBytes = 4 << 10
	// From here the weights and two rows outgrow the L1 cache, and up to here they and four rows fit the L2.
	leastPairedBytes, mostPairedBytes = 24 << 10, 160 << 10
)

// singleRowKernel returns the fastest kernel like v for updates of one row each, and adapts c to it.
func (s *Stepper[T]) singleRowKernel(v abi.Variant, c *abi.Call, rows int) abi.Kernel {
	exists := func(k abi.Kernel) bool {
		v.Kernel = k
		return v.Exists()
	}
	// With float64 weights, what counts is the size that the row has as floats.
	long := c.Stride > lookaheadBytes || s.weights.Wide() && s.store.denseColumns*mem.SizeOf[T]() > lookaheadBytes
	switch {
	case exists(abi.Gather):
		return abi.Gather
	case exists(abi.Paired) && c.Stride >= leastPairedBytes && c.Stride <= mostPairedBytes && rows%2 == 0 && !s.store.Extreme():
		c.NearTurn = s.store.nearInRow
		return abi.Paired
	case exists(abi.Fused) && (long || s.store.Extreme()):
		const unrolled = 2 * abi.LineBytes
		c.FarTurn, c.NearTurn = max(0, c.Stride-s.store.farInRow)&-unrolled, max(0, c.Stride-s.store.nearInRow)&-unrolled
		return abi.Fused
	case exists(abi.Lookahead):
		c.Far, c.Near = c.Far+abi.DrawBytes, c.Near+abi.DrawBytes // its pass reads the next row, not the present one
		return abi.Lookahead
	default:
		return abi.Batch
	}
}
