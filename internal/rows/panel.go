package rows

import (
	"github.com/simdsgd/simdsgd/internal/mem"
	"github.com/simdsgd/simdsgd/internal/rows/abi"
)

// Panel is float64 vectors in the lanes of some weights, so that one pass over a row finds several margins.
type Panel struct {
	isa     abi.ISA
	shape   *Shape
	lanes   abi.Lanes
	vectors int
	weights []*Weights
}

// NewPanel returns a panel with no vectors.
func NewPanel(isa abi.ISA, shape *Shape) Panel { return Panel{isa: isa, shape: shape} }

// Len returns how many vectors there are.
func (p *Panel) Len() int { return p.vectors }

// Set replaces the vectors, in the same memory if they fit.
func (p *Panel) Set(vectors [][]float64) {
	if lanes := LanesFor(p.isa, len(vectors)); len(p.weights) == 0 || lanes > p.lanes {
		p.lanes, p.weights = lanes, nil
	}
	p.vectors = len(vectors)
	lanes := p.lanes.Count()
	for v, x := range vectors {
		if v/lanes == len(p.weights) {
			p.weights = append(p.weights, NewWeights(p.isa, p.shape, p.lanes, true))
		}
		p.weights[v/lanes].Write(v%lanes, x)
	}
}

// PanelMargins sets out[v·whole.Len() + k] to the product of row k of whole and vector v of p.
func (s *Store[T]) PanelMargins(p *Panel, whole Piece, out []float64) {
	lanes := p.lanes.Count()
	var records [MaxPiece * abi.MaxLanes]float64
	for at := 0; at < whole.Len(); at += s.pieceRows {
		piece := whole.Part(at, s.pieceRows)
		for v := 0; v < p.vectors; v += lanes {
			weights := p.weights[v/lanes].wide
			mem.RaceRead(weights)
			s.inFloat64(p.isa, piece, abi.FindMargins, p.lanes, weights, records[:])
			for lane := range min(lanes, p.vectors-v) {
				to := out[(v+lane)*whole.Len()+at:][:piece.Len()]
				for k := range to {
					to[k] = records[k*lanes+lane]
				}
			}
		}
	}
}
