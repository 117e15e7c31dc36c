package describe

import (
	"github.com/simdsgd/simdsgd/internal/rows/abi"
	"github.com/simdsgd/simdsgd/kernels/vm"
)

// groupLength is how many elements of a sparse vector are taken at once.
const groupLength = abi.GroupLength

// A sparse kernel has the values for x. These follow y.
const (
	argIndex = argZ
	argDim   = argZLength
	// An indexed kernel has the number of indices in place of the dimension.
	argIndexLength = argZLength
)

// elements is a sparse vector, and a place in it.
type elements struct {
	index, value, count, at vm.Reg
}

// column returns where a dense vector keeps the column of the element i places on.
func (c *code) column(e elements, i int, dense vm.Reg) vm.Mem {
	return dense.Indexed(c.Uint(4, e.index.Indexed(e.at, 4).Plus(4*i)), c.size)
}

// columns returns the column of each element of the next group.
func (c *code) columns(e elements, dense vm.Reg) (at [groupLength]vm.Mem) {
	for i := range at {
		at[i] = c.column(e, i, dense)
	}
	return at
}

// eachGroup runs body on each group that starts before e.count, giving it each of
// some turns in turn. Sums that take turns do not wait for each other.
func (c *code) eachGroup(e elements, turns int, body func(turn int)) {
	done := c.newLabel("done")
	c.while(e.at, vm.Less, e.count, func() {
		for turn := range turns {
			if turn > 0 {
				c.Branch(e.at, vm.GreaterEqual, e.count, done)
			}
			body(turn)
			c.advance(groupLength, e.at)
		}
	})
	c.Mark(done)
}

// sparseLoop runs grouped on the whole groups of the sparse argument, and then
// single on each element that is left.
func (c *code) sparseLoop(grouped func(turn int, y [groupLength]vm.Mem, x vm.Vec), single func(y vm.Mem, x vm.Vec)) {
	e := elements{c.Int(argIndex), c.Int(argX), c.compute(argXLength, vm.And, vm.Imm(-groupLength)), c.Int(vm.Imm(0))}
	y := c.Int(argY)
	values := e.value.Indexed(e.at, c.size)
	c.eachGroup(e, 2, func(turn int) {
		grouped(turn, c.columns(e, y), c.scalar().With(groupLength).At(values))
	})
	c.while(e.at, vm.Less, argXLength, func() {
		single(c.column(e, 0, y), c.scalar().At(values))
		c.advance(1, e.at)
	})
}

func sparseDot(c *code) {
	sums, rest := c.zeros(c.scalar().With(groupLength), 2), c.Zero(c.scalar())
	c.sparseLoop(
		func(turn int, y [groupLength]vm.Mem, x vm.Vec) { c.MulAdd(sums[turn], c.Gather(c.size, y), x) },
		func(y vm.Mem, x vm.Vec) { c.MulAdd(rest, x, c.scalar().At(y)) },
	)
	c.finish(c.Add(c.Sum(c.total(sums)), rest))
}

// sparseAxpy stores each element before it loads the next, so an index may repeat.
func sparseAxpy(c *code) {
	a := c.Load(c.scalar().At(c.Int(argScalar).At(0)))
	single := func(y vm.Mem, x vm.Vec) { c.Store(y, c.mulAdd(a, x, c.scalar().At(y))) }
	c.sparseLoop(func(_ int, y [groupLength]vm.Mem, x vm.Vec) {
		for i := range y {
			single(y[i], c.scalar().At(x.Memory.Plus(i*c.size)))
		}
	}, single)
	c.Return()
}

// checkIndices goes on only if every index is within y. Read as unsigned, a negative one is 2³¹ or more.
func checkIndices(c *code) {
	index, count := c.Int(argIndex), c.Int(argXLength)
	limit := c.compute(vm.Imm(1), vm.ShiftLeft, vm.Imm(31))
	c.Do(vm.Min, limit, argYLength)
	bad, good := c.newLabel("bad"), c.newLabel("good")
	for _, t := range []vm.Type{c.Full(4), c.Full(4).With(4)} {
		c.when(count, vm.GreaterEqual, vm.Imm(t.Lanes), func() {
			// The last vector may overlap the one before it.
			last := c.Address(index.Indexed(count, 4).Plus(-t.Bytes()))
			greatest := c.Load(t.At(last.At(0)))
			c.repeat(index, vm.Less, last, func() {
				c.Set(greatest, c.MaxUints(greatest, t.At(index.At(0))))
				c.advance(t.Bytes(), index)
			})
			c.BranchIfAnyAtLeast(greatest, limit, bad)
			c.Jump(good)
		})
	}
	c.while(count, vm.Greater, vm.Imm(0), func() {
		c.advance(-1, count)
		c.Branch(c.Uint(4, index.Indexed(count, 4)), vm.GreaterEqual, limit, bad)
	})
	c.Jump(good)
	c.Mark(bad)
	c.TailCall("badIndexInGo")
	c.Mark(good)
}
