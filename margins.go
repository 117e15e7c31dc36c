package simdsgd

import (
	"github.com/simdsgd/simdsgd/internal/pure"
	"github.com/simdsgd/simdsgd/internal/rows"
)

// Margins sets out[k] to the product of row draws[k] of m and x, computed in float64
// whatever T is. x has one element for each column. It is copied first, unless it is padded with
// zeros to m.Width(). Where an infinite x would make a margin infinite, it may be NaN.
func (k Kernels[T]) Margins(m Matrix[T], draws []int32, x, out []float64) {
	store := m.base().store
	store.Margins(k.isa(), checkProduct(store, draws, out, x), x, out)
}

// AddRows adds factor[k] times row draws[k] of m to sum, for each k, in float64
// whatever T is. sum is like the x of [Kernels.Margins].
func (k Kernels[T]) AddRows(m Matrix[T], draws []int32, factor, sum []float64) {
	store := m.base().store
	store.AddRows(k.isa(), checkProduct(store, draws, factor, sum), factor, sum)
}

// checkProduct is [checkDraws] for a call with one number for each draw, and one for each column.
func checkProduct[T Float](store *rows.Store[T], draws []int32, byDraw, byColumn []float64) rows.Piece {
	pure.CheckLengths(len(byDraw), len(draws))
	p := checkDraws(store, draws)
	if len(byColumn) != store.Width() {
		pure.CheckLengths(len(byColumn), store.Columns())
	}
	return p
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

// Panel is several float64 vectors, laid out so that their margins cost much
// less than a call of [Kernels.Margins] for each. Goroutines may share one
// while none calls [Panel.Set].
type Panel[T Float] struct {
	store *rows.Store[T]
	panel rows.Panel
}

// NewPanel copies vectors, each of m.Columns() elements, into a panel for the rows of m.
func (k Kernels[T]) NewPanel(m Matrix[T], vectors ...[]float64) *Panel[T] {
	p := &Panel[T]{m.base().store, rows.NewPanel(k.isa(), &m.base().store.Shape)}
	p.Set(vectors...)
	return p
}

// Set replaces the vectors of p, in the same memory if they fit.
func (p *Panel[T]) Set(vectors ...[]float64) {
	for _, x := range vectors {
		pure.CheckLengths(len(x), p.store.Columns())
	}
	p.panel.Set(vectors)
}

// Margins sets out[v·len(draws)+k] to the product of row draws[k] and vector v.
func (p *Panel[T]) Margins(draws []int32, out []float64) {
	pure.CheckLengths(len(out), p.panel.Len()*len(draws))
	p.store.PanelMargins(&p.panel, checkDraws(p.store, draws), out)
}
