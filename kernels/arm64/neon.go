package arm64

import (
	"fmt"
	"strings"

	"github.com/simdsgd/simdsgd/kernels/vm"
)

// A full vector is two registers, so that it loads and stores as a pair. A
// smaller one is the low lanes of one register, whose other lanes hold anything.

func (f *file) Widest(size int) vm.Type { return vm.Type{Size: size, Lanes: 32 / size} }

func (f *file) Registers() int { return 16 }

func (f *file) newVec(t vm.Type) vm.Vec {
	id := f.newRegister(true)
	f.newRegister(true)
	return vm.Vec{Type: t, ID: id}
}

// parts returns the registers of v, loading it if need be.
func (f *file) parts(v vm.Vec) []use {
	if !v.InRegister() {
		v = f.Load(v)
	}
	parts := make([]use, max(1, v.Bytes()/16))
	for i := range parts {
		parts[i] = use{f.registers[v.ID+i], "V"}
	}
	return parts
}

// fill returns a new vector, each of whose registers is written by write.
func (f *file) fill(t vm.Type, write func(i int, dst use)) vm.Vec {
	v := f.newVec(t)
	for i, part := range f.parts(v) {
		write(i, part)
	}
	return v
}

// same returns a vector that has one register, which write writes, for both its halves.
func (f *file) same(t vm.Type, write func(dst use)) vm.Vec {
	v := f.newVec(t)
	f.registers[v.ID+1] = f.registers[v.ID]
	write(f.parts(v)[0])
	return v
}

func (u use) float() use { return use{u.register, "F"} }

func element(size int) string     { return map[int]string{4: "S", 8: "D", 16: "Q"}[size] }
func arrangement(size int) string { return fmt.Sprint(element(size), 16/size) }

func (f *file) Zero(t vm.Type) vm.Vec {
	return f.fill(t, func(_ int, dst use) { f.emit("VMOVI $0, %v.B16", dst) })
}

func (f *file) Load(v vm.Vec) vm.Vec {
	dst := f.newVec(v.Type)
	f.Set(dst, v)
	return dst
}

func (f *file) Set(dst, src vm.Vec) {
	to := f.parts(dst)
	var offset int
	var base any
	switch {
	case src.Splat != nil:
		f.usesPool = true
		offset, base = f.pool.Splat(src), poolBase
	case src.Memory != nil:
		offset, base = f.base(*src.Memory)
	default:
		for i, from := range f.parts(src) {
			f.emit("VMOV %v.B16, %v.B16", from, to[i])
		}
		return
	}
	if len(to) == 2 {
		f.emit("FLDPQ %d(%v), (%v, %v)", offset, base, to[0].float(), to[1].float())
	} else {
		f.emit("FMOV"+element(src.Bytes())+" %d(%v), %v", offset, base, to[0].float())
	}
}

func (f *file) Store(dst vm.Mem, v vm.Vec) {
	from := f.parts(v)
	offset, base := f.base(dst)
	if len(from) == 2 {
		f.emit("FSTPQ (%v, %v), %d(%v)", from[0].float(), from[1].float(), offset, base)
	} else {
		f.emit("FMOV"+element(v.Bytes())+" %v, %d(%v)", from[0].float(), offset, base)
	}
}

func (f *file) Narrow(v vm.Vec) vm.Vec {
	from := f.parts(v)[0]
	return f.fill(vm.Type{Size: 4, Lanes: 1}, func(_ int, dst use) { f.emit("FCVTDS %v, %v", from.float(), dst.float()) })
}

func (f *file) Widen(v vm.Vec) vm.Vec {
	narrow := f.parts(v)[0]
	return f.fill(vm.Type{Size: 8, Lanes: v.Lanes}, func(i int, dst use) {
		f.encode(0x0e617800|uint32(i)<<30, []string{"FCVTL %v.2D, %v.2S", "FCVTL2 %v.2D, %v.4S"}[i], dst, narrow)
	})
}

// Broadcast and Spread share one register between the halves, so nothing may
// be accumulated into their result.
func (f *file) Broadcast(t vm.Type, src vm.Mem) vm.Vec {
	address := f.exact(src)
	return f.same(t, func(dst use) { f.emit("VLD1R (%v), [%v."+arrangement(t.Size)+"]", address, dst) })
}

// lane returns the register that holds a lane of v, and the lane's name there.
func (f *file) lane(v vm.Vec, lane int) (use, string) {
	each := 16 / v.Size
	return f.parts(v)[lane/each], fmt.Sprintf("%s[%d]", element(v.Size), lane%each)
}

func (f *file) Spread(t vm.Type, v vm.Vec, lane int) vm.Vec {
	from, name := f.lane(v, lane)
	return f.same(t, func(dst use) { f.emit("VDUP %v.%s, %v."+arrangement(t.Size), from, name, dst) })
}

func (f *file) Gather(size int, src [4]vm.Mem) vm.Vec {
	v := f.newVec(vm.Type{Size: size, Lanes: 4})
	for i, m := range src {
		to, name := f.lane(v, i)
		if i*size%16 == 0 { // a scalar load does not wait for the register's old value
			f.emit("FMOV"+element(size)+" (%v), %v", f.exact(m), to.float())
		} else {
			f.emit("VLD1 (%v), %v.%s", f.exact(m), to, name)
		}
	}
	return v
}

func (f *file) Scatter(dst [4]vm.Mem, v vm.Vec) {
	for i, m := range dst {
		from, name := f.lane(v, i)
		f.emit("VST1 %v.%s, (%v)", from, name, f.exact(m))
	}
}

