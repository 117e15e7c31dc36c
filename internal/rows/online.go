package rows

import (
	"unsafe"

	"github.com/simdsgd/simdsgd/internal/finite"
	"github.com/simdsgd/simdsgd/internal/mem"
	"github.com/simdsgd/simdsgd/internal/pure"
	"github.com/simdsgd/simdsgd/internal/rows/abi"
)

// Online takes examples one at a time, from the caller's own slices.
type Online[T Float] struct {
	isa     abi.ISA
	weights *Weights
	loss    Loss
	terms   terms
}

// NewOnline returns weights of zeros for that many columns, and an Online on them.
func NewOnline[T Float](isa abi.ISA, columns int, lanes abi.Lanes, wide bool, loss Loss) (*Weights, Online[T]) {
	weights := NewWeights(abi.Go, new(denseShape(abi.Float32, columns)), lanes, wide) // lanes one after another, as in pure Go
	return weights, Online[T]{isa, weights, loss, newTerms(loss)}
}

// Update is how an example changes the weights: see [abi.Example]. If Lanes is 0, only the margin is computed.
type Update struct {
	Lanes                  int
	Label, Rate, SumFactor float64
}

// Take does what [abi.Example] says. A dense example has a nil index, and a value for each column.
// A sparse one has an index for each value. Any number of goroutines may find margins at once.
func (o *Online[T]) Take(index []int32, value []T, scale, intercept float64, update Update) (margin, gain float64, outcome abi.Outcome) {
	mem.RaceRead(index)
	mem.RaceRead(value)
	w := o.weights
	if o.isa == abi.Go {
		if w.Wide() {
			return takeGo[T, float64](o, index, value, scale, intercept, update)
		}
		return takeGo[T, float32](o, index, value, scale, intercept, update)
	}
	// Field by field: a literal would be built elsewhere and copied, and the copy would wait for its stores.
	var e abi.Example
	e.Values, e.Indices, e.Count, e.Columns = mem.Address(value), mem.Address(index), len(value), w.shape.columns
	e.Weights, e.Lanes, e.Scale, e.Intercept = mem.Address(w.wide), update.Lanes, scale, intercept
	e.Label, e.Rate, e.SumFactor = withNegativeZero(update.Label), update.Rate, update.SumFactor
	e.Terms, e.LaneBytes = unsafe.Pointer(&o.terms.narrow), 4*w.shape.denseColumns
	key := abi.ExampleKey(o.isa, index != nil, numberOf[T](), w.number())
	if w.Wide() {
		e.Terms, e.LaneBytes = unsafe.Pointer(&o.terms.wide), 8*w.shape.denseColumns
	}
	if o.loss.Logistic {
		e.Logistic = 1
	}
	runExample(key, unsafe.Pointer(&e))
	return e.Margin, e.Gain, e.Outcome
}

func takeGo[T, W Float](o *Online[T], index []int32, value []T, scale, intercept float64, update Update) (margin, gain float64, outcome abi.Outcome) {
	weights := view[W](&o.weights.Floats)
	var dot W
	if index == nil {
		dot = pure.Dot(value, weights)
	} else {
		for k, j := range index {
			if uint(j) >= uint(o.weights.shape.columns) {
				return 0, 0, abi.BadIndex
			}
			dot += W(value[k]) * weights[j]
		}
	}
	margin = scale*float64(dot) + intercept
	if update.Lanes > 0 {
		gain = float64(W(-update.Rate * o.loss.Derivative(margin, update.Label)))
	}
	if !finite.Is(margin) || !finite.Is(gain) {
		return margin, gain, abi.NotFinite
	}
	for lane, factor := range []float64{1, update.SumFactor}[:update.Lanes] {
		addGo(W(gain*factor), index, value, weights[lane*o.weights.shape.denseColumns:])
	}
	return margin, gain, abi.Done
}

// Add adds gain times an example, which [Online.Take] has accepted, to the first lane.
func (o *Online[T]) Add(gain float64, index []int32, value []T) {
	if narrow, wide := o.weights.Slices(); wide != nil {
		addGo(gain, index, value, wide)
	} else {
		addGo(float32(gain), index, value, narrow)
	}
}

func addGo[T, W Float](gain W, index []int32, value []T, weights []W) {
	if index == nil {
		pure.Axpy(gain, value, weights)
	} else {
		pure.SparseAxpy(gain, index, value, weights)
	}
}
