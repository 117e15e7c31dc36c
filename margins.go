package simdsgd

import (
	"github.com/simdsgd/simdsgd/internal/mem"
	"github.com/simdsgd/simdsgd/internal/rows"
	"github.com/simdsgd/simdsgd/internal/rows/abi"
)

// Margins sets out[k] to the product of row draws[k] of m and x, computed in float64
// whatever T is. x has one element for each column. It is copied first, unless it is padded with
// zeros to m.Width(). Where an infinite x would make a margin infinite, it may be NaN.
func (k Kernels[T]) Margins(m Matrix[T], draws []int32, x, out []float64) {
	store := m.base().store
	checkLengths(len(out), len(draws))
	p := checkDraws(store, draws)
	mem.RaceRead(x)
	mem.RaceWrite(out)
	if !store.Takes(x) {
		_, x = storedCopy(store, x).Slices()
	}
	store.Margins(k.isa(), p, x, out)
}

// AddRows adds factor[k] times row draws[k] of m to sum, for each k, in float64
// whatever T is. sum is like the x of [Kernels.Margins].
func (k Kernels[T]) AddRows(m Matrix[T], draws []int32, factor, sum []float64) {
	store := m.base().store
	checkLengths(len(factor), len(draws))
	p := checkDraws(store, draws)
	mem.RaceRead(factor)
	mem.RaceWrite(sum)
	if store.Takes(sum) {
		store.AddRows(k.isa(), p, factor, sum)
		return
	}
	weights := storedCopy(store, sum)
	_, padded := weights.Slices()
	store.AddRows(k.isa(), p, factor, padded)
	weights.Read(0, 1, sum[:store.Columns()])
}

// storedCopy returns x, which may be padded, in the order and to the width that the kernels need.
func storedCopy[T Float](store *rows.Store[T], x []float64) *rows.Weights {
	if len(x) != store.Width() {
		checkLengths(len(x), store.Columns())
	}
	weights := rows.NewWeights(abi.Go, &store.Shape, abi.OneModel, true)
	weights.Write(0, x[:store.Columns()])
	return weights
}

// ReadRows brings the given rows of m into the CPU as a step would, and does
// nothing with them. Its time is the floor under the time of SGD on those rows.
func (k Kernels[T]) ReadRows(m Matrix[T], draws []int32) {
	store := m.base().store
	store.Read(k.isa(), checkDraws(store, draws))
}

// checkDraws panics unless every draw is a row.
func checkDraws[T Float](store *rows.Store[T], draws []int32) rows.Piece {
	p, err := store.Check(draws)
	panicOn(err)
	return p
}

// lanesFor returns the lanes in which to keep that many models, or the first of them if they are many.
func (k Kernels[T]) lanesFor(models int) abi.Lanes {
	if models == 1 || k.ISA() == Go {
		return abi.OneModel
	}
	return abi.FourModels
}

// Panel is several float64 vectors, laid out so that their margins cost much
// less than a call of [Kernels.Margins] for each. Goroutines may share one
// while none calls [Panel.Set].
type Panel[T Float] struct {
	kernels Kernels[T]
	store   *rows.Store[T]
	lanes   abi.Lanes
	vectors int
	bundles []*rows.Weights // each holds a vector in every lane
}

// NewPanel copies vectors, each of m.Columns() elements, into a panel for the rows of m.
func (k Kernels[T]) NewPanel(m Matrix[T], vectors ...[]float64) *Panel[T] {
	p := &Panel[T]{kernels: k, store: m.base().store}
	p.Set(vectors...)
	return p
}

// Set replaces the vectors of p, in the same memory if they fit.
func (p *Panel[T]) Set(vectors ...[]float64) {
	for _, x := range vectors {
		checkLengths(len(x), p.store.Columns())
	}
	if len(p.bundles) == 0 || p.lanes == abi.OneModel && p.kernels.lanesFor(len(vectors)) != p.lanes {
		p.lanes, p.bundles = p.kernels.lanesFor(len(vectors)), nil
	}
	p.vectors = len(vectors)
	lanes := p.lanes.Count()
	for v, x := range vectors {
		if v/lanes == len(p.bundles) {
			p.bundles = append(p.bundles, rows.NewWeights(p.kernels.isa(), &p.store.Shape, p.lanes, true))
		}
		p.bundles[v/lanes].Write(v%lanes, x)
	}
}

// Margins sets out[v·len(draws)+k] to the product of row draws[k] and vector v.
func (p *Panel[T]) Margins(draws []int32, out []float64) {
	checkLengths(len(out), p.vectors*len(draws))
	lanes := p.lanes.Count()
	var buffer [rows.MaxPiece * abi.MaxLanes]float64
	whole := checkDraws(p.store, draws)
	for at := 0; at < whole.Len(); at += p.store.PieceRows() {
		piece := whole.Part(at, p.store.PieceRows())
		for v := 0; v < p.vectors; v += lanes {
			p.store.LaneMargins(p.kernels.isa(), piece, p.bundles[v/lanes], buffer[:])
			for lane := range min(lanes, p.vectors-v) {
				to := out[(v+lane)*len(draws)+at:][:piece.Len()]
				for k := range to {
					to[k] = buffer[k*lanes+lane]
				}
			}
		}
	}
}
