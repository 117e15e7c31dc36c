package describe

import (
	"reflect"

	"github.com/simdsgd/simdsgd/internal/rows/abi"
	"github.com/simdsgd/simdsgd/kernels/vm"
)

// rows is a kernel that walks drawn rows of a matrix. It computes in the precision of the weights.
type rows struct {
	*code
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

func newRows(m vm.Machine, v abi.Variant) *rows {
	c := &code{Machine: m, size: v.Weights.FloatBytes()}
	r := &rows{code: c, format: v.Format, lanes: v.Lanes, perLane: c.scalar().With(v.Lanes.Count()), call: c.Int(vm.Arg(0))}
	if v.Kernel == abi.OneExample {
		r.argument = reflect.TypeFor[abi.Example]()
		return r
	}
	r.argument = reflect.TypeFor[abi.Call]()
	r.draw = c.Int(r.field("First"))
	r.layout = dense{r}
	if v.Format.Sparse() {
		r.layout = sparse{r}
	}
	return r
}

// field returns the address of a field of the argument.
func (r *rows) field(name string) vm.Mem {
	f, ok := r.argument.FieldByName(name)
	if !ok {
		panic("the argument has no field " + name)
	}
	return r.call.At(8 * f.Index[0])
}

// each runs body on every row of the call.
func (r *rows) each(body func()) {
	r.repeat(r.draw, vm.LessEqual, r.field("Last"), func() {
		body()
		r.advance(abi.DrawBytes, r.draw)
	})
}

// present returns the number of the present row.
func (r *rows) present() vm.Reg { return r.Uint(abi.DrawBytes, r.draw.At(0)) }

// later returns the number of the row drawn that many bytes of draws later, or
// of the last that is known.
func (r *rows) later(bytes ...vm.Operand) vm.Reg {
	at := r.Int(r.draw)
	for _, b := range bytes {
		r.Do(vm.Add, at, b)
	}
	r.Do(vm.Min, at, r.field("Horizon"))
	return r.Uint(abi.DrawBytes, at.At(0))
}

// next returns the number of the row after the present one.
func (r *rows) next() vm.Reg { return r.later(vm.Imm(abi.DrawBytes)) }

// floatBytes returns the size of a label, and of a value that is stored as a float.
func (r *rows) floatBytes() int { return r.format.Values.FloatBytes() }

// floats returns that many stored floats, in the precision of the weights.
func (r *rows) floats(count int, at vm.Mem) vm.Vec {
	v := vm.Type{Size: r.floatBytes(), Lanes: count}.At(at)
	if v.Size < r.size {
		return r.Widen(v)
	}
	return v
}

// forLanes returns one stored float in every lane.
func (r *rows) forLanes(at vm.Mem) vm.Vec {
	switch {
	case r.lanes == abi.OneModel:
		return r.held(r.floats(1, at))
	case r.floatBytes() < r.size:
		return r.Spread(r.perLane, r.floats(1, at), 0)
	default:
		return r.Broadcast(r.perLane, at)
	}
}

// perModel returns the type of a row's products with the models.
func (r *rows) perModel() vm.Type { return r.perLane.With(r.lanes.Models()) }

func readRows(r *rows) { r.each(r.read) }
