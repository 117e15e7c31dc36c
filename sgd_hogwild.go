package simdsgd

import (
	"errors"
	"fmt"
	"math"
	"sync"
	"sync/atomic"

	"github.com/simdsgd/simdsgd/internal/rows"
	"github.com/simdsgd/simdsgd/internal/rows/abi"
)

// Hogwild takes that many updates on several threads at once, all reading and
// writing the one model without locks. Updates may be stale or lost, so the
// result differs from run to run and no bound for plain SGD covers it.
//
// Each thread, numbered from 0, calls draw to fill rows with the next rows that
// it should take. Those that it has not reached by the end are the first that it
// takes in the next call. The SGD must have one model, with a constant step and
// no average.
func (s *SGD[T]) Hogwild(threads int, updates int64, draw func(thread int, rows []int32)) error {
	b := s.bundles[0]
	switch scheme := b.schemes[0]; {
	case threads < 1:
		return fmt.Errorf("hogwild needs at least one thread, not %d", threads)
	case len(s.lanes) != 1 || scheme.Decay != 0 || scheme.Average != NoAverage:
		return errors.New("hogwild needs one model, with a constant step and no average")
	case b.planned == 0 || b.shrinks[0][1] <= 0:
		return fmt.Errorf("hogwild needs step·lambda below 1, not %g", scheme.Step*b.lambda)
	}
	for len(s.workers) < threads {
		n := 4 * s.pieceUpdates * b.batch
		w := &hogwildWorker[T]{stepper: b.stepper.Fork(), thread: len(s.workers), rows: make([]int32, n), drawn: make([]int32, n)}
		s.workers = append(s.workers, w)
	}
	for _, w := range s.workers[:threads] { // the matrix may have changed since they drew the rows that they kept
		if _, err := s.check(w.left.Draws()); err != nil {
			w.left = rows.Piece{}
			return fmt.Errorf("hogwild drew %w", err)
		}
	}
	if b.summed > 0 && !b.weights.Wide() { // threads cannot set the weights aside to sum a batch
		b.widen()
	}
	for updates > 0 {
		taken, err := s.hogwildRound(s.workers[:threads], updates, draw)
		if err != nil {
			return err
		}
		updates -= taken
	}
	return nil
}

// hogwildRound takes up to that many updates: as many as need no fold and no audit.
func (s *SGD[T]) hogwildRound(workers []*hogwildWorker[T], updates int64, draw func(int, []int32)) (int64, error) {
	b := s.bundles[0]
	if !b.weights.Wide() {
		coming, err := workers[0].peek(s, s.pieceUpdates*b.batch, draw)
		if err != nil {
			return 0, err
		}
		b.checkRounding(coming)
	}
	if b.weights.Wide() {
		for _, w := range workers { // before any starts, for they share a table
			w.stepper.Widen()
		}
	} else {
		updates = min(updates, max(b.audit.Due-b.updates, int64(s.pieceUpdates)))
	}
	if !b.inRange(b.scales[0] * b.shrinks[0][b.planned]) {
		b.fold()
	}
	logShrink := -math.Log(b.shrinks[0][1]) // −ln(1 − αλ)
	updates = min(updates, int64(min(max(1, math.Log(b.scales[0]/b.leastScale)/max(logShrink, 1e-300)), 1<<52)))

	// A thread claims some updates, and works out the scale from their place
	// in the whole. Small claims keep the threads' scales within about 1% of each other.
	claim := int64(max(1, min(float64(b.planned), 0.01/math.Abs(logShrink*float64(len(workers))))))
	var claimed, refused atomic.Int64
	errs := make([]error, len(workers))
	var group sync.WaitGroup
	for t, w := range workers {
		group.Go(func() {
			for refused.Load() == 0 {
				k := claimed.Add(claim) - claim
				if k >= updates {
					return
				}
				n := min(claim, updates-k)
				p, err := w.peek(s, int(n)*b.batch, draw)
				if err != nil {
					errs[t] = err
					refused.Add(n)
					return
				}
				w.left = w.left.Slice(p.Len(), w.left.Len())
				b.setRates(w.stepper, 0, 0, b.scales[0]*math.Exp(-logShrink*float64(k)))
				w.stepper.Steps(p)
			}
		})
	}
	group.Wait()
	updates = min(updates, claimed.Load()) - refused.Load() // less only after a failure
	b.scales[0] *= math.Exp(-logShrink * float64(updates))
	b.updates += updates
	return updates, errors.Join(errs...)
}

type hogwildWorker[T Float] struct {
	stepper     *rows.Stepper[T]
	thread      int
	rows, drawn []int32
	left        rows.Piece // the end of rows, which is yet to be taken
	_           [abi.LineBytes]byte
}

// peek returns the worker's next n rows, drawing more if need be.
func (w *hogwildWorker[T]) peek(s *SGD[T], n int, draw func(int, []int32)) (rows.Piece, error) {
	if w.left.Len() < n {
		kept := copy(w.rows, w.left.Draws())
		fresh := w.drawn[:len(w.rows)-kept]
		draw(w.thread, fresh)
		copy(w.rows[kept:], fresh) // draw may keep its slice, so it never sees the checked one
		var err error
		w.left, err = s.check(w.rows)
		if err != nil {
			w.left = rows.Piece{}
			return w.left, fmt.Errorf("hogwild drew %w", err)
		}
	}
	return w.left.Slice(0, n), nil
}