// missing holds the encodings, on four float32, of the instructions that Go's assembler lacks.
var missing = map[string]uint32{
	"FADD": 0x4e20d400, "FSUB": 0x4ea0d400, "FMUL": 0x6e20dc00, "FDIV": 0x6e20fc00,
	"FMAX": 0x4e20f400, "FMIN": 0x4ea0f400, "FADDP": 0x6e20d400,
}

func (f *file) word(name string, size int, dst, x, y use) {
	operands := strings.ReplaceAll(" %v._, %v._, %v._", "_", fmt.Sprint(16/size, element(size)))
	f.encode(missing[name]|uint32(size/8)<<22, name+operands, dst, x, y)
}

func (f *file) binary(name string, x, y vm.Vec) vm.Vec {
	xs, ys := f.parts(x), f.parts(y)
	return f.fill(x.Type, func(i int, dst use) {
		if x.Lanes == 1 {
			f.emit(name+element(x.Size)+" %v, %v, %v", ys[0].float(), xs[0].float(), dst.float())
		} else {
			f.word(name, x.Size, dst, xs[i], ys[i])
		}
	})
}

func (f *file) Add(x, y vm.Vec) vm.Vec { return f.binary("FADD", x, y) }
func (f *file) Sub(x, y vm.Vec) vm.Vec { return f.binary("FSUB", x, y) }
func (f *file) Mul(x, y vm.Vec) vm.Vec { return f.binary("FMUL", x, y) }
func (f *file) Div(x, y vm.Vec) vm.Vec { return f.binary("FDIV", x, y) }

func (f *file) AtLeast(v, low vm.Vec) vm.Vec { return f.binary("FMAX", v, low) }
func (f *file) AtMost(v, high vm.Vec) vm.Vec { return f.binary("FMIN", v, high) }

func (f *file) Bitwise(op vm.BitOp, x, y vm.Vec) vm.Vec {
	name := map[vm.BitOp]string{vm.BitAnd: "VAND", vm.BitOr: "VORR", vm.BitXor: "VEOR"}[op]
	xs, ys := f.parts(x), f.parts(y)
	return f.fill(x.Type, func(i int, dst use) { f.emit(name+" %v.B16, %v.B16, %v.B16", ys[i], xs[i], dst) })
}

func (f *file) fused(name string, sum, x, y vm.Vec) {
	xs, ys := f.parts(x), f.parts(y)
	for i, dst := range f.parts(sum) {
		f.emit(name+strings.ReplaceAll(" %v._, %v._, %v._", "_", arrangement(sum.Size)), ys[i], xs[i], dst)
	}
}

func (f *file) MulAdd(sum, x, y vm.Vec) { f.fused("VFMLA", sum, x, y) }
func (f *file) MulSub(sum, x, y vm.Vec) { f.fused("VFMLS", sum, x, y) }

func (f *file) ShiftBits(v vm.Vec, bits int) vm.Vec {
	from, lanes := f.parts(v), arrangement(v.Size)
	return f.fill(v.Type, func(i int, dst use) { f.emit("VSHL $%d, %v.%s, %v.%s", bits, from[i], lanes, dst, lanes) })
}

// addHalves adds the two registers of v, if it has two.
func (f *file) addHalves(v vm.Vec) vm.Vec {
	parts := f.parts(v)
	if len(parts) == 1 {
		return v
	}
	return f.fill(v.With(v.Lanes/2), func(_ int, dst use) { f.word("FADD", v.Size, dst, parts[0], parts[1]) })
}

// pairs returns the sums of neighbouring lanes of the sources, two of which fill a register.
func (f *file) pairs(t vm.Type, sources ...vm.Vec) vm.Vec {
	return f.fill(t, func(i int, dst use) {
		f.word("FADDP", t.Size, dst, f.parts(sources[2*i])[0], f.parts(sources[2*i+1])[0])
	})
}

// Halve adds neighbouring lanes within a register, and not its halves.
func (f *file) Halve(v vm.Vec, lanes int) vm.Vec {
	if v.Lanes > lanes {
		v = f.addHalves(v)
	}
	for v.Lanes > lanes {
		v = f.pairs(v.With(v.Lanes/2), v, v)
	}
	return v
}

func (f *file) Sums(v [4]vm.Vec) vm.Vec {
	for i := range v {
		v[i] = f.addHalves(v[i])
	}
	quad := v[0].With(4)
	if quad.Size == 8 {
		return f.pairs(quad, v[:]...)
	}
	return f.pairs(quad, f.pairs(quad, v[:2]...), f.pairs(quad, v[2:]...))
}

func (f *file) MaxUints(x, y vm.Vec) vm.Vec {
	xs, ys := f.parts(x), f.parts(y)
	return f.fill(x.Type, func(i int, dst use) { f.emit("VUMAX %v.S4, %v.S4, %v.S4", ys[i], xs[i], dst) })
}

func (f *file) BranchIfAnyAtLeast(v vm.Vec, limit vm.Reg, l vm.Label) {
	parts := f.parts(v)
	across, greatest := f.parts(f.newVec(v.With(4)))[0], f.newInt()
	f.emit("VUMAX %v.S4, %v.S4, %v.S4", parts[0], parts[len(parts)-1], across)
	f.encode(0x6eb0a800, "UMAXV %v, %v.4S", across.float(), across)
	f.emit("VMOV %v.S[0], %v", across, f.integer(greatest))
	f.Branch(greatest, vm.GreaterEqual, limit, l)
}
