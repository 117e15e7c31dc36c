package amd64

import (
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/simdsgd/simdsgd/kernels/vm"
)

// avx is the vector operations that AVX2 and AVX-512 share. None has a legacy
// SSE encoding, which would be slow among them.
type avx struct {
	*file
	bytes int
}

func (a avx) Widest(size int) vm.Type { return vm.Type{Size: size, Lanes: a.bytes / size} }

func (a avx) Registers() int { return a.bytes / 2 }

// lanes128 returns the ending of an instruction on halves of 32 bytes. Only AVX-512's form reaches all its registers.
func (a avx) lanes128() string { return map[int]string{32: "F128", 64: "F32X4"}[a.bytes] }

func (a avx) newVec(t vm.Type) vm.Vec {
	a.vectors = append(a.vectors, a.ctx.ZMM())
	return vm.Vec{Type: t, ID: len(a.vectors) - 1}
}

// reg returns v in a register, loading it if need be.
func (a avx) reg(v vm.Vec) reg.Register {
	if !v.InRegister() {
		v = a.Load(v)
	}
	switch r := a.vectors[v.ID]; {
	case v.Bytes() <= 16:
		return r.AsX()
	case v.Bytes() == 32:
		return r.AsY()
	default:
		return r.AsZ()
	}
}

// place returns wherever v is.
func (a avx) place(v vm.Vec) operand.Op {
	switch {
	case v.Memory != nil:
		return a.address(*v.Memory)
	case v.Splat != nil:
		return a.constant(a.pool.Splat(v))
	default:
		return a.reg(v)
	}
}

// source returns v as the operand of an instruction that may read memory.
func (a avx) source(v vm.Vec) operand.Op {
	if v.Lanes > 1 && v.Bytes() < 16 { // the instruction would read 16 bytes
		return a.reg(v)
	}
	return a.place(v)
}

func packed(t vm.Type) string { return map[int]string{4: "PS", 8: "PD"}[t.Size] }
func scalar(t vm.Type) string { return map[int]string{4: "SS", 8: "SD"}[t.Size] }

func suffix(t vm.Type) string {
	if t.Lanes == 1 {
		return scalar(t)
	}
	return packed(t)
}

// move returns the instruction that moves exactly one t to or from memory.
func move(t vm.Type) string {
	if t.Bytes() < 16 {
		return "VMOV" + scalar(vm.Type{Size: t.Bytes()})
	}
	return "VMOVUPS"
}

// result emits an instruction whose last operand is a new vector, and returns that.
func (a avx) result(t vm.Type, name string, sources ...operand.Op) vm.Vec {
	v := a.newVec(t)
	a.emit(name, append(sources, a.reg(v))...)
	return v
}

func (a avx) Zero(t vm.Type) vm.Vec {
	v := a.newVec(t)
	a.emit("VXORPS", a.reg(v), a.reg(v), a.reg(v))
	return v
}

func (a avx) Load(v vm.Vec) vm.Vec {
	dst := a.newVec(v.Type)
	a.Set(dst, v)
	return dst
}

func (a avx) Set(dst, src vm.Vec) {
	if src.InRegister() {
		a.emit("VMOVAPS", a.reg(src), a.reg(dst))
	} else {
		a.emit(move(src.Type), a.place(src), a.reg(dst))
	}
}

func (a avx) Store(dst vm.Mem, v vm.Vec) { a.emit(move(v.Type), a.reg(v), a.address(dst)) }

func (a avx) Widen(v vm.Vec) vm.Vec {
	wide := vm.Type{Size: 8, Lanes: v.Lanes}
	if v.Lanes == 1 {
		narrow := a.reg(v)
		return a.result(wide, "VCVTSS2SD", narrow, narrow)
	}
	return a.result(wide, "VCVTPS2PD", a.place(v))
}

func (a avx) Narrow(v vm.Vec) vm.Vec {
	return a.result(vm.Type{Size: 4, Lanes: 1}, "VCVTSD2SS", a.reg(v), a.reg(v))
}

func (a avx) Broadcast(t vm.Type, src vm.Mem) vm.Vec { return a.broadcast(t, a.address(src)) }

func (a avx) broadcast(t vm.Type, src operand.Op) vm.Vec {
	if t.Size == 8 && t.Lanes <= 2 {
		return a.result(t, "VMOVDDUP", src)
	}
	return a.result(t, "VBROADCAST"+scalar(t), src)
}

func (a avx) Spread(t vm.Type, v vm.Vec, lane int) vm.Vec {
	if lane > 0 {
		permute := "VPERMIL" + packed(t)
		if v.Bytes() > 16 {
			permute = "VPERMPD"
		}
		v = a.result(v.Type, permute, operand.U8(lane*0x55), a.reg(v))
	}
	if t.Lanes == 1 {
		return v.First(1)
	}
	return a.broadcast(t, a.reg(v.First(1)))
}

