package amd64

import (
	"slices"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"

	"github.com/simdsgd/simdsgd/kernels/vm"
)

func (a avx) Join(low, high vm.Vec) vm.Vec {
	// The instruction names all of low but reads only its lower half. Told
	// otherwise, avo would keep the upper half alive from the function's start.
	v := a.newVec(low.With(2 * low.Lanes))
	a.ctx.Instruction(&ir.Instruction{
		Opcode:   "VINSERT" + a.lanes128(),
		Operands: []operand.Op{operand.U8(1), a.reg(high), a.reg(low.First(v.Lanes)), a.reg(v)},
		Inputs:   []operand.Op{a.reg(high), a.reg(low)},
		Outputs:  []operand.Op{a.reg(v)},
	})
	return v
}

func (a avx) MaxUints(x, y vm.Vec) vm.Vec { return a.result(x.Type, "VPMAXUD", a.source(y), a.reg(x)) }

// BranchIfAnyAtLeast looks for a lane that is the greater of itself and the limit,
// for AVX2 compares only signed integers.
func (a avx2) BranchIfAnyAtLeast(v vm.Vec, limit vm.Reg, l vm.Label) {
	first := a.result(v.With(1), "VMOVD", a.ints[limit].As32())
	limits := a.result(v.Type, "VPBROADCASTD", a.reg(first))
	found := a.result(v.Type, "VPCMPEQD", a.reg(a.MaxUints(v, limits)), a.reg(v))
	a.emit("VTESTPS", a.reg(found), a.reg(found))
	a.ctx.JNE(operand.LabelRef(l))
}

func (a *avx512) BranchIfAnyAtLeast(v vm.Vec, limit vm.Reg, l vm.Label) {
	const notLess = 5
	limits, found := a.result(v.Type, "VPBROADCASTD", a.ints[limit].As32()), a.ctx.K()
	a.emit("VPCMPUD", operand.U8(notLess), a.reg(limits), a.reg(v), found)
	a.ctx.KORTESTW(found, found)
	a.ctx.JNE(operand.LabelRef(l))
}

// ShiftLanes reads its permutation from a table that counts from 0 to 7 twice.
func (a avx2) ShiftLanes(v vm.Vec, n vm.Reg, m vm.Mask) vm.Vec {
	table := slices.Repeat([]uint64{1 << 32, 3<<32 | 2, 5<<32 | 4, 7<<32 | 6}, 2)
	start, back := a.newInt(), a.Int(n)
	a.ctx.LEAQ(a.constant(a.pool.Offset(table)+32), a.ints[start])
	a.ctx.NEGQ(a.ints[back])
	return a.Pick(a.result(v.Type, "VPERMPS", a.place(v), a.reg(v.At(start.Indexed(back, v.Size)))), m)
}

func (a *avx512) ShiftLanes(v vm.Vec, _ vm.Reg, m vm.Mask) vm.Vec {
	return a.result(v.Type, "VEXPAND"+packed(v.Type)+"_Z", a.reg(v), a.masks[m])
}
