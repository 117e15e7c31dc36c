package describe

import (
	"math"

	"github.com/simdsgd/simdsgd/internal/rows/abi"
	"github.com/simdsgd/simdsgd/kernels/vm"
)

// example is a kernel on one example in the caller's slices, which have any length and alignment.
type example struct {
	*rows
	values, count, weights vm.Reg
}

// oneExample finds the margin of an example and, if there are lanes to update, takes its step.
func oneExample(r *rows) {
	e := example{r, r.Int(r.field("Values")), r.Int(r.field("Count")), r.Int(r.field("Weights"))}
	dot, axpy := e.denseDot, e.denseAxpy
	if r.format.Sparse() {
		dot, axpy = e.sparseDot, e.sparseAxpy
	}
	z := e.mulAdd(e.input("Scale"), dot(), e.input("Intercept"))
	e.output("Margin", z)
	lanes := e.Int(e.field("Lanes"))
	e.when(lanes, vm.NotEqual, vm.Imm(0), func() {
		gain := e.newDerivative(e.Registers(), false).gainAt(e.input("Label"), z.Constant(1), z.Constant(math.Log2E), e.input("Rate"), margin{dot: z})
		e.output("Gain", gain)
		e.repeat(lanes, vm.Greater, vm.Imm(0), func() {
			axpy(gain)
			e.Set(gain, e.Mul(gain, e.input("SumFactor")))
			e.Do(vm.Add, e.weights, e.field("LaneBytes"))
			e.advance(-1, lanes)
		})
	})
}

// input returns a float64 field in the precision of the weights.
func (e example) input(name string) vm.Vec {
	v := e.Load(vm.Type{Size: 8, Lanes: 1}.At(e.field(name)))
	if e.size == 4 {
		return e.Narrow(v)
	}
	return v
}

// output writes a float64 field, and ends the kernel if that is not finite.
func (e example) output(name string, v vm.Vec) {
	if e.size == 4 {
		v = e.Widen(v)
	}
	e.Store(e.field(name), v)
	const exponent = 0x7ff00000 // in the upper half
	bits := e.Uint(4, e.field(name).Plus(4))
	e.Do(vm.And, bits, vm.Imm(exponent))
	e.when(bits, vm.Equal, vm.Imm(exponent), func() { e.fail(abi.NotFinite) })
}

func (e example) fail(outcome abi.Outcome) {
	e.StoreInt(e.field("Outcome"), e.Int(vm.Imm(outcome)))
	e.Return()
}

// inSteps runs body on the elements from at on, as long as that many are left.
func (e example) inSteps(at vm.Reg, length int, body func()) {
	e.while(at, vm.Less, e.compute(e.count, vm.And, vm.Imm(-length)), func() {
		body()
		e.advance(length, at)
	})
}

// denseParts runs body on all the values, in vectors with the address of their weights. The weights
// are padded, so they are always read and written whole, which lets the next step's loads be
// forwarded from these stores. A machine without masks ends with scalars.
func (e example) denseParts(body func(way int, x vm.Vec, weights vm.Mem)) {
	t, at := e.full(), e.Int(vm.Imm(0))
	x, weights := e.values.Indexed(at, e.floatBytes()), e.weights.Indexed(at, e.size)
	for _, vectors := range []int{exampleWays, 1} {
		e.inSteps(at, vectors*t.Lanes, func() {
			for way := range vectors {
				body(way, e.floats(t.Lanes, x.Plus(way*t.Lanes*e.floatBytes())), weights.Plus(way*t.Bytes()))
			}
		})
	}
	masks, ok := e.Machine.(vm.MaskLoader)
	if !ok {
		e.inSteps(at, 1, func() { body(0, e.floats(1, x), weights) })
		return
	}
	e.when(at, vm.Less, e.count, func() {
		stored := vm.Type{Size: e.floatBytes(), Lanes: t.Lanes}
		rest := masks.Pick(stored.At(x), masks.MaskFirst(stored, e.compute(e.count, vm.Sub, at)))
		if stored.Size < e.size {
			rest = e.Widen(rest)
		}
		body(exampleWays-1, rest, weights)
	})
}

const exampleWays = 4

func (e example) denseDot() vm.Vec {
	sums := e.zeros(e.full(), exampleWays)
	var rest *vm.Vec
	if _, masks := e.Machine.(vm.MaskLoader); !masks {
		rest = new(e.Zero(e.scalar()))
	}
	e.denseParts(func(way int, x vm.Vec, weights vm.Mem) {
		if x.Lanes == 1 {
			e.MulAdd(*rest, x, x.At(weights))
		} else {
			e.MulAdd(sums[way], x, x.At(weights))
		}
	})
	dot := e.Sum(e.total(sums))
	if rest != nil {
		dot = e.Add(dot, *rest)
	}
	return dot
}

func (e example) denseAxpy(gain vm.Vec) {
	gain = e.Spread(e.full(), gain, 0)
	e.denseParts(func(_ int, x vm.Vec, weights vm.Mem) {
		e.Store(weights, e.mulAdd(gain.First(x.Lanes), x, x.At(weights)))
	})
}

// column returns the index of the element so many places after at.
func (e example) column(indices, at vm.Reg, after int) vm.Reg {
	return e.Uint(4, indices.Indexed(at, 4).Plus(4*after))
}

// sparseDot checks each index before it uses it. A negative one counts as too large.
func (e example) sparseDot() vm.Vec {
	indices, columns, at := e.Int(e.field("Indices")), e.Int(e.field("Columns")), e.Int(vm.Imm(0))
	sums, rest := e.zeros(e.scalar().With(groupLength), 2), e.Zero(e.scalar())
	x, bad, done := e.values.Indexed(at, e.floatBytes()), e.newLabel("bad"), e.newLabel("done")
	weight := func(after int) vm.Mem {
		column := e.column(indices, at, after)
		e.Branch(column, vm.GreaterEqual, columns, bad)
		return e.weights.Indexed(column, e.size)
	}
	e.inSteps(at, len(sums)*groupLength, func() {
		for way, sum := range sums {
			first := way * groupLength
			w := e.Gather(e.size, [groupLength]vm.Mem{weight(first), weight(first + 1), weight(first + 2), weight(first + 3)})
			e.MulAdd(sum, w, e.floats(groupLength, x.Plus(first*e.floatBytes())))
		}
	})
	e.inSteps(at, 1, func() { e.MulAdd(rest, e.floats(1, x), e.scalar().At(weight(0))) })
	e.Jump(done)
	e.Mark(bad)
	e.fail(abi.BadIndex)
	e.Mark(done)
	return e.Add(e.Sum(e.total(sums)), rest)
}

// sparseAxpy goes an element at a time, since an index may repeat.
func (e example) sparseAxpy(gain vm.Vec) {
	indices, at := e.Int(e.field("Indices")), e.Int(vm.Imm(0))
	for _, length := range []int{groupLength, 1} {
		e.inSteps(at, length, func() {
			for i := range length {
				weight := e.weights.Indexed(e.column(indices, at, i), e.size)
				e.Store(weight, e.mulAdd(gain, e.floats(1, e.values.Indexed(at, e.floatBytes()).Plus(i*e.floatBytes())), e.scalar().At(weight)))
			}
		})
	}
}
