package simdsgd

import (
	"errors"
	"fmt"
	"math"

	"github.com/simdsgd/simdsgd/internal/finite"
	"github.com/simdsgd/simdsgd/internal/mem"
	"github.com/simdsgd/simdsgd/internal/modelfile"
	"github.com/simdsgd/simdsgd/internal/pure"
	"github.com/simdsgd/simdsgd/internal/rows"
	"github.com/simdsgd/simdsgd/internal/rows/abi"
)

// Model is one linear model that is trained an example at a time, on the caller's own slices.
// It takes the steps of [SGD], and allocates nothing for a step or a margin.
//
// A sparse example has its indices in any order, and they may repeat. A step panics, and leaves the
// model as it was, if an index is not a column, a value is not finite, or the loss cannot take the label.
//
// Any number of goroutines may call the methods that only read, such as [Model.Margin], while none steps.
type Model[T Float] struct {
	iterates
	online rows.Online[T]
	loss   Loss

	hasIntercept bool
	intercept    float64
	interceptSum float64 // the weighted sum of its past values, if the model averages
	overflowed   bool    // a step could not be taken, even in float64
	nextCheck    int64   // the first update that may need an audit or a settlement
}

// NewModel returns a model with that many columns. Its updates are of one example each, so config can have no batch.
func NewModel[T Float](columns int, config Config, scheme Scheme) (*Model[T], error) {
	return Best[T]().NewModel(columns, config, scheme)
}

// NewModel is [NewModel] on the instruction set of k.
func (k Kernels[T]) NewModel(columns int, config Config, scheme Scheme) (*Model[T], error) {
	if err := checkModel(columns, config, scheme); err != nil {
		return nil, err
	}
	return k.newModel(columns, config, scheme, mem.SizeOf[T]() == 8 || needsFloat64(config, []Scheme{scheme})), nil
}

func checkModel(columns int, config Config, scheme Scheme) error {
	switch {
	case columns < 0 || columns > modelfile.MaxColumns:
		return fmt.Errorf("a model cannot have %d columns, only 0 to %d", columns, modelfile.MaxColumns)
	case config.Batch > 1:
		return errors.New("a model steps on one example at a time: for batches, use an SGD")
	}
	return config.check(columns, []Scheme{scheme})
}

func (k Kernels[T]) newModel(columns int, config Config, scheme Scheme, wide bool) *Model[T] {
	lanes := abi.OneModel
	if scheme.Average != NoAverage {
		lanes = abi.ModelAndSum
	}
	config.Batch = 1
	weights, online := rows.NewOnline[T](k.isa(), columns, lanes, wide, config.Loss.derivative)
	return &Model[T]{
		iterates: newIterates(k.ISA(), weights, config, []Scheme{scheme}, 0),
		online:   online, loss: config.Loss, hasIntercept: config.Intercept,
	}
}

// Model returns a copy of one of the models of s, to be served or trained further.
// Its scheme and its average go on from the same update, now with one example to each.
func (s *SGD[T]) Model(model int) *Model[T] {
	from, lane := s.lanes[model].bundle, s.lanes[model].lane
	m := Kernels[T]{kindOf(from.isa)}.newModel(s.store.Columns(), s.config, from.schemes[lane], from.weights.Wide())
	v := m.vector(nil)
	from.weights.Read(lane, 1, v)
	m.weights.Write(0, v)
	m.scales[0], m.updates = from.scales[lane], from.updates
	if m.averages() {
		from.weights.ReadSum(from.settled, from.scaleSum, m.settled)
		m.settledAt = m.updates
	}
	return m
}

// Step takes one update on a dense example, and returns its margin from before it.
func (m *Model[T]) Step(x []T, label T) T { return m.WeightedStep(x, label, 1) }

// StepSparse is [Model.Step] on the example that has value[k] at index[k].
func (m *Model[T]) StepSparse(index []int32, value []T, label T) T {
	return m.WeightedStepSparse(index, value, label, 1)
}

