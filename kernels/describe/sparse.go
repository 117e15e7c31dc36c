package describe

import "github.com/simdsgd/simdsgd/kernels/vm"

// groupLength is how many elements of a sparse vector are taken at once.
const groupLength = 4

// A sparse kernel has the values for x. These follow y.
const (
	argIndex = argZ
	argDim   = argZLength
)

// elements is a sparse vector, and a place in it.
type elements struct{ index, value, count, at vm.Reg }

// columns returns where a dense vector keeps the columns of the next n elements,
// if it has stride bytes for each.
func (c *code) columns(e elements, n int, dense vm.Reg, stride int) (at [groupLength]vm.Mem) {
	for i := range n {
		at[i] = dense.Indexed(c.Uint32(e.index.Indexed(e.at, 4).Plus(4*i)), stride)
	}
	return at
}

// eachGroup runs body on each group that starts before e.count.
func (c *code) eachGroup(e elements, body func()) {
	c.while(e.at, vm.Less, e.count, func() {
		body()
		c.advance(groupLength, e.at)
	})
}

// alternate returns an accumulator of products that takes turns between two
// sums, so that a loop need not be unrolled to hide their latency, and its total.
func (c *code) alternate(t vm.Type) (add func(x, y vm.Vec), total func() vm.Vec) {
	sums := c.zeros(t, 2)
	add = func(x, y vm.Vec) {
		next := c.mulAdd(x, y, sums[0])
		c.Set(sums[0], sums[1])
		c.Set(sums[1], next)
	}
	return add, func() vm.Vec { return c.total(sums) }
}

// sparseSweep runs grouped on the whole groups of the sparse argument, and then
// single on each element that is left.
func (c *code) sparseSweep(grouped, single func(y [groupLength]vm.Mem, x vm.Vec)) {
	e := elements{c.Int(argIndex), c.Int(argX), c.compute(argXLength, vm.And, vm.Imm(-groupLength)), c.Int(vm.Imm(0))}
	y := c.Int(argY)
	values := e.value.Indexed(e.at, c.size)
	c.eachGroup(e, func() { grouped(c.columns(e, groupLength, y, c.size), c.scalar().With(groupLength).At(values)) })
	c.while(e.at, vm.Less, argXLength, func() {
		single(c.columns(e, 1, y, c.size), c.scalar().At(values))
		c.advance(1, e.at)
	})
}

func sparseDot(c *code) {
	add, total := c.alternate(c.scalar().With(groupLength))
	rest := c.Zero(c.scalar())
	c.sparseSweep(
		func(y [groupLength]vm.Mem, x vm.Vec) { add(c.Gather(c.size, y), x) },
		func(y [groupLength]vm.Mem, x vm.Vec) { c.MulAdd(rest, x, c.scalar().At(y[0])) },
	)
	c.finish(c.Add(c.Sum(total()), rest))
}

func sparseAxpy(c *code) {
	a := c.Broadcast(c.scalar().With(groupLength), c.Int(argScalar).At(0))
	c.sparseSweep(
		func(y [groupLength]vm.Mem, x vm.Vec) {
			v := c.Gather(c.size, y)
			c.MulAdd(v, a, x)
			c.Scatter(y, v)
		},
		func(y [groupLength]vm.Mem, x vm.Vec) { c.Store(y[0], c.mulAdd(a.First(1), x, c.scalar().At(y[0]))) },
	)
	c.Return()
}
