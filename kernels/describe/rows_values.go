package describe

import (
	"github.com/simdsgd/simdsgd/internal/rows/abi"
	"github.com/simdsgd/simdsgd/kernels/vm"
)

// decoder turns blocks of dense values into the precision of the weights.
type decoder struct {
	*rows
	upperHalves vm.Vec // the mask for bfloat16
}

// newDecoder loads what decoding needs, before a loop.
func (r *rows) newDecoder() decoder {
	d := decoder{rows: r}
	if r.format.Values == abi.BFloat16 {
		d.upperHalves = r.Load(r.Full(4).With(r.full().Lanes).Pattern(0xffff0000))
	}
	return d
}

// decode returns a full vector of the values of a block, from that column on.
func (d decoder) decode(block vm.Mem, column int) vm.Vec {
	if d.format.Values != abi.BFloat16 {
		return d.floats(d.full().Lanes, block.Plus(column*d.floatBytes()))
	}
	const words = 16
	v := d.upperHalves.At(block.Plus(column % words * 4))
	if column < words {
		v = d.ShiftBits(v, 16)
	} else {
		v = d.Bitwise(vm.BitAnd, d.upperHalves, v)
	}
	if v.Size < d.size {
		v = d.Widen(v)
	}
	return v
}

// reused keeps v in a register if it has several uses.
func (c *code) reused(v vm.Vec, several bool) vm.Vec {
	if several {
		return c.held(v)
	}
	return v
}

// addProduct does sum += a·b, with the one that may be in memory where the instruction can read it.
func (c *code) addProduct(sum, a, b vm.Vec) {
	if b.InRegister() {
		a, b = b, a
	}
	c.MulAdd(sum, a, b)
}
