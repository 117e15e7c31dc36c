package rows

import (
	"iter"
	"math"
	"math/bits"

	"github.com/simdsgd/simdsgd/internal/rows/abi"
)

// Weights is lanes of weights for the columns of a store.
//
// For the assembly the lanes are interleaved, so that a row meets them all in the same
// cache lines: by block in the dense columns, and by column in the others.
// For pure Go they lie one after another.
type Weights struct {
	Floats
	shape      *Shape // the store's own, so that the weights follow [Store.Renumber]
	lanes      abi.Lanes
	planar     bool
	blockShift int
}

// LanesFor returns the lanes in which to keep that many models, or the first of them if they are many.
func LanesFor(isa abi.ISA, models int) abi.Lanes {
	if models == 1 || isa == abi.Go {
		return abi.OneModel
	}
	return abi.FourModels
}

// NewWeights returns zeros for the kernels of isa. Pure Go cannot take [abi.FourModels].
func NewWeights(isa abi.ISA, shape *Shape, lanes abi.Lanes, wide bool) *Weights {
	w := &Weights{
		Floats: newFloats(lanes.Count()*shape.Width(), wide), shape: shape, lanes: lanes,
		planar: isa == abi.Go || lanes == abi.OneModel, blockShift: bits.TrailingZeros(uint(shape.format.Values.BlockColumns())),
	}
	narrow, all := w.Slices()
	clear(narrow) // so that no step waits for the operating system to map the pages
	clear(all)
	return w
}

// Lanes returns the arrangement of the lanes.
func (w *Weights) Lanes() abi.Lanes { return w.lanes }

// Columns returns the number of columns.
func (w *Weights) Columns() int { return w.shape.columns }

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

// stretch is some consecutive stored columns, whose weights in a lane are evenly spaced.
type stretch struct{ first, end, at, stride int }

// stretches yields all the columns of a lane.
func (w *Weights) stretches(lane int) iter.Seq[stretch] {
	return func(yield func(stretch) bool) {
		columns, lanes, block := w.shape.columns, w.lanes.Count(), 1<<w.blockShift
		if w.planar {
			yield(stretch{0, columns, lane * w.shape.Width(), 1})
			return
		}
		first := 0
		for ; first < w.shape.denseColumns; first += block {
			if !yield(stretch{first, min(first+block, columns), first*lanes + lane*block, 1}) {
				return
			}
		}
		yield(stretch{first, columns, first*lanes + lane, lanes})
	}
}

// Read sets x to a lane times scale.
func (w *Weights) Read(lane int, scale float64, x []float64) {
	if w.Wide() {
		read(w, w.wide, lane, scale, x)
	} else {
		read(w, w.narrow, lane, scale, x)
	}
}

func read[W Float](w *Weights, weights []W, lane int, scale float64, x []float64) {
	for s := range w.stretches(lane) {
		for j, at := s.first, s.at; j < s.end; j, at = j+1, at+s.stride {
			x[w.shape.callers(j)] = scale * float64(weights[at])
		}
	}
}

// Write sets a lane to x.
func (w *Weights) Write(lane int, x []float64) {
	if w.Wide() {
		write(w, w.wide, lane, x)
	} else {
		write(w, w.narrow, lane, x)
	}
}

func write[W Float](w *Weights, weights []W, lane int, x []float64) {
	for s := range w.stretches(lane) {
		for j, at := s.first, s.at; j < s.end; j, at = j+1, at+s.stride {
			weights[at] = W(x[w.shape.callers(j)])
		}
	}
}

// Largest returns the largest absolute value in a lane.
func (w *Weights) Largest(lane int) (largest float64) {
	for s := range w.stretches(lane) {
		for j, at := s.first, s.at; j < s.end; j, at = j+1, at+s.stride {
			if size := math.Abs(w.At(at)); size > largest {
				largest = size
			}
		}
	}
	return largest
}

// Scale multiplies one lane by a factor.
func (w *Weights) Scale(lane int, factor float64) {
	for s := range w.stretches(lane) {
		for j, at := s.first, s.at; j < s.end; j, at = j+1, at+s.stride {
			w.Set(at, factor*w.At(at))
		}
	}
}

// ReadSum sets x to settled + factor·(first lane) − (second lane). settled is in the stored order of the columns.
func (w *Weights) ReadSum(settled []float64, factor float64, x []float64) {
	for s := range w.stretches(0) {
		second := w.secondLane(s)
		for j, at := s.first, s.at; j < s.end; j, at = j+1, at+s.stride {
			x[w.shape.callers(j)] = settled[j] + (factor*w.At(at) - w.At(at+second))
		}
	}
}

// Settle moves all that [Weights.ReadSum] adds to settled into it, and clears the second lane.
func (w *Weights) Settle(settled []float64, factor float64) {
	if w.Wide() {
		settle(w, w.wide, settled, factor)
	} else {
		settle(w, w.narrow, settled, factor)
	}
}

func settle[W Float](w *Weights, weights []W, settled []float64, factor float64) {
	for s := range w.stretches(0) {
		second := w.secondLane(s)
		for j, at := s.first, s.at; j < s.end; j, at = j+1, at+s.stride {
			settled[j] += factor*float64(weights[at]) - float64(weights[at+second])
			weights[at+second] = 0
		}
	}
}

// secondLane returns how far the second lane is from the first, in a stretch.
func (w *Weights) secondLane(s stretch) int {
	switch {
	case w.planar:
		return w.shape.Width()
	case s.stride == 1:
		return 1 << w.blockShift
	default:
		return 1
	}
}

// Leading says where all the lanes keep the weights of about that many of the first stored
// columns: in parts runs of length floats each, which start stride floats apart.
func (w *Weights) Leading(columns int) (parts, length, stride int) {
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
