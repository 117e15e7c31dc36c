package amd64

import (
	"slices"

	"github.com/mmcloughlin/avo/reg"

	"github.com/simdsgd/simdsgd/kernels/vm"
)

// avx2 keeps a mask in a vector. It is no [vm.MaskStorer]: VMASKMOVPS to memory
// is microcoded on AMD's cores.
type avx2 struct{ avx }

// window reads a mask from a table of set bits between clear ones, starting n
// floats before the edge at which the set bits begin or end.
func (a avx2) window(t vm.Type, edge int, n vm.Reg) vm.Mask {
	table := slices.Concat(make([]uint64, 4), slices.Repeat([]uint64{^uint64(0)}, 4), make([]uint64, 4))
	start, back := a.newInt(), a.Int(n)
	a.ctx.LEAQ(a.constant(a.pool.Offset(table)+edge), a.ints[start])
	a.ctx.NEGQ(a.ints[back])
	return vm.Mask(a.Load(t.At(start.Indexed(back, t.Size))).ID)
}

func (a avx2) MaskFirst(t vm.Type, n vm.Reg) vm.Mask { return a.window(t, 64, n) }
func (a avx2) MaskFrom(t vm.Type, n vm.Reg) vm.Mask  { return a.window(t, 32, n) }

func (a avx2) Pick(v vm.Vec, m vm.Mask) vm.Vec {
	name := "VMASKMOVPS"
	if v.InRegister() {
		name = "VANDPS"
	}
	return a.result(v.Type, name, a.place(v), a.reg(vm.Vec{Type: v.Type, ID: int(m)}))
}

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
