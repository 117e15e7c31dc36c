package amd64

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/simdsgd/simdsgd/kernels/vm"
)

// avx512 keeps a mask in a register of its own kind.
type avx512 struct {
	avx
	masks []reg.OpmaskVirtual
}

// mask returns the mask that an instruction makes of n and all ones.
func (a *avx512) mask(instruction string, n vm.Reg) vm.Mask {
	bits, k := a.ints[a.Int(vm.Imm(-1))], a.ctx.K()
	a.emit(instruction, a.ints[n], bits, bits)
	a.ctx.KMOVW(bits.As32(), k)
	a.masks = append(a.masks, k)
	return vm.Mask(len(a.masks) - 1)
}

func (a *avx512) MaskFirst(_ vm.Type, n vm.Reg) vm.Mask { return a.mask("BZHIQ", n) }
func (a *avx512) MaskFrom(_ vm.Type, n vm.Reg) vm.Mask  { return a.mask("SHLXQ", n) }

func (a *avx512) Pick(v vm.Vec, m vm.Mask) vm.Vec {
	return a.result(v.Type, "VMOVU"+packed(v.Type)+"_Z", a.place(v), a.masks[m])
}

func (a *avx512) StorePicked(dst vm.Mem, v vm.Vec, m vm.Mask) {
	a.emit("VMOVU"+packed(v.Type), a.reg(v), a.masks[m], a.address(dst))
}

func (a *avx512) ShiftLanes(v vm.Vec, _ vm.Reg, m vm.Mask) vm.Vec {
	return a.result(v.Type, "VEXPAND"+packed(v.Type)+"_Z", a.reg(v), a.masks[m])
}

func (a *avx512) BranchIfAnyAtLeast(v vm.Vec, limit vm.Reg, l vm.Label) {
	const notLess = 5
	limits, found := a.result(v.Type, "VPBROADCASTD", a.ints[limit].As32()), a.ctx.K()
	a.emit("VPCMPUD", operand.U8(notLess), a.reg(limits), a.reg(v), found)
	a.ctx.KORTESTW(found, found)
	a.ctx.JNE(operand.LabelRef(l))
}
