package describe

import "github.com/simdsgd/simdsgd/kernels/vm"

// rows is a kernel that walks drawn rows of a matrix. Its size is that of the
// stored floats; it computes in the type of one weight for each lane.
type rows struct {
	*code
	layout
	perLane vm.Type
	call    vm.Reg
	draw    vm.Reg // points at the number of the present row
}

// layout is what differs between dense and sparse rows. Each method is about the present row.
type layout interface {
	// dot returns the row's product with each model, and prefetches for later rows.
	dot() vm.Vec
	// axpy adds the row times its gain to each lane.
	axpy(gain vm.Vec, prefetch bool)
	// read loads from each cache line of the row, and prefetches as dot does.
	read()
	label() vm.Mem
}

func newRows(c *code, v Variant) *rows {
	r := &rows{code: c, perLane: vm.Type{Size: c.size, Lanes: v.Lanes}, call: c.Int(vm.Arg(0))}
	if v.wide {
		r.perLane.Size = 8
	}
	r.draw = c.Int(r.get(fieldFirst))
	r.layout = dense{r}
	if v.Sparse {
		r.layout = sparse{r}
	}
	return r
}

func (r *rows) get(f Field) vm.Mem { return r.call.At(f.offset) }

// each runs body on every row of the call.
func (r *rows) each(body func()) {
	r.repeat(r.draw, vm.LessEqual, r.get(fieldFinal), func() {
		body()
		r.advance(4, r.draw)
	})
}

// eachRecord runs body on as many rows as there are records, with the address of the row's own.
func (r *rows) eachRecord(body func(record vm.Mem)) {
	record := r.Int(r.get(fieldRecords))
	r.repeat(record, vm.LessEqual, r.get(fieldLastRecord), func() {
		body(record.At(0))
		r.advance(4, r.draw)
		r.advance(r.perLane.Bytes(), record)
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
	if r.perLane.Size > r.size {
		return r.Widen(r.perLane.With(lanes), at)
	}
	return r.perLane.With(lanes).At(at)
}

// forLanes returns one stored float in every lane.
func (r *rows) forLanes(at vm.Mem) vm.Vec {
	switch {
	case r.perLane.Lanes == 1:
		return r.held(r.stored(1, at))
	case r.perLane.Size > r.size:
		return r.Spread(r.perLane, r.stored(1, at), 0)
	default:
		return r.Broadcast(r.perLane, at)
	}
}

// models returns how many lanes have a margin of their own.
func (r *rows) models() int {
	if r.perLane.Lanes == pairLength {
		return 1
	}
	return r.perLane.Lanes
}

// addRecorded adds each row, times its record, to each lane.
func (r *rows) addRecorded(prefetch bool) {
	r.eachRecord(func(factor vm.Mem) { r.axpy(r.Load(r.perLane.At(factor)), prefetch) })
}

func margins(r *rows)  { r.eachRecord(func(margin vm.Mem) { r.Store(margin, r.dot()) }) }
func addRows(r *rows)  { r.addRecorded(true) }
func readRows(r *rows) { r.each(r.read) }
