package simdsgd

// Margins sets out[k] to the product of row rows[k] of m and x, computed in
// float64 whatever T is. x has m.Width() elements, zero beyond m.Columns(). Where
// an infinite x would make a margin infinite, it may be NaN.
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
// less than a call of [Kernels.Margins] for each. Goroutines may share one
// while none calls [Panel.Set].
type Panel[T Float] struct {
	kernels Kernels[T]
	matrix  *storage[T]
	layout  layout
	vectors int
	weights []float64 // one bundle after another
}

// NewPanel copies vectors, each of m.Columns() elements, into a panel for the rows of m.
func (k Kernels[T]) NewPanel(m Matrix[T], vectors ...[]float64) *Panel[T] {
	p := &Panel[T]{kernels: k, matrix: m.stored()}
	p.Set(vectors...)
	return p
}

// Set replaces the vectors of p, in the same memory if they fit.
func (p *Panel[T]) Set(vectors ...[]float64) {
	for _, x := range vectors {
		checkLengths(len(x), p.matrix.columns)
	}
	l := newLayout[T, float64](p.kernels.ISA(), p.matrix, p.kernels.lanesFor(len(vectors)))
	if n := roundUp(len(vectors), l.lanes) * l.width; n > len(p.weights) {
		p.weights = aligned[float64](n)
	} else if l != p.layout {
		clear(p.weights) // the padding has moved
	}
	p.layout, p.vectors = l, len(vectors)
	for v, x := range vectors {
		pack(l, p.bundle(v), v%l.lanes, x)
	}
}

// bundle returns the weights among which vector v lies.
func (p *Panel[T]) bundle(v int) []float64 {
	return p.weights[v/p.layout.lanes*p.layout.length():][:p.layout.length()]
}

// Margins sets out[v·len(rows)+k] to the product of row rows[k] and vector v.
func (p *Panel[T]) Margins(rows []int32, out []float64) {
	checkLengths(len(out), p.vectors*len(rows))
	p.matrix.admit(rows)
	lanes := p.layout.lanes
	var buffer [maxPiece * bundleLength]float64
	for piece := range p.matrix.pieces(rows) {
		for v := 0; v < p.vectors; v += lanes {
			raceRead(p.bundle(v))
			margins(p.kernels.ISA(), piece, lanes, p.bundle(v), buffer[:lanes*piece.count])
			for lane := range min(lanes, p.vectors-v) {
				to := out[(v+lane)*len(rows)+piece.first:][:piece.count]
				for k := range to {
					to[k] = buffer[k*lanes+lane]
				}
			}
		}
	}
}
