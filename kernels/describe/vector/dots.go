package vector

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

func admitDots(c *vm.Code, inGo vm.Label) {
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
	*vm.Code
	row, out, count vm.Reg
	x, rowBytes     vm.Reg
}

// products returns the dot products of x with four rows, or with one, as the first lanes of a vector.
// A row is summed in the same order either way, so it gives the same result in any place.
type products func(rows []vm.Reg) vm.Vec

// oneSumVectors is the longest row that has a single sum. Up to there, the next rows hide its latency.
const oneSumVectors = 12

func dots(c *vm.Code) {
	t, columns := c.Full(), c.Int(argColumns)
	d := dotsLoop{c, c.Int(argRows), c.Int(argOut), c.Int(argOutLength), c.Int(argVector), bytesOf(c, columns)}
	masks, ok := c.Machine.(vm.MaskLoader)
	if !ok {
		d.byQuarters(d.unmasked)
		return
	}
	for lanes := 32 / c.FloatSize; lanes <= t.Lanes; lanes *= 2 {
		c.When(columns, vm.LessEqual, vm.Imm(lanes), func() { d.inOrder(d.oneVector(masks, t.With(lanes), columns)) })
	}
	c.When(columns, vm.LessEqual, vm.Imm(oneSumVectors*t.Lanes), func() { d.byQuarters(d.manyVectors(masks, columns, 1)) })
	d.byQuarters(d.manyVectors(masks, columns, 2))
}

// bytesOf returns the size of n floats.
func bytesOf(c *vm.Code, n vm.Reg) vm.Reg {
	return c.Compute(n, vm.ShiftLeft, vm.Imm(vm.Log2(c.FloatSize)))
}

// fourRows returns the next row and three more, each that many bytes after the last.
func (d dotsLoop) fourRows(apart vm.Reg) []vm.Reg {
	rows := []vm.Reg{d.row}
	for i := range rowsAtOnce - 1 {
		rows = append(rows, d.Address(rows[i].Indexed(apart, 1)))
	}
	return rows
}

// inOrder takes four neighbouring rows at a time, and returns. It is for rows that are
// read under masks, which come from memory at half the speed unless they are prefetched.
func (d dotsLoop) inOrder(of products) {
	const prefetchDistance = 1536
	d.HotWhile(d.count, vm.GreaterEqual, vm.Imm(rowsAtOnce), func() {
		rows := d.fourRows(d.rowBytes)
		for _, row := range rows {
			d.Prefetch(row.At(prefetchDistance))
		}
		d.Store(d.out.At(0), of(rows))
		d.SetInt(d.row, d.Address(d.row.Indexed(d.rowBytes, rowsAtOnce)))
		d.Advance(rowsAtOnce*d.FloatSize, d.out)
		d.Advance(-rowsAtOnce, d.count)
	})
	d.singly(of)
}

// byQuarters takes a row from each quarter of the rows at a time, and returns. The processor
// then sees four plain streams, which it fetches from the L2 cache up to 1.5 times as fast as neighbouring rows.
func (d dotsLoop) byQuarters(of products) {
	quarter := d.Compute(d.count, vm.ShiftRight, vm.Imm(vm.Log2(rowsAtOnce)))
	rows := d.fourRows(d.Compute(quarter, vm.Mul, d.rowBytes))
	lastOut := d.Address(d.out.Indexed(d.Compute(quarter, vm.Mul, vm.Imm(rowsAtOnce-1)), d.FloatSize))
	d.HotWhile(d.count, vm.GreaterEqual, vm.Imm(rowsAtOnce), func() {
		results := of(rows)
		second := d.Address(d.out.Indexed(quarter, d.FloatSize))
		d.Scatter([4]vm.Mem{d.out.At(0), second.At(0), second.Indexed(quarter, d.FloatSize), lastOut.At(0)}, results)
		for _, row := range rows {
			d.Do(vm.Add, row, d.rowBytes)
		}
		d.Advance(d.FloatSize, d.out, lastOut)
		d.Advance(-rowsAtOnce, d.count)
	})
	d.row, d.out = rows[rowsAtOnce-1], lastOut
	d.singly(of)
}