// Gather inserts lane by lane. The gather instructions measure slower on Zen 4
// and Zen 5, and microcode has slowed them on many Intel cores.
func (a avx) Gather(size int, src [4]vm.Mem) vm.Vec {
	t := vm.Type{Size: size, Lanes: 4}
	if size == 8 {
		pair := func(src []vm.Mem) vm.Vec {
			return a.result(t.With(2), "VMOVHPD", a.address(src[1]), a.reg(t.With(1).At(src[0])))
		}
		return a.Join(pair(src[:2]), pair(src[2:]))
	}
	v := a.Load(t.With(1).At(src[0]))
	for lane := 1; lane < 4; lane++ {
		v = a.result(t, "VINSERTPS", operand.U8(lane<<4), a.address(src[lane]), a.reg(v))
	}
	return v
}

func (a avx) Scatter(dst [4]vm.Mem, v vm.Vec) {
	if v.Size == 8 {
		for i, pair := range []vm.Vec{v.First(2), a.Upper(v)} {
			a.Store(dst[2*i], pair.First(1))
			a.emit("VMOVHPD", a.reg(pair), a.address(dst[2*i+1]))
		}
		return
	}
	a.Store(dst[0], v.First(1))
	for lane := 1; lane < 4; lane++ {
		a.emit("VEXTRACTPS", operand.U8(lane), a.reg(v), a.address(dst[lane]))
	}
}

func (a avx) binary(name string, x, y vm.Vec) vm.Vec {
	return a.result(x.Type, name+suffix(x.Type), a.source(y), a.reg(x))
}

func (a avx) Add(x, y vm.Vec) vm.Vec { return a.binary("VADD", x, y) }
func (a avx) Sub(x, y vm.Vec) vm.Vec { return a.binary("VSUB", x, y) }
func (a avx) Mul(x, y vm.Vec) vm.Vec { return a.binary("VMUL", x, y) }
func (a avx) Div(x, y vm.Vec) vm.Vec { return a.binary("VDIV", x, y) }

func (a avx) MaxUints(x, y vm.Vec) vm.Vec { return a.result(x.Type, "VPMAXUD", a.source(y), a.reg(x)) }

func (a avx) MulAdd(sum, x, y vm.Vec) {
	a.emit("VFMADD231"+suffix(sum.Type), a.source(y), a.reg(x), a.reg(sum))
}

func (a avx) MulSub(sum, x, y vm.Vec) {
	a.emit("VFNMADD231"+suffix(sum.Type), a.source(y), a.reg(x), a.reg(sum))
}

// AtLeast and AtMost put v second, since that is the operand which VMAX and VMIN return for a NaN.
func (a avx) AtLeast(v, low vm.Vec) vm.Vec { return a.binary("VMAX", low, v) }
func (a avx) AtMost(v, high vm.Vec) vm.Vec { return a.binary("VMIN", high, v) }

// Bitwise has no scalar form, so it reads at least 16 bytes of an operand in memory.
func (a avx) Bitwise(op vm.BitOp, x, y vm.Vec) vm.Vec {
	return a.result(x.Type, "V"+string(op)+"PS", a.source(y), a.reg(x))
}

func (a avx) ShiftBits(v vm.Vec, bits int) vm.Vec {
	return a.result(v.Type, map[int]string{4: "VPSLLD", 8: "VPSLLQ"}[v.Size], operand.U8(bits), a.reg(v))
}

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

func (a avx) Upper(v vm.Vec) vm.Vec {
	half := v.With(v.Lanes / 2)
	switch v.Bytes() {
	case 64:
		return a.result(half, "VEXTRACTF64X4", operand.U8(1), a.reg(v))
	case 32:
		return a.result(half, "VEXTRACT"+a.lanes128(), operand.U8(1), a.reg(v))
	case 16:
		return a.result(half, "VUNPCKHPD", a.reg(v), a.reg(v))
	default:
		return a.result(half, "VMOVSHDUP", a.reg(v))
	}
}

func (a avx) Halve(v vm.Vec, lanes int) vm.Vec {
	for v.Lanes > lanes {
		v = a.Add(v.First(v.Lanes/2), a.Upper(v))
	}
	return v
}

// Sums transposes as it adds, which takes half the shuffles of four sums.
func (a avx) Sums(v [4]vm.Vec) vm.Vec {
	zip := func(kind string, x, y vm.Vec) vm.Vec {
		return a.Add(a.result(x.Type, "VUNPCKL"+kind, a.reg(y), a.reg(x)), a.result(x.Type, "VUNPCKH"+kind, a.reg(y), a.reg(x)))
	}
	low, high := zip(packed(v[0].Type), v[0], v[1]), zip(packed(v[0].Type), v[2], v[3])
	if low.Size == 4 {
		return a.Halve(zip("PD", low, high), 4)
	}
	low, high = a.Halve(low, 4), a.Halve(high, 4)
	halves := func(which uint8) vm.Vec {
		return a.result(low.Type, "VPERM2F128", operand.U8(which), a.reg(high), a.reg(low))
	}
	return a.Add(halves(0x20), halves(0x31))
}
