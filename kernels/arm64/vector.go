package arm64

import "github.com/simdsgd/simdsgd/kernels/vm"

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
