package vm

import "fmt"

// Code is one function being described, on floats of one size. It adds
// structured control flow and a few compound operations to its machine.
type Code struct {
	Machine
	FloatSize int
	labels    int
}

// Full returns the widest vector of its floats.
func (c *Code) Full() Type { return c.Widest(c.FloatSize) }

// Scalar returns the type of one of them.
func (c *Code) Scalar() Type { return Type{Size: c.FloatSize, Lanes: 1} }

// NewLabel returns a label that the function does not have yet.
func (c *Code) NewLabel(name string) Label {
	c.labels++
	return Label(fmt.Sprint(name, c.labels))
}

// When runs body if a cond b.
func (c *Code) When(a Operand, cond Cond, b Operand, body func()) {
	skip := c.NewLabel("skip")
	c.Branch(a, cond.Not(), b, skip)
	body()
	c.Mark(skip)
}

// Either runs yes if a cond b, and otherwise no.
func (c *Code) Either(a Operand, cond Cond, b Operand, yes, no func()) {
	done := c.NewLabel("done")
	c.When(a, cond, b, func() {
		yes()
		c.Jump(done)
	})
	no()
	c.Mark(done)
}

// Repeat runs body once, and again for as long as a cond b.
func (c *Code) Repeat(a Reg, cond Cond, b Operand, body func()) {
	loop := c.NewLabel("loop")
	c.Mark(loop)
	body()
	c.Branch(a, cond, b, loop)
}

// While runs body for as long as a cond b.
func (c *Code) While(a Reg, cond Cond, b Operand, body func()) {
	c.When(a, cond, b, func() { c.Repeat(a, cond, b, body) })
}

// HotWhile is [Code.While] for a loop in which a kernel spends most of its time.
func (c *Code) HotWhile(a Reg, cond Cond, b Operand, body func()) {
	c.When(a, cond, b, func() {
		c.Align()
		c.Repeat(a, cond, b, body)
	})
}

// Compute returns a op b in a new register.
func (c *Code) Compute(a Operand, op IntOp, b Operand) Reg {
	base, inRegister := a.(Reg)
	offset, constant := b.(Imm)
	if op == Add && inRegister && constant {
		return c.Address(base.At(int(offset)))
	}
	r := c.Int(a)
	c.Do(op, r, b)
	return r
}

// Advance adds bytes to each register.
func (c *Code) Advance(bytes int, registers ...Reg) {
	for _, r := range registers {
		c.Do(Add, r, Imm(bytes))
	}
}

// Held returns v in a register.
func (c *Code) Held(v Vec) Vec {
	if v.InRegister() {
		return v
	}
	return c.Load(v)
}

// FMA returns x·y + z.
func (c *Code) FMA(x, y, z Vec) Vec {
	sum := c.Load(z)
	c.MulAdd(sum, x, y)
	return sum
}

// Zeros returns n vectors of zeros, each in a register of its own.
func (c *Code) Zeros(t Type, n int) []Vec {
	v := make([]Vec, n)
	for i := range v {
		v[i] = c.Zero(t)
	}
	return v
}

// Sum adds the lanes of v into a scalar.
func (c *Code) Sum(v Vec) Vec { return c.Halve(v, 1) }

// Total adds a power of two of vectors, the second half to the first, again and again.
func (c *Code) Total(v []Vec) Vec {
	if len(v) == 1 {
		return v[0]
	}
	half := make([]Vec, len(v)/2)
	for i := range half {
		half[i] = c.Add(v[i], v[i+len(half)])
	}
	return c.Total(half)
}

// Places returns the addresses base + index·stride for four indices of that many bytes each.
// It takes them from whole words, since a core has more units to shift than to load.
func (c *Code) Places(base Reg, stride int, indices Mem, bytes int) (at [4]Mem) {
	var numbers []Reg
	for offset := 0; offset < len(at)*bytes; offset += 8 {
		numbers = append(numbers, c.Int(indices.Plus(offset)))
	}
	for half := 4; half >= bytes; half /= 2 {
		var halves []Reg
		for _, word := range numbers {
			halves = append(halves, c.Uint(half, word), word)
			c.Do(ShiftRight, word, Imm(8*half))
		}
		numbers = halves
	}
	for i, index := range numbers {
		at[i] = base.Indexed(index, stride)
		if stride > maxScale {
			c.Do(ShiftLeft, index, Imm(Log2(stride)))
			at[i].Scale = 1
		}
	}
	return at
}