// singly takes the rows that are left one at a time, and returns.
func (d dotsLoop) singly(of products) {
	d.While(d.count, vm.Greater, vm.Imm(0), func() {
		d.Store(d.out.At(0), of([]vm.Reg{d.row}).First(1))
		d.Do(vm.Add, d.row, d.rowBytes)
		d.Advance(d.FloatSize, d.out)
		d.Advance(-1, d.count)
	})
	d.Return()
}

// oneVector is for rows that fit in a t.
func (d dotsLoop) oneVector(m vm.MaskLoader, t vm.Type, columns vm.Reg) products {
	mask := m.MaskFirst(t, columns)
	x := m.Pick(t.At(d.x.At(0)), mask)
	return func(rows []vm.Reg) vm.Vec {
		sums := d.Zeros(t, len(rows)) // the plain loop also starts at +0
		for i, row := range rows {
			d.MulAdd(sums[i], x, m.Pick(t.At(row.At(0)), mask))
		}
		return d.Sums(four(sums))
	}
}

// manyVectors is for longer rows, whose vectors are dealt among that many sums.
// The last vector ends where the row does, less the lanes that the one before it has had.
func (d dotsLoop) manyVectors(m vm.MaskLoader, columns vm.Reg, ways int) products {
	t := d.Full()
	mask := m.MaskFrom(t, d.Compute(d.Compute(vm.Imm(0), vm.Sub, columns), vm.And, vm.Imm(t.Lanes-1)))
	lastAt := d.Compute(d.rowBytes, vm.Add, vm.Imm(-t.Bytes()))
	last := func(row vm.Reg) vm.Vec { return m.Pick(d.Load(t.At(row.Indexed(lastAt, 1))), mask) }
	x := last(d.x)
	return func(rows []vm.Reg) vm.Vec {
		sums, at, done := d.Zeros(t, ways*len(rows)), d.Int(vm.Imm(0)), d.NewLabel("done")
		d.Repeat(at, vm.Less, lastAt, func() {
			for way := range ways {
				if way > 0 {
					d.Branch(at, vm.GreaterEqual, lastAt, done)
				}
				d.step(sums[way*len(rows):], rows, at)
			}
		})
		d.Mark(done)
		for i, row := range rows {
			for way := 1; way < ways; way++ {
				sums[i] = d.Add(sums[i], sums[way*len(rows)+i])
			}
			d.MulAdd(sums[i], x, last(row))
		}
		return d.Sums(four(sums[:len(rows)]))
	}
}

// step adds to each sum the product of one vector of its row and of x, and moves past them.
func (d dotsLoop) step(sums []vm.Vec, rows []vm.Reg, at vm.Reg) {
	t := sums[0].Type
	x := d.Load(t.At(d.x.Indexed(at, 1)))
	for i, row := range rows {
		d.MulAdd(sums[i], x, t.At(row.Indexed(at, 1)))
	}
	d.Advance(t.Bytes(), at)
}

// four returns four elements as they are, or one four times.
func four[E any](s []E) (all [4]E) {
	for i := range all {
		all[i] = s[i%len(s)]
	}
	return all
}

// unmasked takes whole vectors, then half of one, then a column at a time.
func (d dotsLoop) unmasked(rows []vm.Reg) vm.Vec {
	t := d.Full()
	sums, at := d.Zeros(t, len(rows)), d.Int(vm.Imm(0))
	d.While(at, vm.Less, d.Compute(d.rowBytes, vm.And, vm.Imm(-t.Bytes())), func() { d.step(sums, rows, at) })
	for i := range sums {
		sums[i] = d.Halve(sums[i], t.Lanes/2)
	}
	d.When(d.rowBytes, vm.AnyBits, vm.Imm(t.Bytes()/2), func() { d.step(sums, rows, at) })
	results := d.Sums(four(sums))
	d.While(at, vm.Less, d.rowBytes, func() {
		var column []vm.Mem
		for _, row := range rows {
			column = append(column, row.Indexed(at, 1))
		}
		d.MulAdd(results, d.Broadcast(results.Type, d.x.Indexed(at, 1)), d.Gather(d.FloatSize, four(column)))
		d.Advance(d.FloatSize, at)
	})
	return results
}
