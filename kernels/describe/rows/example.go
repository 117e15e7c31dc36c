package rows

import (
	"math"

	"github.com/simdsgd/simdsgd/internal/rows/abi"
	"github.com/simdsgd/simdsgd/kernels/vm"
)

// example is a kernel on one example in the caller's slices, which have any length and alignment.
type example struct {
	*kernel
	values, count, weights vm.Reg
}

// oneExample finds the margin of an example and, if there are lanes to update, takes its step.
func oneExample(k *kernel) {
	e := example{k, k.Int(k.field("Values")), k.Int(k.field("Count")), k.Int(k.field("Weights"))}
	dot, axpy := e.denseDot, e.denseAxpy
	if k.format.Sparse() {
		dot, axpy = e.sparseDot, e.sparseAxpy
	}
	z := e.FMA(e.input("Scale"), dot(), e.input("Intercept"))
	e.output("Margin", z)
	lanes := e.Int(e.field("Lanes"))
	e.When(lanes, vm.NotEqual, vm.Imm(0), func() {
		gain := e.newDerivative(e.Registers(), false).gainAt(e.input("Label"), z.Constant(1), z.Constant(math.Log2E), e.input("Rate"), margin{dot: z})
		e.output("Gain", gain)
		e.Repeat(lanes, vm.Greater, vm.Imm(0), func() {
			axpy(gain)
			e.Set(gain, e.Mul(gain, e.input("SumFactor")))
			e.Do(vm.Add, e.weights, e.field("LaneBytes"))
			e.Advance(-1, lanes)
		})
	})
}

// input returns a float64 field in the precision of the weights.
func (e example) input(name string) vm.Vec {
	v := e.Load(vm.Type{Size: 8, Lanes: 1}.At(e.field(name)))
	if e.FloatSize == 4 {
		return e.Narrow(v)
	}
	return v
}

// output writes a float64 field, and ends the kernel if that is not finite.
func (e example) output(name string, v vm.Vec) {
	if e.FloatSize == 4 {
		v = e.Widen(v)
	}
	e.Store(e.field(name), v)
	const exponent = 0x7ff00000 // in the upper half
	bits := e.Uint(4, e.field(name).Plus(4))
	e.Do(vm.And, bits, vm.Imm(exponent))
	e.When(bits, vm.Equal, vm.Imm(exponent), func() { e.fail(abi.NotFinite) })
}

func (e example) fail(outcome abi.Outcome) {
	e.StoreInt(e.field("Outcome"), e.Int(vm.Imm(outcome)))
	e.Return()
}

// inSteps runs body on the elements from at on, as long as that many are left.
func (e example) inSteps(at vm.Reg, length int, body func()) {
	e.While(at, vm.Less, e.Compute(e.count, vm.And, vm.Imm(-length)), func() {
		body()
		e.Advance(length, at)
	})
}

// denseParts runs body on all the values, in vectors with the address of their weights. The weights
// are padded, so they are always read and written whole, which lets the next step's loads be
// forwarded from these stores. A machine without masks ends with scalars.
func (e example) denseParts(body func(way int, x vm.Vec, weights vm.Mem)) {
	t, at := e.Full(), e.Int(vm.Imm(0))
	x, weights := e.values.Indexed(at, e.floatBytes()), e.weights.Indexed(at, e.FloatSize)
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
	e.When(at, vm.Less, e.count, func() {
		stored := vm.Type{Size: e.floatBytes(), Lanes: t.Lanes}
		rest := masks.Pick(stored.At(x), masks.MaskFirst(stored, e.Compute(e.count, vm.Sub, at)))
		if stored.Size < e.FloatSize {
			rest = e.Widen(rest)
		}
		body(exampleWays-1, rest, weights)
	})
}

const exampleWays = 4

func (e example) denseDot() vm.Vec {
	sums := e.Zeros(e.Full(), exampleWays)
	var rest *vm.Vec
	if _, masks := e.Machine.(vm.MaskLoader); !masks {
		rest = new(e.Zero(e.Scalar()))
	}
	e.denseParts(func(way int, x vm.Vec, weights vm.Mem) {
		if x.Lanes == 1 {
			e.MulAdd(*rest, x, x.At(weights))
		} else {
			e.MulAdd(sums[way], x, x.At(weights))
		}
	})
	dot := e.Sum(e.Total(sums))
	if rest != nil {
		dot = e.Add(dot, *rest)
	}
	return dot
}

func (e example) denseAxpy(gain vm.Vec) {
	gain = e.Spread(e.Full(), gain, 0)
	e.denseParts(func(_ int, x vm.Vec, weights vm.Mem) {
		e.Store(weights, e.FMA(gain.First(x.Lanes), x, x.At(weights)))
	})
}

// column returns the index of the element so many places after at.
func (e example) column(indices, at vm.Reg, after int) vm.Reg {
	return e.Uint(4, indices.Indexed(at, 4).Plus(4*after))
}

// sparseDot checks each index before it uses it. A negative one counts as too large.
func (e example) sparseDot() vm.Vec {
	indices, columns, at := e.Int(e.field("Indices")), e.Int(e.field("Columns")), e.Int(vm.Imm(0))
	sums, rest := e.Zeros(e.Scalar().With(groupLength), 2), e.Zero(e.Scalar())
	x, bad, done := e.values.Indexed(at, e.floatBytes()), e.NewLabel("bad"), e.NewLabel("done")
	weight := func(after int) vm.Mem {
		column := e.column(indices, at, after)
		e.Branch(column, vm.GreaterEqual, columns, bad)
		return e.weights.Indexed(column, e.FloatSize)
	}
	e.inSteps(at, len(sums)*groupLength, func() {
		for way, sum := range sums {
			first := way * groupLength
			w := e.Gather(e.FloatSize, [groupLength]vm.Mem{weight(first), weight(first + 1), weight(first + 2), weight(first + 3)})
			e.MulAdd(sum, w, e.floats(groupLength, x.Plus(first*e.floatBytes())))
		}
	})
	e.inSteps(at, 1, func() { e.MulAdd(rest, e.floats(1, x), e.Scalar().At(weight(0))) })
	e.Jump(done)
	e.Mark(bad)
	e.fail(abi.BadIndex)
	e.Mark(done)
	return e.Add(e.Sum(e.Total(sums)), rest)
}

// sparseAxpy goes an element at a time, since an index may repeat.
func (e example) sparseAxpy(gain vm.Vec) {
	indices, at := e.Int(e.field("Indices")), e.Int(vm.Imm(0))
	for _, length := range []int{groupLength, 1} {
		e.inSteps(at, length, func() {
			for i := range length {
				weight := e.weights.Indexed(e.column(indices, at, i), e.FloatSize)
				e.Store(weight, e.FMA(gain, e.floats(1, e.values.Indexed(at, e.floatBytes()).Plus(i*e.floatBytes())), e.Scalar().At(weight)))
			}
		})
	}
}
