// Package vm is the small machine against which every kernel is described. An
// instruction set is one implementation of [Machine].
package vm

// Label is a place in a function.
type Label string

// Param is an argument of a function: a pointer or an int.
type Param struct {
	Name    string
	Pointer bool
}

// Function is the name and arguments of a function with no result.
type Function struct {
	Name   string
	Params []Param
}

// Integers is the control flow and address arithmetic of a machine.
type Integers interface {
	// Begin starts a function, which ends where the next begins.
	Begin(f Function)
	Return()
	// TailCall continues in another function with the same arguments.
	TailCall(name string)
	Mark(l Label)
	// Align makes the next instruction a good place for a loop to start.
	Align()
	Jump(l Label)
	Branch(a Operand, c Cond, b Operand, l Label)

	Int(src Operand) Reg
	SetInt(dst Reg, src Operand)
	StoreInt(dst Mem, src Reg)
	// Address returns an address as a pointer.
	Address(m Mem) Reg
	// Uint returns the lowest one, two or four bytes of a register, or those at an address.
	Uint(bytes int, src Operand) Reg
	Do(op IntOp, dst Reg, src Operand)
	// Prefetch asks for the cache line at an address, which need not be valid.
	Prefetch(at Mem)
}

// Machine is an instruction set. An operation that returns a vector puts it in a new register.
type Machine interface {
	Integers

	// Widest returns the widest vector of floats of that size.
	Widest(size int) Type

	// Registers returns how many full vectors the registers hold.
	Registers() int

	Zero(t Type) Vec
	Load(v Vec) Vec
	Set(dst, src Vec)
	Store(dst Mem, v Vec)
	// Widen converts float32 to float64.
	Widen(v Vec) Vec
	// Narrow rounds a float64 scalar to float32.
	Narrow(v Vec) Vec
	// Broadcast loads one float into every lane.
	Broadcast(t Type, src Mem) Vec
	// Spread copies one lane of v, which has at most four, into every lane.
	Spread(t Type, v Vec, lane int) Vec
	// Gather loads four floats, and Scatter stores them, in order.
	Gather(size int, src [4]Mem) Vec
	Scatter(dst [4]Mem, v Vec)

	Add(a, b Vec) Vec
	Sub(a, b Vec) Vec
	Mul(a, b Vec) Vec
	Div(a, b Vec) Vec
	// MulAdd does sum += a·b, and MulSub sum −= a·b, with one rounding.
	MulAdd(sum, a, b Vec)
	MulSub(sum, a, b Vec)
	// AtLeast and AtMost limit v, and keep a NaN in it.
	AtLeast(v, low Vec) Vec
	AtMost(v, high Vec) Vec
	// Bitwise combines the bits of two vectors.
	Bitwise(op BitOp, a, b Vec) Vec
	// ShiftBits shifts the bits of each lane to the left.
	ShiftBits(v Vec, bits int) Vec
	// Halve adds the lanes of v in pairs, until that many are left.
	Halve(v Vec, lanes int) Vec
	// Sums returns the sum of the lanes of each of four full vectors.
	Sums(v [4]Vec) Vec

	// MaxUints returns the greater of each pair of lanes, which hold 32-bit unsigned integers.
	MaxUints(a, b Vec) Vec
	// BranchIfAnyAtLeast jumps if any such lane of v is limit or more. The limit is below 2³².
	BranchIfAnyAtLeast(v Vec, limit Reg, l Label)
}

// Mask picks lanes of a full vector.
type Mask int

// MaskLoader is a machine that can load some lanes and leave the memory of the
// others untouched. Its Halve must add the upper half to the lower again and
// again, which gives the same result however the lanes are rotated.
type MaskLoader interface {
	// MaskFirst returns the mask that picks the first n lanes.
	MaskFirst(t Type, n Reg) Mask
	// MaskFrom returns the mask that picks all lanes but the first n.
	MaskFrom(t Type, n Reg) Mask
	// Pick returns the picked lanes of v, and zero in the others.
	Pick(v Vec, m Mask) Vec
	// ShiftLanes moves the lanes of v up by n, and clears the first n. The mask is MaskFrom(n).
	ShiftLanes(v Vec, n Reg, m Mask) Vec
}

// MaskStorer is a machine on which storing some lanes is also quick.
type MaskStorer interface {
	MaskLoader
	StorePicked(dst Mem, v Vec, m Mask)
}

// Joiner is a machine with registers of 32 bytes or more.
type Joiner interface {
	// Join returns the lanes of low and then those of high, each of which has 16 bytes.
	Join(low, high Vec) Vec
	// Upper returns the upper half of the lanes of v.
	Upper(v Vec) Vec
}
