//go:build !purego && (amd64 || arm64)

package simdsgd

import "unsafe"

// variant names one function on rows: a kernel, an instruction set, the size of
// the stored floats, how many lanes it takes, and the layout.
type variant int

const (
	lanesShift            = 8
	sparseVariant variant = 1 << 11
)

const (
	stepsKernel variant = iota << 12
	lookaheadStepsKernel
	batchStepsKernel
	marginsKernel
	addRowsKernel
	readRowsKernel
)

// The tuning, which depends only on sizes in bytes.
const (
	// Dense rows are prefetched this far ahead, which covers the latency of memory,
	// and again at half the distance.
	farBytes, maxFar = 16 << 10, 24
	// The same two distances within a long row.
	longFarBytes, longNearBytes = 8 << 10, 2560
	// Sparse steps are slower, so they need less.
	sparseFarBytes, maxSparseFar = 4 << 10, 12
	// Up to here the wait for each gain costs more than a second dot product.
	lookaheadBytes = 4 << 10
	// Prefetching the weights of a sparse row costs a fifth of a step, and pays
	// once they no longer stay in the L3 cache beside the rows that stream through it.
	// That is for 4 bytes a column; with more, fewer hot columns share a line, and it pays sooner.
	coldBytes = 3 << 20
)

// call returns the arguments that every kernel on the rows of p needs.
func (p piece[T]) call(weights unsafe.Pointer, weightBytes int) call {
	c := call{
		first: address(p.own()), final: address(p.own()[p.count-1:]), horizon: address(p.draws[len(p.draws)-1:]),
		weights: weights,
	}
	if p.sparse {
		c.rows, c.heads = address(p.groups), address(p.heads)
		far := min(3+sparseFarBytes/p.rowBytes, maxSparseFar)
		c.far = 4 * far
		if weightBytes/4*(weightBytes/p.width) > coldBytes {
			c.near = 4 * (far / 3)
		}
		return c
	}
	c.rows, c.heads, c.stride = address(p.values), address(p.labels), p.width*sizeOf[T]()
	far := min(1+farBytes/p.rowBytes, maxFar)
	c.far, c.near = 4*far, 4*max(1, far/2)
	return c
}

// records returns the first and the last of that many rows of lanes elements.
func records[W Float](s []W, rows, lanes int) (first, last unsafe.Pointer) {
	return address(s), address(s[(rows-1)*lanes:][:lanes])
}

func (p piece[T]) variant(kernel variant, isa ISA, lanes int) variant {
	v := kernel | variant(int(isa)<<isaShift|sizeOf[T]()|lanes<<lanesShift)
	if p.sparse {
		v |= sparseVariant
	}
	return v
}

func margins[T Float](isa ISA, p piece[T], lanes int, x, out []float64) {
	if isa == Go {
		marginsGo(p, x, out)
		return
	}
	c := p.call(address(x), 8*len(x))
	c.records, c.lastRecord = records(out, p.count, lanes)
	c.run(p.variant(marginsKernel, isa, lanes))
}

func addRows[T Float](isa ISA, p piece[T], factor, sum []float64) {
	if isa == Go {
		addRowsGo(p, factor, sum)
		return
	}
	c := p.call(address(sum), 8*len(sum))
	c.records, c.lastRecord = records(factor, p.count, 1)
	c.run(p.variant(addRowsKernel, isa, 1))
}

func readRows[T Float](isa ISA, p piece[T]) {
	if isa == Go {
		readRowsGo(p)
		return
	}
	c := p.call(nil, 0)
	c.run(p.variant(readRowsKernel, isa, 1))
}

func steps[T Float](isa ISA, p piece[T], b *block[T], s stage) {
	if isa == Go {
		stepsGo(p, b, s)
		return
	}
	c := p.call(address(b.weights), len(b.weights)*sizeOf[T]())
	c.table, c.terms, c.scratch = address(b.table[2*s.update*b.lanes:]), unsafe.Pointer(&b.terms), address(b.scratch)
	batch := b.rowsPerUpdate(p, s)
	c.records, c.lastRecord = records(b.gains[s.row*b.lanes:], batch, b.lanes)
	c.batch, c.phase = 4*batch, s.phase
	if b.loss.logistic {
		c.logistic = 1
	}
	kernel := stepsKernel
	switch {
	case b.batch > 1 || s.phase != bothPhases:
		kernel = batchStepsKernel
	case p.sparse:
	case c.stride <= lookaheadBytes && !p.oversized.Load():
		kernel = lookaheadStepsKernel
		c.far, c.near = c.far+4, c.near+4 // its pass reads the next row, not the present one
	default:
		const unrolled = 2 * lineBytes
		c.farTurn, c.nearTurn = max(0, c.stride-longFarBytes)&-unrolled, max(0, c.stride-longNearBytes)&-unrolled
	}
	c.run(p.variant(kernel, isa, b.lanes))
}
