package simdsgd

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// Config is what the models of one [SGD] have in common. They minimise
//
//	f(x) = mean of ℓ(a_i·x, y_i) + (Lambda/2)·‖x‖²
//
// over the rows a_i and labels y_i of a matrix.
type Config struct {
	Loss   Loss
	Lambda float64
	Batch  int       // rows whose gradients an update averages; 0 means 1
	Start  []float64 // x_0, one weight for each column; nil means zeros
}

// Scheme is how one model steps: update k has the step α_k = Step/(1 + Decay·k).
type Scheme struct {
	Step    float64
	Decay   float64 // 0 for a constant step
	Average Averaging
}

func (s Scheme) step(k int64) float64 { return s.Step / (1 + s.Decay*float64(k)) }

// Averaging says which mean of the iterates x_0 … x_{k−1} [SGD.Average] reports.
type Averaging uint8

// The kinds of averaging.
const (
	NoAverage       Averaging = iota
	UniformAverage            // every iterate counts alike
	WeightedAverage           // x_j counts j+1 times
)

// SGD trains one linear model, or several on the same rows, by
//
//	x ← (1 − α·Lambda)·x − α·ℓ'(a_i·x, y_i)·a_i
//
// An update costs only the stored elements of its row. The caller chooses the
// rows. An SGD is for one goroutine at a time.
type SGD[T Float] struct {
	matrix  *storage[T]
	batch   int
	span    int // updates in one call of a kernel
	bundles []*bundle[T]
	models  []*model
	workers []*hogwildWorker[T]
}

// NewSGD returns an SGD on the rows of m, with one model for each scheme.
func NewSGD[T Float](m Matrix[T], config Config, schemes ...Scheme) (*SGD[T], error) {
	return Best[T]().NewSGD(m, config, schemes...)
}

// NewSGD is [NewSGD] on the instruction set of k.
func (k Kernels[T]) NewSGD(m Matrix[T], config Config, schemes ...Scheme) (*SGD[T], error) {
	matrix := m.stored()
	if err := config.check(matrix.columns, schemes); err != nil {
		return nil, err
	}
	config.Batch = max(1, config.Batch)
	if sizeOf[T]() == 4 {
		if err := config.checkFloat32(schemes); err != nil {
			return nil, err
		}
	}
	s := &SGD[T]{matrix: matrix, batch: config.Batch, span: max(1, matrix.callRows()/config.Batch)}
	s.models = make([]*model, len(schemes))
	var plain []*model
	for i, scheme := range schemes {
		s.models[i] = &model{Scheme: scheme}
		if scheme.Average == NoAverage {
			plain = append(plain, s.models[i])
		} else {
			s.addBundle(k, config, pairLength, s.models[i:i+1])
		}
	}
	for models := range slices.Chunk(plain, k.bundleLength()) {
		s.addBundle(k, config, k.lanesFor(len(models)), models)
	}
	return s, nil
}

func (s *SGD[T]) addBundle(k Kernels[T], config Config, lanes int, models []*model) {
	for _, m := range models {
		m.bundle = len(s.bundles)
	}
	s.bundles = append(s.bundles, newBundle(k, s.matrix, newLayout[T, T](k.ISA(), s.matrix, lanes), config, models, s.span))
}

func (c Config) check(columns int, schemes []Scheme) error {
	usable := func(x float64) bool { return x >= 0 && !math.IsInf(x, 1) }
	switch {
	case !c.Loss.valid():
		return errors.New("no loss is given, or its range is empty")
	case !usable(c.Lambda):
		return fmt.Errorf("lambda is %v, but must be finite and not negative", c.Lambda)
	case c.Batch < 0 || c.Batch > MaxBatch:
		return fmt.Errorf("batch is %d, but must be from 1 to %d", c.Batch, MaxBatch)
	case c.Start != nil && len(c.Start) != columns:
		return fmt.Errorf("start has %d weights for %d columns", len(c.Start), columns)
	case len(schemes) == 0:
		return errors.New("no scheme is given")
	}
	for _, s := range schemes {
		if !usable(s.Step) || s.Step == 0 || !usable(s.Decay) || s.Average > WeightedAverage {
			return fmt.Errorf("scheme %+v needs a finite step above 0, a finite decay of 0 or more, and a known average", s)
		}
	}
	return nil
}

// checkFloat32 refuses what float32 would silently turn into something else.
func (c Config) checkFloat32(schemes []Scheme) error {
	for _, s := range schemes {
		if s.Step/float64(c.Batch) < 0x1p-139 { // where it is off by 0.1%
			return fmt.Errorf("step %g is too small for float32: use float64, or scale the rows down", s.Step)
		}
	}
	if j := slices.IndexFunc(c.Start, func(x float64) bool { return math.Abs(x) > math.MaxFloat32 }); j >= 0 {
		return fmt.Errorf("start weight %d is %g, too large for float32: use float64", j, c.Start[j])
	}
	return nil
}

// MaxBatch is the most rows that one update can average.
const MaxBatch = 1 << 24

// Steps takes one update for each batch of rows in draws, in order, and
// allocates nothing. It is fastest given a few thousand rows or more. It panics,
// before any update, if a draw is not a row or if the last batch is not whole.
func (s *SGD[T]) Steps(draws []int32) {
	if len(draws)%s.batch != 0 {
		panic(fmt.Sprintf("simdsgd: %d draws do not make whole batches of %d", len(draws), s.batch))
	}
	s.matrix.admit(draws)
	for p := range s.matrix.whole(draws).cut(s.span * s.batch) {
		for _, b := range s.bundles { // all but the first find the rows in the cache
			b.run(p)
		}
	}
}

// Updates returns how many updates each model has taken.
func (s *SGD[T]) Updates() int64 { return s.bundles[0].updates }

// Weights returns the current iterate of a model, one weight for each column.
// Models are numbered in the order of their schemes. It reuses into if that is long enough.
func (s *SGD[T]) Weights(model int, into []float64) []float64 {
	m, b := s.model(model)
	x := s.vector(into)
	for j, at := range b.layout.places(m.lane, len(x)) {
		x[j] = m.scale * float64(b.weights[at])
	}
	return x
}

// Average is like [SGD.Weights], but returns the mean of the iterates before the
// current one that the model's scheme asks for. With [NoAverage], and before the
// first update, it returns the current iterate.
func (s *SGD[T]) Average(model int, into []float64) []float64 {
	m, b := s.model(model)
	if m.Average == NoAverage || b.updates == 0 {
		return s.Weights(model, into)
	}
	x := s.vector(into)
	copy(x, b.settled)
	b.addUnsettled(x)
	Scale(1/m.Average.total(b.updates), x)
	return x
}

func (s *SGD[T]) model(i int) (*model, *bundle[T]) {
	return s.models[i], s.bundles[s.models[i].bundle]
}

func (s *SGD[T]) vector(into []float64) []float64 {
	return slices.Grow(into[:0], s.matrix.columns)[:s.matrix.columns]
}
