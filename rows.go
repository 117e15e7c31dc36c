package simdsgd

import "slices"

// Margins sets out[k] to the product of row rows[k] of m and x, computed in
// float64 whatever T is. x has m.Width() elements, zero beyond m.Columns().
func (k Kernels[T]) Margins(m Matrix[T], rows []int32, x, out []float64) {
	s := m.stored()
	checkLengths(len(x), s.width)
	checkLengths(len(out), len(rows))
	s.admit(rows)
	raceRead(x)
	raceWrite(out)
	for p := range s.pieces(rows) {
		margins(k.ISA(), p, 1, x, out[p.first:][:p.count])
	}
}

// AddRows adds factor[k] times row rows[k] of m to sum, for each k, in float64
// whatever T is. sum has m.Width() elements.
func (k Kernels[T]) AddRows(m Matrix[T], rows []int32, factor, sum []float64) {
	s := m.stored()
	checkLengths(len(sum), s.width)
	checkLengths(len(factor), len(rows))
	s.admit(rows)
	raceRead(factor)
	raceWrite(sum)
	for p := range s.pieces(rows) {
		addRows(k.ISA(), p, factor[p.first:][:p.count], sum)
	}
}

// ReadRows brings the given rows of m into the CPU as a step would, and does
// nothing with them. Its time is the floor under the time of SGD on those rows.
func (k Kernels[T]) ReadRows(m Matrix[T], rows []int32) {
	s := m.stored()
	s.admit(rows)
	for p := range s.pieces(rows) {
		readRows(k.ISA(), p)
	}
}

// Panel is several float64 vectors, laid out so that their margins cost much
// less than a call of [Kernels.Margins] for each. Goroutines may share one.
type Panel[T Float] struct {
	isa     ISA
	matrix  *storage[T]
	layout  layout
	vectors int
	bundles [][]float64
}

// NewPanel copies vectors, each of m.Columns() elements, into a panel for the rows of m.
func (k Kernels[T]) NewPanel(m Matrix[T], vectors ...[]float64) *Panel[T] {
	s := m.stored()
	p := &Panel[T]{isa: k.ISA(), matrix: s, layout: newLayout[T, float64](k.ISA(), s, k.lanesFor(len(vectors))), vectors: len(vectors)}
	for bundle := range slices.Chunk(vectors, p.layout.lanes) {
		weights := aligned[float64](p.layout.length())
		for lane, x := range bundle {
			checkLengths(len(x), s.columns)
			pack(p.layout, weights, lane, x)
		}
		p.bundles = append(p.bundles, weights)
	}
	return p
}

// Margins sets out[v·len(rows)+k] to the product of row rows[k] and vector v.
func (p *Panel[T]) Margins(rows []int32, out []float64) {
	checkLengths(len(out), p.vectors*len(rows))
	p.matrix.admit(rows)
	lanes := p.layout.lanes
	var buffer [maxPiece * bundleLength]float64
	for piece := range p.matrix.pieces(rows) {
		for b, weights := range p.bundles {
			margins(p.isa, piece, lanes, weights, buffer[:lanes*piece.count])
			for lane := range min(lanes, p.vectors-b*lanes) {
				to := out[(b*lanes+lane)*len(rows)+piece.first:][:piece.count]
				for k := range to {
					to[k] = buffer[k*lanes+lane]
				}
			}
		}
	}
}
