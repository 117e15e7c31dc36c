// Package rows says what each kernel on rows does, once, for every instruction set, row format and precision.
package rows

import (
	"reflect"

	"github.com/simdsgd/simdsgd/internal/rows/abi"
	"github.com/simdsgd/simdsgd/kernels/vm"
)

// groupLength is how many elements of a sparse row are taken at once.
const groupLength = abi.GroupLength

// kernel is one function that walks drawn rows of a matrix. It computes in the precision of the weights.
type kernel struct {
	*vm.Code
	layout
	format   abi.Format
	lanes    abi.Lanes
	perLane  vm.Type // one float for each lane of weights
	call     vm.Reg  // points at the argument
	argument reflect.Type
	draw     vm.Reg // points at the number of the present row
}

// layout is what differs between dense and sparse rows. Each method is about the present row.
type layout interface {
	// batched begins the loops of the Batch kernel, whose phase is in a register.
	batched(phase vm.Reg) batched
	// read loads from each cache line of the row, and prefetches too.
	read()
	label() vm.Mem
}

// batched is the work of the Batch kernel on each row: dot or axpy, and then finish. Between them they prefetch later rows.
type batched interface {
	// dot returns the row's product with each model.
	dot() vm.Vec
	// axpy adds the row times its gain to each lane.
	axpy(gain vm.Vec)
	finish()
}

func newKernel(m vm.Machine, v abi.Variant) *kernel {
	c := &vm.Code{Machine: m, FloatSize: v.Weights.FloatBytes()}
	k := &kernel{Code: c, format: v.Format, lanes: v.Lanes, perLane: c.Scalar().With(v.Lanes.Count()), call: c.Int(vm.Arg(0))}
	if v.Kernel == abi.OneExample {
		k.argument = reflect.TypeFor[abi.Example]()
		return k
	}
	k.argument = reflect.TypeFor[abi.Call]()
	k.draw = c.Int(k.field("First"))
	k.layout = dense{k}
	if v.Format.Sparse() {
		k.layout = sparse{k}
	}
	return k
}

// field returns the address of a field of the argument.
func (k *kernel) field(name string) vm.Mem {
	f, ok := k.argument.FieldByName(name)
	if !ok {
		panic("the argument has no field " + name)
	}
	return k.call.At(8 * f.Index[0])
}

// each runs body on every row of the call.
func (k *kernel) each(body func()) {
	k.Repeat(k.draw, vm.LessEqual, k.field("Last"), func() {
		body()
		k.Advance(abi.DrawBytes, k.draw)
	})
}

// present returns the number of the present row.
func (k *kernel) present() vm.Reg { return k.Uint(abi.DrawBytes, k.draw.At(0)) }

// later returns the number of the row drawn that many bytes of draws later, or
// of the last that is known.
func (k *kernel) later(bytes ...vm.Operand) vm.Reg {
	at := k.Int(k.draw)
	for _, b := range bytes {
		k.Do(vm.Add, at, b)
	}
	k.Do(vm.Min, at, k.field("LastKnown"))
	return k.Uint(abi.DrawBytes, at.At(0))
}

// next returns the number of the row after the present one.
func (k *kernel) next() vm.Reg { return k.later(vm.Imm(abi.DrawBytes)) }

// floatBytes returns the size of a label, and of a value that is stored as a float.
func (k *kernel) floatBytes() int { return k.format.Values.FloatBytes() }

// floats returns that many stored floats, in the precision of the weights.
func (k *kernel) floats(count int, at vm.Mem) vm.Vec {
	v := vm.Type{Size: k.floatBytes(), Lanes: count}.At(at)
	if v.Size < k.FloatSize {
		return k.Widen(v)
	}
	return v
}

// forLanes returns one stored float in every lane.
func (k *kernel) forLanes(at vm.Mem) vm.Vec {
	switch {
	case k.lanes == abi.OneModel:
		return k.Held(k.floats(1, at))
	case k.floatBytes() < k.FloatSize:
		return k.Spread(k.perLane, k.floats(1, at), 0)
	default:
		return k.Broadcast(k.perLane, at)
	}
}

// perModel returns the type of a row's products with the models.
func (k *kernel) perModel() vm.Type { return k.perLane.With(k.lanes.Models()) }

func readRows(k *kernel) { k.each(k.read) }
