package rows

import (
	"unsafe"

	"github.com/simdsgd/simdsgd/internal/mem"
	"github.com/simdsgd/simdsgd/internal/rows/abi"
)

// Margins sets out[k] to the product of row k of p and x, which has a weight for each column and may be padded to the width.
func (s *Store[T]) Margins(isa abi.ISA, p Piece, x, out []float64) {
	mem.RaceRead(x)
	mem.RaceWrite(out)
	if !s.takes(x) {
		x = s.storedCopy(x).wide
	}
	s.inFloat64(isa, p, abi.FindMargins, abi.OneModel, x, out)
}

// AddRows adds factor[k] times row k of p to sum, which is like the x of [Store.Margins].
func (s *Store[T]) AddRows(isa abi.ISA, p Piece, factor, sum []float64) {
	mem.RaceRead(factor)
	mem.RaceWrite(sum)
	if s.takes(sum) {
		s.inFloat64(isa, p, abi.ApplyGains, abi.OneModel, sum, factor)
		return
	}
	w := s.storedCopy(sum)
	s.inFloat64(isa, p, abi.ApplyGains, abi.OneModel, w.wide, factor)
	w.Read(0, 1, sum)
}

// takes reports whether x can serve as float64 weights just as it is.
func (s *Shape) takes(x []float64) bool { return len(x) == s.Width() && s.order == nil }

// storedCopy returns x in the order and to the width that the kernels need.
func (s *Shape) storedCopy(x []float64) *Weights {
	w := NewWeights(abi.Go, s, abi.OneModel, true)
	w.Write(0, x)
	return w
}

// inFloat64 takes a phase that needs no loss.
func (s *Store[T]) inFloat64(isa abi.ISA, whole Piece, phase abi.Phase, lanes abi.Lanes, weights, records []float64) {
	for at := 0; at < whole.Len(); at += s.pieceRows {
		p := whole.Part(at, s.pieceRows)
		own := records[at*lanes.Count():][:p.count*lanes.Count()]
		switch {
		case isa != abi.Go:
			var c abi.Call
			s.prepare(&c, 8*lanes.Count())
			c.First, c.Last, c.LastKnown = p.bounds()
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
	for at := 0; at < whole.Len(); at += s.pieceRows {
		p := whole.Part(at, s.pieceRows)
		if isa == abi.Go {
			readGo(s, p.Draws())
			continue
		}
		var c abi.Call
		s.prepare(&c, 0)
		c.First, c.Last, c.LastKnown = p.bounds()
		run(abi.ReadVariant(isa, s.format).Key(), unsafe.Pointer(&c))
	}
}
