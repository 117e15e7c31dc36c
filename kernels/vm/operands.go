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

// maxScale is the most by which an index can be multiplied.
const maxScale = 8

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

// Log2 returns the logarithm of a power of two.
func Log2(n int) int { return bits.TrailingZeros(uint(n)) }
