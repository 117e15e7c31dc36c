package describe

import (
	"github.com/simdsgd/simdsgd/internal/rows/abi"
	"github.com/simdsgd/simdsgd/kernels/vm"
)

// values is as many dense values of a row as a full vector of weights has lanes.
// It is a vector, or a mask if the values are bits and the machine adds under one.
type values struct {
	vector vm.Vec
	mask   *vm.Mask
}

// decoder turns blocks of dense values into the precision of the weights.
type decoder struct {
	*rows
	upperHalves vm.Vec // the mask for bfloat16
	byteValues  vm.Reg // the table for bits
}

// newDecoder loads what decoding needs, before a loop.
func (r *rows) newDecoder() decoder {
	d := decoder{rows: r}
	_, masks := r.Machine.(vm.MaskAdder)
	switch {
	case r.format.Values == abi.BFloat16:
		d.upperHalves = r.Load(r.Full(4).With(r.full().Lanes).Pattern(0xffff0000))
	case r.format.Values == abi.Bit && !masks:
		d.byteValues = r.Int(r.field("ByteValues"))
	}
	return d
}

// decode returns the values of a block from that column on.
func (d decoder) decode(block vm.Mem, column int) values {
	t := d.full()
	switch d.format.Values {
	case abi.BFloat16:
		const words = 16
		v := d.upperHalves.At(block.Plus(column % words * 4))
		if column < words {
			v = d.ShiftBits(v, 16)
		} else {
			v = d.Bitwise(vm.BitAnd, d.upperHalves, v)
		}
		if v.Size < t.Size {
			v = d.Widen(v)
		}
		return values{vector: v}
	case abi.Bit:
		if m, ok := d.Machine.(vm.MaskAdder); ok {
			return values{mask: new(m.LoadMask(t, block.Plus(column/8)))}
		}
		entry := d.Uint(1, block.Plus(column/8))
		d.Do(vm.ShiftLeft, entry, vm.Imm(vm.Log2(8*4)))
		return values{vector: d.floats(t.Lanes, d.byteValues.Indexed(entry, 1).Plus(column%8*4))}
	default:
		return values{vector: d.floats(t.Lanes, block.Plus(column*d.floatBytes()))}
	}
}

// reused keeps v in a register if it has several uses.
func (d decoder) reused(v values, several bool) values {
	if v.mask == nil && several {
		v.vector = d.held(v.vector)
	}
	return v
}

// addProduct does sum += factor·v.
func (d decoder) addProduct(sum, factor vm.Vec, v values) {
	switch {
	case v.mask != nil:
		d.Machine.(vm.MaskAdder).AddPicked(sum, factor, *v.mask)
	case v.vector.InRegister():
		d.MulAdd(sum, v.vector, factor)
	default:
		d.MulAdd(sum, factor, v.vector)
	}
}
