package rows

import (
	"math/bits"
	"unsafe"

	"github.com/simdsgd/simdsgd/internal/mem"
	"github.com/simdsgd/simdsgd/internal/rows/abi"
)

// Floats is a vector of float32 that can be widened to float64 where it lies, or one of float64.
type Floats struct {
	narrow []float32 // nil once it is wide
	wide   []float64 // the same memory; its second half is untouched until then
}

func newFloats(n int, wide bool) Floats {
	f := Floats{wide: mem.Aligned[float64](n)}
	if !wide {
		f.narrow = mem.View[float32](mem.Address(f.wide), n)
	}
	return f
}

// Wide reports whether the floats are float64.
func (f *Floats) Wide() bool { return f.narrow == nil }

// Len returns how many floats there are.
func (f *Floats) Len() int { return len(f.wide) }

// Slices returns the floats as whichever of the two they are, and nil for the other.
func (f *Floats) Slices() ([]float32, []float64) {
	if f.Wide() {
		return nil, f.wide
	}
	return f.narrow, nil
}

// At returns float i.
func (f *Floats) At(i int) float64 {
	if f.narrow == nil {
		return f.wide[i]
	}
	return float64(f.narrow[i])
}

// Set rounds x into float i.
func (f *Floats) Set(i int, x float64) {
	if f.narrow == nil {
		f.wide[i] = x
	} else {
		f.narrow[i] = float32(x)
	}
}

// Widen makes the floats float64. It goes from the last to the first, so as to overwrite none that it has yet to read.
func (f *Floats) Widen() {
	for i := len(f.narrow) - 1; i >= 0; i-- {
		f.wide[i] = float64(f.narrow[i])
	}
	f.narrow = nil
}

func (f *Floats) number() abi.Number {
	if f.Wide() {
		return abi.Float64
	}
	return abi.Float32
}

func (f *Floats) address(i int) unsafe.Pointer {
	if f.Wide() {
		return unsafe.Pointer(&f.wide[i])
	}
	return unsafe.Pointer(&f.narrow[i])
}

// view returns the floats as W, which must be what they are.
func view[W Float](f *Floats) []W { return mem.View[W](mem.Address(f.wide), len(f.wide)) }

// Weights is lanes of weights for the columns of a store.
//
// For the assembly the lanes are interleaved, so that a row meets them all in the same
// cache lines: by block in the dense columns, and by column in the others.
// For pure Go they lie one after another.
type Weights struct {
	Floats
	shape      Shape
	lanes      abi.Lanes
	planar     bool
	blockShift int
}

// NewWeights returns zeros for the kernels of isa. Pure Go cannot take [abi.FourModels].
func NewWeights(isa abi.ISA, shape Shape, lanes abi.Lanes, wide bool) *Weights {
	w := &Weights{
		Floats: newFloats(lanes.Count()*shape.Width(), wide), shape: shape, lanes: lanes,
		planar: isa == abi.Go || lanes == abi.OneModel, blockShift: bits.TrailingZeros(uint(shape.format.Values.BlockColumns())),
	}
	w.Clear() // so that no step waits for the operating system to map the pages
	return w
}

// Lanes returns the arrangement of the lanes.
func (w *Weights) Lanes() abi.Lanes { return w.lanes }

// Columns returns the number of columns.
func (w *Weights) Columns() int { return w.shape.columns }

// Clear sets every weight to 0.
func (w *Weights) Clear() {
	narrow, wide := w.Slices()
	clear(narrow)
	clear(wide)
}

// Place returns which of the floats is the weight of a lane for one of the caller's columns.
func (w *Weights) Place(lane, column int) int {
	column = w.shape.stored(column)
	switch {
	case w.planar:
		return lane*(len(w.wide)>>w.lanes) + column
	case column < w.shape.denseColumns:
		return (column>>w.blockShift<<w.lanes+lane)<<w.blockShift + column&(1<<w.blockShift-1)
	default:
		return column<<w.lanes + lane
	}
}

// inOrder reports whether the first lane is a plain vector in the caller's numbering.
func (w *Weights) inOrder() bool { return w.planar && w.shape.order == nil }

// Read sets x to a lane times scale.
func (w *Weights) Read(lane int, scale float64, x []float64) {
	if lane == 0 && w.inOrder() {
		for j := range x {
			x[j] = scale * w.At(j)
		}
		return
	}
	for j := range x {
		x[j] = scale * w.At(w.Place(lane, j))
	}
}

// Write sets the first len(x) weights of a lane to x.
func (w *Weights) Write(lane int, x []float64) {
	if lane == 0 && w.inOrder() && w.Wide() {
		copy(w.wide, x)
		return
	}
	for j, v := range x {
		w.Set(w.Place(lane, j), v)
	}
}

// Leading says where all the lanes keep the weights of about that many of the first stored
// columns: in parts runs of length floats each, which start step floats apart.
func (w *Weights) Leading(columns int) (parts, length, step int) {
	columns = min(max(columns, w.shape.denseColumns), w.shape.Width())
	if w.planar {
		return w.lanes.Count(), columns, w.shape.Width()
	}
	return 1, columns * w.lanes.Count(), 0
}

// IsLeading reports whether one of the caller's columns is among those of [Weights.Leading].
func (w *Weights) IsLeading(column, columns int) bool {
	return w.shape.stored(column) < max(columns, w.shape.denseColumns)
}

// MeanLength returns about how many elements a row has stored.
func (s *Store[T]) MeanLength() int {
	return s.denseColumns + (s.rowBytes-s.denseBytes)/s.format.ElementBytes()
}
