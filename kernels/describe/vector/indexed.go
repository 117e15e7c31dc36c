package vector

import (
	"github.com/simdsgd/simdsgd/internal/rows/abi"
	"github.com/simdsgd/simdsgd/kernels/vm"
)

// groupLength is how many elements of a sparse vector are taken at once.
const groupLength = abi.GroupLength

// An indexed kernel has the values for x. These follow y.
const (
	argIndex       = argZ
	argIndexLength = argZLength
	// A Sparse, whose indices need no check, passes its dimension in place of their number.
	argDim = argZLength
)

// elements is a place in the indices and the values, and the vector y that they refer to.
type elements struct {
	*vm.Code
	index, value, y vm.Reg
}

// values returns that many values, from the element first on.
func (e elements) values(first, lanes int) vm.Vec {
	return e.Scalar().With(lanes).At(e.value.At(e.FloatSize * first))
}

// column returns where y keeps the column of element i.
func (e elements) column(i int) vm.Mem { return e.y.Indexed(e.Uint(4, e.index.At(4*i)), e.FloatSize) }

// columns is column for a group.
func (e elements) columns(first int) [groupLength]vm.Mem {
	return e.Places(e.y, e.FloatSize, e.index.At(4*first), 4)
}

// indexedLoop is a kernel on indices and values: what it does with the next two groups,
// with the next group, with the element i places on, and at the end.
type indexedLoop struct {
	pair, group func(e elements)
	single      func(e elements, i int)
	exit        func()
}

func (l indexedLoop) run(c *vm.Code) {
	e, count := elements{c, c.Int(argIndex), c.Int(argX), c.Int(argY)}, c.Int(argXLength)
	checked, done := c.NewLabel("checked"), c.NewLabel("done")
	c.Branch(count, vm.NotEqual, argIndexLength, checked)
	outOfLine := checkIndices(c, e.index, count, checked)
	c.Mark(checked)

	take := func(n int, body func(elements)) {
		body(e)
		c.Advance(4*n, e.index)
		c.Advance(c.FloatSize*n, e.value)
		c.Advance(-n, count)
	}
	c.While(count, vm.GreaterEqual, vm.Imm(2*groupLength), func() { take(2*groupLength, l.pair) })
	c.Branch(count, vm.Equal, vm.Imm(0), done)
	c.When(count, vm.GreaterEqual, vm.Imm(groupLength), func() { take(groupLength, l.group) })
	for i := range groupLength - 1 {
		c.Branch(count, vm.Equal, vm.Imm(i), done)
		l.single(e, i)
	}
	c.Mark(done)
	l.exit()
	outOfLine()
}

// checkIndices goes on, or jumps to checked, only if every index is within y. The function that it
// returns describes the cases of few indices and of a bad one, which then cost the others no jump.
func checkIndices(c *vm.Code, index, count vm.Reg, checked vm.Label) (outOfLine func()) {
	// Read as unsigned, a negative index is 2³¹ or more.
	limit := c.Compute(vm.Imm(1), vm.ShiftLeft, vm.Imm(31))
	c.Do(vm.Min, limit, argYLength)
	few, bad := c.NewLabel("few"), c.NewLabel("bad")
	// The last vector may overlap the one before it.
	last := func(t vm.Type) vm.Mem { return index.Indexed(count, 4).Plus(-t.Bytes()) }

	t := c.Widest(4)
	c.Branch(count, vm.Less, vm.Imm(t.Lanes), few)
	at, end := c.Int(index), c.Address(last(t))
	greatest := c.Load(t.At(end.At(0)))
	c.Repeat(at, vm.Less, end, func() {
		c.Set(greatest, c.MaxUints(greatest, t.At(at.At(0))))
		c.Advance(t.Bytes(), at)
	})
	c.BranchIfAnyAtLeast(greatest, limit, bad)

	return func() {
		c.Mark(few)
		for t := t.With(t.Lanes / 2); t.Lanes >= 4; t.Lanes /= 2 {
			c.When(count, vm.GreaterEqual, vm.Imm(t.Lanes), func() {
				c.BranchIfAnyAtLeast(c.MaxUints(t.At(index.At(0)), t.At(last(t))), limit, bad)
				c.Jump(checked)
			})
		}
		for i := range 3 {
			c.Branch(count, vm.Equal, vm.Imm(i), checked)
			c.Branch(c.Uint(4, index.At(4*i)), vm.GreaterEqual, limit, bad)
		}
		c.Jump(checked)
		c.Mark(bad)
		c.TailCall("badIndexInGo")
	}
}

func indexedDot(c *vm.Code) {
	four := c.Scalar().With(groupLength)
	gather := func(e elements, first int) vm.Vec { return c.Gather(c.FloatSize, e.columns(first)) }
	sum, rest := c.Zero(four), c.Zero(c.Scalar())
	loop := indexedLoop{
		group:  func(e elements) { c.MulAdd(sum, gather(e, 0), e.values(0, groupLength)) },
		single: func(e elements, i int) { c.MulAdd(rest, e.values(i, 1), c.Scalar().At(e.column(i))) },
	}
	var pairs vm.Vec
	if joiner, ok := c.Machine.(vm.Joiner); ok && c.FloatSize == 4 { // saves a load of values
		pairs = c.Zero(four.With(2 * groupLength))
		loop.pair = func(e elements) {
			c.MulAdd(pairs, joiner.Join(gather(e, 0), gather(e, groupLength)), e.values(0, 2*groupLength))
		}
	} else {
		pairs = c.Zero(four)
		loop.pair = func(e elements) {
			loop.group(e)
			c.MulAdd(pairs, gather(e, groupLength), e.values(groupLength, groupLength))
		}
	}
	loop.exit = func() { finish(c, c.Add(c.Sum(c.Add(sum, c.Halve(pairs, groupLength))), rest)) }
	loop.run(c)
}

// indexedAxpy stores each element before it loads the next, so an index may repeat.
func indexedAxpy(c *vm.Code) {
	a := c.Broadcast(c.Scalar().With(groupLength), c.Int(argScalar).At(0))
	add := func(y vm.Mem, product vm.Vec) { c.Store(y, c.Add(product, c.Scalar().At(y))) }
	group := func(e elements, first int) {
		products := c.Mul(a, e.values(first, groupLength))
		for lane, y := range e.columns(first) {
			add(y, c.Spread(c.Scalar(), products, lane))
		}
	}
	indexedLoop{
		pair: func(e elements) {
			group(e, 0)
			group(e, groupLength)
		},
		group:  func(e elements) { group(e, 0) },
		single: func(e elements, i int) { add(e.column(i), c.Mul(a.First(1), e.values(i, 1))) },
		exit:   c.Return,
	}.run(c)
}

// indexRange is the check alone, for an axpy so long that it is cut into pieces.
func indexRange(c *vm.Code) {
	checked := c.NewLabel("checked")
	outOfLine := checkIndices(c, c.Int(argIndex), c.Int(argXLength), checked)
	c.Mark(checked)
	c.Return()
	outOfLine()
}
