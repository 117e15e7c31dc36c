//go:build !purego && (amd64 || arm64)

package simdsgd

import "unsafe"

// variant names one function on rows: a kernel, an instruction set, the size of
// the stored floats, how many models it takes, and the layout.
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
	// Rows are prefetched this far ahead, which covers the latency of memory,
	aheadBytes = 6 << 10
	maxAhead   = 24 // but no more than this many rows.
	// A longer dense row than this is prefetched within itself, leadBytes ahead.
	longRowBytes = 32 << 10
	leadBytes    = 4 << 10
	// Up to here the wait for each gain costs more than a second dot product.
	lookaheadBytes = 4 << 10
	// More weights than this do not stay in the L1 cache, and are prefetched.
	coldBytes = 32 << 10
)

// call returns the arguments that every kernel on the rows of p needs.
func (p piece[T]) call(weights, perRow unsafe.Pointer, weightBytes int) call {
	c := call{
		first: address(p.own()), final: address(p.own()[p.count-1:]), horizon: address(p.draws[len(p.draws)-1:]),
		ahead:   4 * min(1+aheadBytes/p.rowBytes, maxAhead),
		weights: weights, perRow: perRow,
	}
	if p.sparse {
		c.rows, c.heads, c.ahead = address(p.groups), address(p.heads), max(c.ahead, 3*4)
		if weightBytes > coldBytes {
			c.warm = 1
		}
		return c
	}
	c.rows, c.heads, c.stride = address(p.values), address(p.labels), p.width*sizeOf[T]()
	if c.stride > longRowBytes {
		c.ahead, c.lead = 0, leadBytes
	}
	return c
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
	c := p.call(address(x), address(out), 8*len(x))
	c.run(p.variant(marginsKernel, isa, lanes))
}

func addRows[T Float](isa ISA, p piece[T], factor, sum []float64) {
	if isa == Go {
		addRowsGo(p, factor, sum)
		return
	}
	c := p.call(address(sum), address(factor), 8*len(sum))
	c.run(p.variant(addRowsKernel, isa, 1))
}

func readRows[T Float](isa ISA, p piece[T]) {
	if isa == Go {
		readRowsGo(p)
		return
	}
	c := p.call(nil, nil, 0)
	c.run(p.variant(readRowsKernel, isa, 1))
}

func steps[T Float](isa ISA, p piece[T], b *block[T]) {
	if isa == Go {
		stepsGo(p, b)
		return
	}
	c := p.call(address(b.weights), address(b.gains), len(b.weights)*sizeOf[T]())
	c.table, c.terms, c.scratch, c.batch = address(b.table), unsafe.Pointer(&b.terms), address(b.scratch), 4*b.batch
	if b.loss.logistic {
		c.logistic = 1
	}
	kernel := batchStepsKernel
	if b.batch == 1 {
		kernel = stepsKernel
		if !p.sparse {
			c.ahead += 4 // these passes read the next row, not the present one
			if c.stride <= lookaheadBytes && !p.oversized.Load() {
				kernel = lookaheadStepsKernel
			}
		}
	}
	c.run(p.variant(kernel, isa, b.lanes))
}