// WeightedStep is [Model.Step] with the example's loss multiplied by weight, which must not be negative.
func (m *Model[T]) WeightedStep(x []T, label, weight T) T {
	pure.CheckLengths(len(x), m.weights.Columns())
	return T(m.step(nil, x, float64(label), float64(weight)))
}

// WeightedStepSparse is [Model.WeightedStep] on a sparse example.
func (m *Model[T]) WeightedStepSparse(index []int32, value []T, label, weight T) T {
	pure.CheckLengths(len(index), len(value))
	return T(m.step(notNil(index), value, float64(label), float64(weight)))
}

// notNil keeps an empty sparse example apart from a dense one, which has a nil index.
func notNil(index []int32) []int32 {
	if index == nil {
		return []int32{}
	}
	return index
}

// Margin returns the product of x and the current iterate, plus any intercept.
// It is not finite if a value of x is not.
func (m *Model[T]) Margin(x []T) T {
	pure.CheckLengths(len(x), m.weights.Columns())
	return T(m.margin(nil, x))
}

// MarginSparse is [Model.Margin] of a sparse example. It panics if an index is not a column.
func (m *Model[T]) MarginSparse(index []int32, value []T) T {
	pure.CheckLengths(len(index), len(value))
	return T(m.margin(notNil(index), value))
}

func (m *Model[T]) margin(index []int32, value []T) float64 {
	z, _, outcome := m.online.Take(index, value, m.scales[0], m.intercept, rows.Update{})
	if outcome == abi.BadIndex {
		m.checkIndices(index)
	}
	return z
}

// Probability returns the chance of the label 1 that the logistic loss gives x. It panics for any other loss.
func (m *Model[T]) Probability(x []T) T { return m.probability(m.Margin(x)) }

// ProbabilitySparse is [Model.Probability] of a sparse example.
func (m *Model[T]) ProbabilitySparse(index []int32, value []T) T {
	return m.probability(m.MarginSparse(index, value))
}

func (m *Model[T]) probability(margin T) T {
	if !m.loss.derivative.Logistic {
		panic("simdsgd: only the logistic loss gives a probability")
	}
	return T(1 / (1 + math.Exp(-float64(margin))))
}

// Columns returns the number of columns.
func (m *Model[T]) Columns() int { return m.weights.Columns() }

// Updates returns how many updates the model has taken.
func (m *Model[T]) Updates() int64 { return m.updates }

// Weights returns the current iterate, one weight for each column. It reuses into if that is long enough.
func (m *Model[T]) Weights(into []float64) []float64 { return m.iterate(0, into) }

// Intercept returns the current intercept, which is 0 unless [Config] asks for one.
func (m *Model[T]) Intercept() float64 { return m.intercept }

// Averaged returns a new model whose weights and intercept are the means that the scheme asks for,
// as [SGD.Average] defines them. It is the one to serve. If it is trained, it averages no further.
func (m *Model[T]) Averaged() *Model[T] {
	scheme := m.schemes[0]
	scheme.Average = NoAverage
	config := Config{Loss: m.loss, Lambda: m.lambda, Start: m.average(0, nil), Intercept: m.hasIntercept}
	mean := Kernels[T]{kindOf(m.isa)}.newModel(m.Columns(), config, scheme, m.weights.Wide())
	mean.updates, mean.overflowed, mean.intercept = m.updates, m.overflowed, m.intercept
	if m.averages() && m.updates > 0 {
		mean.intercept = m.interceptSum / m.schemes[0].Average.total(m.updates)
	}
	return mean
}

// Diverged reports whether a step has overflowed float64 or left a weight that is not finite.
// A smaller step is then needed, from the start. It looks at every weight.
func (m *Model[T]) Diverged() bool {
	for i := range m.weights.Len() {
		if !finite.Is(m.weights.At(i)) {
			return true
		}
	}
	return m.overflowed || !finite.Is(m.intercept)
}
