package describe

import (
	"github.com/simdsgd/simdsgd/internal/rows/abi"
	"github.com/simdsgd/simdsgd/kernels/vm"
)

// The arguments of dots.
const (
	argOut vm.Arg = iota + 1
	argRows
	argRowsLength
	argVector
	argColumns
	argOutLength
)

// rowsAtOnce is how many rows share the loads of x and one [vm.Machine.Sums].
const rowsAtOnce = 4

func admitDots(c *code, inGo vm.Label) {
	const most = vm.Imm(rowsAtOnce * abi.PieceLength)
	columns, elements := c.Int(argColumns), c.Int(argOutLength)
	c.Branch(columns, vm.Equal, vm.Imm(0), inGo)
	c.Branch(columns, vm.Greater, vm.Imm(abi.PieceLength), inGo)
	c.Branch(elements, vm.Greater, most, inGo) // or the product could overflow
	c.Do(vm.Mul, elements, columns)
	c.Branch(elements, vm.NotEqual, argRowsLength, inGo)
	c.Branch(elements, vm.Greater, most, inGo)
}

// dotsLoop is the rows that are left, and where their results go.
type dotsLoop struct {
	*code
	row, out, count vm.Reg
	x, rowBytes     vm.Reg
}

func dots(c *code) {
	columns := c.Int(argColumns)
	d := dotsLoop{c, c.Int(argRows), c.Int(argOut), c.Int(argOutLength), c.Int(argVector), c.bytesOf(columns)}
	masks, ok := c.Machine.(vm.MaskLoader)
	if !ok {
		d.run(d.unmasked)
		return
	}
	t := c.full()
	c.when(columns, vm.LessEqual, vm.Imm(t.Lanes), func() {
		mask := masks.MaskFirst(t, columns)
		x := masks.Pick(t.At(d.x.At(0)), mask)
		d.run(func(rows []vm.Reg) vm.Vec {
			sums := c.zeros(t, len(rows))
			for i, row := range rows {
				c.MulAdd(sums[i], x, masks.Pick(t.At(row.At(0)), mask))
			}
			return d.results(sums)
		})
	})

	// The last vector has from one lane to all of them.
	whole := c.compute(c.compute(columns, vm.Add, vm.Imm(-1)), vm.And, vm.Imm(-t.Lanes))
	mask := masks.MaskFirst(t, c.compute(columns, vm.Sub, whole))
	whole = c.bytesOf(whole)
	x := masks.Pick(t.At(d.x.Indexed(whole, 1)), mask)
	d.run(func(rows []vm.Reg) vm.Vec {
		sums, at := c.zeros(t, len(rows)), c.Int(vm.Imm(0))
		c.repeat(at, vm.Less, whole, func() { d.step(sums, rows, at) })
		for i, row := range rows {
			c.MulAdd(sums[i], x, masks.Pick(t.At(row.Indexed(whole, 1)), mask))
		}
		return d.results(sums)
	})
}

// bytesOf returns the size of n floats.
func (c *code) bytesOf(n vm.Reg) vm.Reg { return c.compute(n, vm.ShiftLeft, vm.Imm(vm.Log2(c.size))) }

// run stores the products of four rows at a time, then those of each row that is left, and returns.
func (d dotsLoop) run(products func(rows []vm.Reg) vm.Vec) {
	for _, n := range []int{rowsAtOnce, 1} {
		d.hotWhile(d.count, vm.GreaterEqual, vm.Imm(n), func() {
			rows := []vm.Reg{d.row}
			for i := range n - 1 {
				rows = append(rows, d.Address(rows[i].Indexed(d.rowBytes, 1)))
			}
			d.Store(d.out.At(0), products(rows).First(n))
			d.SetInt(d.row, d.Address(d.row.Indexed(d.rowBytes, n)))
			d.advance(n*d.size, d.out)
			d.advance(-n, d.count)
		})
	}
	d.Return()
}

// step adds to each sum the product of one vector of its row and of x, and moves past them.
func (d dotsLoop) step(sums []vm.Vec, rows []vm.Reg, at vm.Reg) {
	t := sums[0].Type
	x := d.Load(t.At(d.x.Indexed(at, 1)))
	for i, row := range rows {
		d.MulAdd(sums[i], x, t.At(row.Indexed(at, 1)))
	}
	d.advance(t.Bytes(), at)
}

// results adds the lanes of each sum. A single one is added as one of four would
// be, so that a row gives the same result in any place.
func (d dotsLoop) results(sums []vm.Vec) vm.Vec { return d.Sums(four(sums)) }

// four returns four elements as they are, or one four times.
func four[E any](s []E) (all [4]E) {
	for i := range all {
		all[i] = s[i%len(s)]
	}
	return all
}

// unmasked takes whole vectors, then half of one, then a column at a time.
func (d dotsLoop) unmasked(rows []vm.Reg) vm.Vec {
	t := d.full()
	sums, at := d.zeros(t, len(rows)), d.Int(vm.Imm(0))
	d.while(at, vm.Less, d.compute(d.rowBytes, vm.And, vm.Imm(-t.Bytes())), func() { d.step(sums, rows, at) })
	for i := range sums {
		sums[i] = d.Fold(sums[i])
	}
	d.when(d.rowBytes, vm.AnyBits, vm.Imm(t.Bytes()/2), func() { d.step(sums, rows, at) })
	results := d.results(sums)
	d.while(at, vm.Less, d.rowBytes, func() {
		var column []vm.Mem
		for _, row := range rows {
			column = append(column, row.Indexed(at, 1))
		}
		d.MulAdd(results, d.Broadcast(results.Type, d.x.Indexed(at, 1)), d.Gather(d.size, four(column)))
		d.advance(d.size, at)
	})
	return results
}
