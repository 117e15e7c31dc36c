// Package vm is the small machine against which every kernel is described. An
// instruction set is one implementation of [Machine].
package vm

import (
	"math"
	"math/bits"
)

// Reg is a 64-bit integer or pointer. There are as many as a kernel asks for;
// the machine finds them registers.
type Reg int

// Imm is an integer constant.
type Imm int

// Arg is the function's argument at that position. Each is one word.
type Arg int

// Mem is the address Base + Index·Scale + Offset. A Scale of 0 means no index.
// As an [Operand] it is the word at that address.
type Mem struct {
	Base, Index   Reg
	Scale, Offset int
}

// Operand is a [Reg], [Imm], [Arg] or [Mem].
type Operand interface{ operand() }

func (Reg) operand() {}
func (Imm) operand() {}
func (Arg) operand() {}
func (Mem) operand() {}

// At returns the address r + offset.
func (r Reg) At(offset int) Mem { return Mem{Base: r, Offset: offset} }

// MaxScale is the most by which an index can be multiplied.
const MaxScale = 8

// Indexed returns the address r + index·scale, where scale is a power of two.
func (r Reg) Indexed(index Reg, scale int) Mem { return Mem{Base: r, Index: index, Scale: scale} }

// Plus returns the address offset bytes further on.
func (m Mem) Plus(offset int) Mem {
	m.Offset += offset
	return m
}

// Type is a vector of Lanes floats of Size bytes each. One lane makes a scalar.
type Type struct{ Size, Lanes int }

// Bytes returns the size of the whole vector.
func (t Type) Bytes() int { return t.Size * t.Lanes }

// With returns a type of the same floats with that many lanes.
func (t Type) With(lanes int) Type { return Type{t.Size, lanes} }

// Vec is a vector in a register, or one in memory that is read where it is used.
type Vec struct {
	Type
	ID     int     // the register, if neither of the others is set
	Memory *Mem    // see [Type.At]
	Splat  *uint64 // the eight bytes that it repeats
}

// At returns the vector at an address.
func (t Type) At(m Mem) Vec { return Vec{Type: t, Memory: &m} }

// Constant returns the vector that has x in every lane.
func (t Type) Constant(x float64) Vec {
	if t.Size == 4 {
		return t.Pattern(math.Float32bits(float32(x)))
	}
	return Vec{Type: t, Splat: new(math.Float64bits(x))}
}

// Pattern returns the vector that repeats those 32 bits.
func (t Type) Pattern(bits uint32) Vec {
	return Vec{Type: t, Splat: new(uint64(bits)<<32 | uint64(bits))}
}

// InRegister reports whether v is in a register.
func (v Vec) InRegister() bool { return v.Memory == nil && v.Splat == nil }

// First returns the first lanes of v, in place.
func (v Vec) First(lanes int) Vec {
	v.Lanes = lanes
	return v
}

// IntOp is an operation dst = dst op src on integers.
type IntOp int

// The operations on integers.
const (
	Add IntOp = iota
	Sub
	Mul
	And
	ShiftLeft
	ShiftRight
	Min
)

// BitOp is an operation on the bits of vectors.
type BitOp string

// The operations on bits.
const (
	BitAnd BitOp = "AND"
	BitOr  BitOp = "OR"
	BitXor BitOp = "XOR"
)

// Cond compares two signed integers, or tests their bits.
type Cond int

// The conditions.
const (
	Equal Cond = iota
	NotEqual
	Less
	GreaterEqual
	Greater
	LessEqual
	NoBits  // a & b == 0
	AnyBits // a & b != 0
)

// Not returns the opposite condition.
func (c Cond) Not() Cond { return c ^ 1 }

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
	IndexChecker

	// Full returns the widest vector of floats of that size.
	Full(size int) Type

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
	// Sum adds the lanes of v into a scalar.
	Sum(v Vec) Vec
	// Sums returns the four lanes Sum(v[0]) … Sum(v[3]) of full vectors.
	Sums(v [4]Vec) Vec
}

// Mask picks lanes of a full vector.
type Mask int

// MaskLoader is a machine that can load some lanes and leave the memory of the
// others untouched. Its Sum must add the upper half to the lower again and
// again, which gives the same result however the lanes are rotated.
type MaskLoader interface {
	// MaskFirst returns the mask that picks the first n lanes.
	MaskFirst(t Type, n Reg) Mask
	// MaskFrom returns the mask that picks all lanes but the first n.
	MaskFrom(t Type, n Reg) Mask
	// Pick returns the picked lanes of v, and zero in the others.
	Pick(v Vec, m Mask) Vec
}

// MaskStorer is a machine on which storing some lanes is also quick.
type MaskStorer interface {
	MaskLoader
	StorePicked(dst Mem, v Vec, m Mask)
}

// Log2 returns the logarithm of a power of two.
func Log2(n int) int { return bits.TrailingZeros(uint(n)) }
