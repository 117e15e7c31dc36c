package amd64

import (
	"slices"

	"github.com/mmcloughlin/avo/operand"

	"github.com/simdsgd/simdsgd/kernels/vm"
)

// avx2 keeps a mask in a vector. It is no [vm.MaskStorer]: VMASKMOVPS to memory
// is microcoded on AMD's cores.
type avx2 struct{ avx }

// window returns the vector that starts n floats before an offset in a table of constants.
func (a avx2) window(t vm.Type, table []uint64, offset int, n vm.Reg) vm.Vec {
	start, back := a.newInt(), a.Int(n)
	a.ctx.LEAQ(a.constant(a.pool.Offset(table)+offset), a.ints[start])
	a.ctx.NEGQ(a.ints[back])
	return t.At(start.Indexed(back, t.Size))
}

// mask reads from a table of set bits between clear ones, n floats before the edge at which they begin or end.
func (a avx2) mask(t vm.Type, edge int, n vm.Reg) vm.Mask {
	table := slices.Concat(make([]uint64, 4), slices.Repeat([]uint64{^uint64(0)}, 4), make([]uint64, 4))
	return vm.Mask(a.Load(a.window(t, table, edge, n)).ID)
}

func (a avx2) MaskFirst(t vm.Type, n vm.Reg) vm.Mask { return a.mask(t, 64, n) }
func (a avx2) MaskFrom(t vm.Type, n vm.Reg) vm.Mask  { return a.mask(t, 32, n) }

func (a avx2) Pick(v vm.Vec, m vm.Mask) vm.Vec {
	name := "VMASKMOVPS"
	if v.InRegister() {
		name = "VANDPS"
	}
	return a.result(v.Type, name, a.place(v), a.reg(vm.Vec{Type: v.Type, ID: int(m)}))
}

// ShiftLanes reads its permutation from a table that counts from 0 to 7 twice.
func (a avx2) ShiftLanes(v vm.Vec, n vm.Reg, m vm.Mask) vm.Vec {
	order := a.window(v.Type, slices.Repeat([]uint64{1 << 32, 3<<32 | 2, 5<<32 | 4, 7<<32 | 6}, 2), 32, n)
	return a.Pick(a.result(v.Type, "VPERMPS", a.place(v), a.reg(order)), m)
}

// BranchIfAnyAtLeast looks for a lane that is the greater of itself and the limit,
// for AVX2 compares only signed integers.
func (a avx2) BranchIfAnyAtLeast(v vm.Vec, limit vm.Reg, l vm.Label) {
	first := a.result(v.With(1), "VMOVD", a.ints[limit].As32())
	limits := a.result(v.Type, "VPBROADCASTD", a.reg(first))
	found := a.result(v.Type, "VPCMPEQD", a.reg(a.MaxUints(v, limits)), a.reg(v))
	a.emit("VTESTPS", a.reg(found), a.reg(found))
	a.ctx.JNE(operand.LabelRef(l))
}
