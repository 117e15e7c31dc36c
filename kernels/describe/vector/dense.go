package vector

import "github.com/simdsgd/simdsgd/kernels/vm"

// Every kernel on vectors begins with these arguments. scalar points at the
// factor a, at room for the result, or at both in turn.
const (
	argKind vm.Arg = iota
	argScalar
	argX
	argXLength
	argY
	argYLength
	argZ
	argZLength
)

func dot(c *vm.Code) {
	x, y := c.Int(argX), c.Int(argY)
	loop{Code: c, slices: []vm.Reg{x, y}, sums: true, body: func(p part) {
		p.addProduct(p.load(x), p.load(y))
	}}.run()
}

func axpy(c *vm.Code) {
	a, x, y := factor(c), c.Int(argX), c.Int(argY)
	loop{Code: c, slices: []vm.Reg{y, x}, stores: true, body: func(p part) {
		p.axpy(a, x, y)
	}}.run()
}

func axpyDot(c *vm.Code) {
	a, x, y, z := factor(c), c.Int(argX), c.Int(argY), c.Int(argZ)
	loop{Code: c, slices: []vm.Reg{y, x, z}, sums: true, stores: true, body: func(p part) {
		// z is read after y is written, in case they are the same. Outside a
		// mask, y is a·0, which is NaN for an infinite a.
		p.addProduct(p.pick(p.axpy(a, x, y)), p.load(z))
	}}.run()
}

func scale(c *vm.Code) {
	a, x := factor(c), c.Int(argX)
	loop{Code: c, slices: []vm.Reg{x}, stores: true, body: func(p part) {
		p.store(x, c.Mul(a.First(p.Lanes), p.load(x)))
	}}.run()
}

// factor returns the argument a in every lane.
func factor(c *vm.Code) vm.Vec { return c.Broadcast(c.Full(), c.Int(argScalar).At(0)) }

// finish returns from the kernel with a result.
func finish(c *vm.Code, result vm.Vec) {
	c.Store(c.Int(argScalar).At(0), result)
	c.Return()
}

// axpy does y += a·x on the part, and returns the new y.
func (p part) axpy(a vm.Vec, x, y vm.Reg) vm.Vec {
	v := p.Held(p.load(y))
	p.MulAdd(v, a.First(p.Lanes), p.load(x))
	p.store(y, v)
	return v
}
