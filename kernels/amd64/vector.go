package amd64

import (
	"github.com/mmcloughlin/avo/operand"

	"github.com/simdsgd/simdsgd/kernels/vm"
)

func (a avx) Fold(v vm.Vec) vm.Vec { return a.Halve(v, v.Lanes/2) }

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
