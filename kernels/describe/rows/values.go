package rows

import (
	"github.com/simdsgd/simdsgd/internal/rows/abi"
	"github.com/simdsgd/simdsgd/kernels/vm"
)

// decoder turns blocks of dense values into the precision of the weights.
type decoder struct {
	*kernel
	upperHalves vm.Vec // the mask for bfloat16
}

// newDecoder loads what decoding needs, before a loop.
func (k *kernel) newDecoder() decoder {
	d := decoder{kernel: k}
	if k.format.Values == abi.BFloat16 {
		d.upperHalves = k.Load(k.Widest(4).With(k.Full().Lanes).Pattern(0xffff0000))
	}
	return d
}

// decode returns a full vector of the values of a block, from that column on.
func (d decoder) decode(block vm.Mem, column int) vm.Vec {
	if d.format.Values != abi.BFloat16 {
		return d.floats(d.Full().Lanes, block.Plus(column*d.floatBytes()))
	}
	const words = 16
	v := d.upperHalves.At(block.Plus(column % words * 4))
	if column < words {
		v = d.ShiftBits(v, 16)
	} else {
		v = d.Bitwise(vm.BitAnd, d.upperHalves, v)
	}
	if v.Size < d.FloatSize {
		v = d.Widen(v)
	}
	return v
}
