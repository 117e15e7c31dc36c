package simdsgd

import (
	"errors"
	"fmt"
	"slices"

	"github.com/simdsgd/simdsgd/internal/rows"
	"github.com/simdsgd/simdsgd/internal/rows/abi"
)

// SGD trains one linear model, or several on the same rows, by
//
//	x ← (1 − α·Lambda)·x − α·ℓ'(a_i·x, y_i)·a_i
//
// An update costs only the stored elements of its row. The caller chooses the
// rows. An SGD is for one goroutine at a time.
//
// On float32 rows the weights start as float32. Before updates become so small that
// rounding would lose them, the weights are widened to float64; see [SGD.Widened].
type SGD[T Float] struct {
	store        *rows.Store[T]
	config       Config
	pieceUpdates int // updates in one call of a kernel
	bundles      []*bundle[T]
	lanes        []sgdLane[T] // in the order of the schemes
	workers      []*hogwildWorker[T]
}

// sgdLane is where an SGD keeps one model.
type sgdLane[T Float] struct {
	bundle *bundle[T]
	lane   int
}

// NewSGD returns an SGD on the rows of m, with one model for each scheme.
func NewSGD[T Float](m Matrix[T], config Config, schemes ...Scheme) (*SGD[T], error) {
	return Best[T]().NewSGD(m, config, schemes...)
}

// NewSGD is [NewSGD] on the instruction set of k.
func (k Kernels[T]) NewSGD(m Matrix[T], config Config, schemes ...Scheme) (*SGD[T], error) {
	store := m.base().store
	if err := config.check(store.Columns(), schemes); err != nil {
		return nil, err
	}
	if config.Intercept {
		return nil, errors.New("an SGD has no intercept: give its rows a column of ones, or use a Model")
	}
	if config.Loss.derivative.Classifies() {
		if err := store.CheckClasses(store.Rows(), func(i int) int { return i }); err != nil {
			return nil, err
		}
	}
	config.Batch = max(1, config.Batch)
	s := &SGD[T]{store: store, config: config, pieceUpdates: max(1, store.StepRows()/config.Batch), lanes: make([]sgdLane[T], len(schemes))}
	addBundle := func(lanes abi.Lanes, models []int) {
		var own []Scheme
		for _, i := range models {
			own = append(own, schemes[i])
		}
		b := newBundle(k, store, config, lanes, own, s.pieceUpdates)
		for lane, i := range models {
			s.lanes[i] = sgdLane[T]{b, lane}
		}
		s.bundles = append(s.bundles, b)
	}
	var plain []int
	for i, scheme := range schemes {
		if scheme.Average == NoAverage {
			plain = append(plain, i)
		} else {
			addBundle(abi.ModelAndSum, []int{i})
		}
	}
	for models := range slices.Chunk(plain, rows.LanesFor(k.isa(), len(plain)).Count()) {
		addBundle(rows.LanesFor(k.isa(), len(models)), models)
	}
	s.config.Start = nil
	return s, nil
}

// Steps takes one update for each batch of rows in draws, in order, and allocates nothing.
// It is fastest given a few thousand rows or more. It panics, before any update, if a draw is
// not a row, if the last batch is not whole, or if a row has a label that the loss cannot take.
func (s *SGD[T]) Steps(draws []int32) {
	if len(draws)%s.config.Batch != 0 {
		panic(fmt.Sprintf("simdsgd: %d draws do not make whole batches of %d", len(draws), s.config.Batch))
	}
	whole, err := s.check(draws)
	panicOn(err)
	for at := 0; at < whole.Len(); at += s.pieceUpdates * s.config.Batch {
		p := whole.Part(at, s.pieceUpdates*s.config.Batch)
		for _, b := range s.bundles { // all but the first find the rows in the cache
			b.run(p)
		}
	}
}

// check returns the draws as a piece, if all can be taken. Their rows may have been set since [NewSGD].
func (s *SGD[T]) check(draws []int32) (rows.Piece, error) {
	p, err := s.store.Check(draws)
	if err == nil && s.config.Loss.derivative.Classifies() {
		err = s.store.CheckClasses(len(draws), func(k int) int { return int(draws[k]) })
	}
	return p, err
}

// Updates returns how many updates each model has taken.
func (s *SGD[T]) Updates() int64 { return s.bundles[0].updates }

// Weights returns the current iterate of a model, one weight for each column.
// Models are numbered in the order of their schemes. It reuses into if that is long enough.
func (s *SGD[T]) Weights(model int, into []float64) []float64 {
	at := s.lanes[model]
	return at.bundle.iterate(at.lane, into)
}

// Average is like [SGD.Weights], but returns the mean of the iterates before the
// current one that the model's scheme asks for. With [NoAverage], and before the
// first update, it returns the current iterate.
func (s *SGD[T]) Average(model int, into []float64) []float64 {
	at := s.lanes[model]
	return at.bundle.average(at.lane, into)
}

// Widened reports whether the weights of a model are float64, and since which update. From
// there on its steps are those of float64 rows with the same values. Such rows give 0 and true.
func (s *SGD[T]) Widened(model int) (update int64, ok bool) {
	b := s.lanes[model].bundle
	return b.widenedAt, b.weights.Wide()
}
