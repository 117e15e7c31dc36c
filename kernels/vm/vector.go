package vm

// VectorOps is the operations that only the kernels on vectors need.
type VectorOps interface {
	// Fold returns half as many lanes, with the same sum.
	Fold(v Vec) Vec
	// MaxUints returns the greater of each pair of lanes, which hold 32-bit unsigned integers.
	MaxUints(a, b Vec) Vec
	// BranchIfAnyAtLeast jumps if any such lane of v is limit or more. The limit is below 2³².
	BranchIfAnyAtLeast(v Vec, limit Reg, l Label)
}
