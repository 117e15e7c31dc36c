package describe

import "github.com/simdsgd/simdsgd/kernels/vm"

// rows is a kernel that walks drawn rows of a matrix. Its size is that of the
// stored floats; it computes in the type of one weight for each model.
type rows struct {
	*code
	layout
	perModel vm.Type
	call     vm.Reg
	draw     vm.Reg // points at the number of the present row
	perRow   vm.Reg // points at that row's gains, margins or factors
}

// layout is what differs between dense and sparse rows. Each method is about the present row.
type layout interface {
	// dot returns the row's product with each model, and prefetches for later rows.
	dot() vm.Vec
	// axpy adds the row times its gain to each model.
	axpy(gain vm.Vec, prefetch bool)
	// read loads from each cache line of the row, and prefetches as dot does.
	read()
	label() vm.Mem
}

func newRows(c *code, v Variant) *rows {
	r := &rows{code: c, perModel: vm.Type{Size: c.size, Lanes: v.Lanes}, call: c.Int(vm.Arg(0))}
	if v.wide {
		r.perModel.Size = 8
	}
	r.draw, r.perRow = c.Int(r.get(fieldFirst)), c.Int(r.get(fieldPerRow))
	r.layout = dense{r}
	if v.Sparse {
		r.layout = sparse{r}
	}
	return r
}

func (r *rows) get(f Field) vm.Mem { return r.call.At(f.offset) }

// each runs body on the rows from the present one to the one that final points at.
func (r *rows) each(final vm.Operand, body func()) {
	r.repeat(r.draw, vm.LessEqual, final, func() {
		body()
		r.advance(4, r.draw)
		r.advance(r.perModel.Bytes(), r.perRow)
	})
}

// present returns the number of the present row.
func (r *rows) present() vm.Reg { return r.Uint32(r.draw.At(0)) }

// later returns the number of the row drawn that many bytes of draws later, or
// of the last that is known.
func (r *rows) later(bytes ...vm.Operand) vm.Reg {
	at := r.Int(r.draw)
	for _, b := range bytes {
		r.Do(vm.Add, at, b)
	}
	r.Do(vm.Min, at, r.get(fieldHorizon))
	return r.Uint32(at.At(0))
}

// stored returns that many stored floats, in the precision of the weights.
func (r *rows) stored(lanes int, at vm.Mem) vm.Vec {
	if r.perModel.Size > r.size {
		return r.Widen(r.perModel.With(lanes), at)
	}
	return r.perModel.With(lanes).At(at)
}

// forModels returns one stored float in every model's lane.
func (r *rows) forModels(at vm.Mem) vm.Vec {
	switch {
	case r.perModel.Lanes == 1:
		return r.held(r.stored(1, at))
	case r.perModel.Size > r.size:
		return r.Spread(r.perModel, r.stored(1, at), 0)
	default:
		return r.Broadcast(r.perModel, at)
	}
}

func margins(r *rows) {
	r.each(r.get(fieldFinal), func() { r.Store(r.perRow.At(0), r.dot()) })
}

func addRows(r *rows) {
	r.each(r.get(fieldFinal), func() { r.axpy(r.Load(r.perModel.At(r.perRow.At(0))), true) })
}

func readRows(r *rows) { r.each(r.get(fieldFinal), r.read) }
