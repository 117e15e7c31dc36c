// Package describe says what each kernel does, once, for every instruction set
// and precision.
package describe

import (
	"fmt"

	"github.com/simdsgd/simdsgd/kernels/vm"
)

// code is one function being described, on floats of one size.
type code struct {
	vm.Machine
	size   int
	labels int
}

func (c *code) full() vm.Type   { return c.Full(c.size) }
func (c *code) scalar() vm.Type { return vm.Type{Size: c.size, Lanes: 1} }

func (c *code) newLabel(name string) vm.Label {
	c.labels++
	return vm.Label(fmt.Sprint(name, c.labels))
}

// when runs body if a cond b.
func (c *code) when(a vm.Operand, cond vm.Cond, b vm.Operand, body func()) {
	skip := c.newLabel("skip")
	c.Branch(a, cond.Not(), b, skip)
	body()
	c.Mark(skip)
}

// either runs yes if a cond b, and otherwise no.
func (c *code) either(a vm.Operand, cond vm.Cond, b vm.Operand, yes, no func()) {
	done := c.newLabel("done")
	c.when(a, cond, b, func() {
		yes()
		c.Jump(done)
	})
	no()
	c.Mark(done)
}

// repeat runs body once, and again for as long as a cond b.
func (c *code) repeat(a vm.Reg, cond vm.Cond, b vm.Operand, body func()) {
	loop := c.newLabel("loop")
	c.Mark(loop)
	body()
	c.Branch(a, cond, b, loop)
}

// while runs body for as long as a cond b.
func (c *code) while(a vm.Reg, cond vm.Cond, b vm.Operand, body func()) {
	c.when(a, cond, b, func() { c.repeat(a, cond, b, body) })
}

// hotWhile is [code.while] for a loop in which a kernel spends most of its time.
func (c *code) hotWhile(a vm.Reg, cond vm.Cond, b vm.Operand, body func()) {
	c.when(a, cond, b, func() {
		c.Align()
		c.repeat(a, cond, b, body)
	})
}

// compute returns a op b in a new register.
func (c *code) compute(a vm.Operand, op vm.IntOp, b vm.Operand) vm.Reg {
	base, inRegister := a.(vm.Reg)
	offset, constant := b.(vm.Imm)
	if op == vm.Add && inRegister && constant {
		return c.Address(base.At(int(offset)))
	}
	r := c.Int(a)
	c.Do(op, r, b)
	return r
}

// advance adds bytes to each register.
func (c *code) advance(bytes int, registers ...vm.Reg) {
	for _, r := range registers {
		c.Do(vm.Add, r, vm.Imm(bytes))
	}
}

// held returns v in a register.
func (c *code) held(v vm.Vec) vm.Vec {
	if v.InRegister() {
		return v
	}
	return c.Load(v)
}

// mulAdd returns x·y + z.
func (c *code) mulAdd(x, y, z vm.Vec) vm.Vec {
	sum := c.Load(z)
	c.MulAdd(sum, x, y)
	return sum
}

// clamp limits v to [low, high], and keeps a NaN.
func (c *code) clamp(v, low, high vm.Vec) vm.Vec { return c.AtMost(c.AtLeast(v, low), high) }

func (c *code) zeros(t vm.Type, n int) []vm.Vec {
	v := make([]vm.Vec, n)
	for i := range v {
		v[i] = c.Zero(t)
	}
	return v
}

// total adds a power of two of vectors, the second half to the first, again and again.
func (c *code) total(v []vm.Vec) vm.Vec {
	if len(v) == 1 {
		return v[0]
	}
	half := make([]vm.Vec, len(v)/2)
	for i := range half {
		half[i] = c.Add(v[i], v[i+len(half)])
	}
	return c.total(half)
}
