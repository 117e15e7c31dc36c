package rows

import (
	"unsafe"

	"github.com/simdsgd/simdsgd/internal/mem"
	"github.com/simdsgd/simdsgd/internal/rows/abi"
)

// Takes reports whether x can serve as float64 weights just as it is.
func (s *Store[T]) Takes(x []float64) bool { return len(x) == s.Width() && s.order == nil }

// Margins sets out[k] to the product of row k of p and x, which s [Store.Takes].
func (s *Store[T]) Margins(isa abi.ISA, p Piece, x, out []float64) {
	s.inFloat64(isa, p, abi.FindMargins, abi.OneModel, x, out)
}

// LaneMargins sets out[k·lanes + lane] to the product of row k of p and each lane of w, which is wide.
func (s *Store[T]) LaneMargins(isa abi.ISA, p Piece, w *Weights, out []float64) {
	mem.RaceRead(w.wide)
	s.inFloat64(isa, p, abi.FindMargins, w.lanes, w.wide, out)
}

// AddRows adds factor[k] times row k of p to sum, which s [Store.Takes].
func (s *Store[T]) AddRows(isa abi.ISA, p Piece, factor, sum []float64) {
	s.inFloat64(isa, p, abi.ApplyGains, abi.OneModel, sum, factor)
}

// inFloat64 takes a phase that needs no loss.
func (s *Store[T]) inFloat64(isa abi.ISA, whole Piece, phase abi.Phase, lanes abi.Lanes, weights, records []float64) {
	for at := 0; at < whole.Len(); at += s.PieceRows() {
		p := whole.Part(at, s.PieceRows())
		own := records[at*lanes.Count():][:p.count*lanes.Count()]
		switch {
		case isa != abi.Go:
			var c abi.Call
			s.prepare(&c, 8*lanes.Count())
			c.First, c.Last, c.Horizon = p.bounds()
			c.Weights, c.Phase = mem.Address(weights), phase
			c.Records, c.LastRecord = mem.Address(own), mem.Address(own[len(own)-lanes.Count():])
			v := abi.Variant{Kernel: abi.Batch, ISA: isa, Format: s.format, Weights: abi.Float64, Lanes: lanes}
			run(v.Key(), unsafe.Pointer(&c))
		case phase == abi.FindMargins:
			for k, i := range p.Draws() {
				own[k] = dotGo(s, i, weights)
			}
		default:
			for k, i := range p.Draws() {
				axpyGo(own[k], s, i, weights)
			}
		}
	}
}

// Read brings the rows of p into the CPU as a step would, and does nothing with them.
func (s *Store[T]) Read(isa abi.ISA, whole Piece) {
	for at := 0; at < whole.Len(); at += s.PieceRows() {
		p := whole.Part(at, s.PieceRows())
		if isa == abi.Go {
			readGo(s, p.Draws())
			continue
		}
		var c abi.Call
		s.prepare(&c, 0)
		c.First, c.Last, c.Horizon = p.bounds()
		run(abi.ReadVariant(isa, s.format).Key(), unsafe.Pointer(&c))
	}
}
