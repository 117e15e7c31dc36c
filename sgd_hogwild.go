package simdsgd

import (
	"errors"
	"fmt"
	"math"
	"sync"
	"sync/atomic"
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
	b, m := s.bundles[0], s.models[0]
	switch {
	case threads < 1:
		return fmt.Errorf("hogwild needs at least one thread, not %d", threads)
	case len(s.models) != 1 || m.Decay != 0 || m.Average != NoAverage:
		return errors.New("hogwild needs one model, with a constant step and no average")
	case b.planned == 0 || m.shrink[1] <= 0:
		return fmt.Errorf("hogwild needs step·lambda below 1, not %g", m.Step*b.lambda)
	}
	// A thread claims a turn of updates, and works out the scale from their place
	// in the whole. Short turns keep the threads' scales within about 1% of each other.
	fall := -math.Log(m.shrink[1])
	turn := int64(max(1, min(float64(b.planned), 0.01/math.Abs(fall*float64(threads)))))
	for len(s.workers) < threads {
		n := 4 * s.span * s.batch
		s.workers = append(s.workers, &hogwildWorker[T]{block: b.fork(), rows: make([]int32, n), drawn: make([]int32, n)})
	}
	errs := make([]error, threads)
	for updates > 0 && errors.Join(errs...) == nil {
		if !b.inRange(m.scale * m.shrink[b.planned]) {
			b.fold()
		}
		round := min(updates, int64(min(max(1, math.Log(m.scale/b.least)/max(fall, 1e-300)), 1<<52)))
		var claimed atomic.Int64
		var failed atomic.Bool
		var group sync.WaitGroup
		for t, w := range s.workers[:threads] {
			group.Go(func() {
				for k := claimed.Add(turn) - turn; k < round && !failed.Load(); k = claimed.Add(turn) - turn {
					p, err := w.next(s.matrix, int(min(turn, round-k))*s.batch, func(rows []int32) { draw(t, rows) })
					if err != nil {
						errs[t] = err
						failed.Store(true)
						return
					}
					w.setScale(m, m.scale*math.Exp(-fall*float64(k)))
					steps(b.kernels.ISA(), p, &w.block, stage{})
				}
			})
		}
		group.Wait()
		round = min(round, claimed.Load()) // less only after a failure
		m.scale *= math.Exp(-fall * float64(round))
		b.updates += round
		updates -= round
	}
	return errors.Join(errs...)
}

type hogwildWorker[T Float] struct {
	block[T]
	rows, drawn []int32
	left        int // how many of rows, at its end, are yet to be taken
	_           [lineBytes]byte
}

// next returns the worker's next n rows.
func (w *hogwildWorker[T]) next(matrix *storage[T], n int, draw func([]int32)) (piece[T], error) {
	if w.left < n {
		kept := copy(w.rows, w.rows[len(w.rows)-w.left:])
		fresh := w.drawn[:len(w.rows)-kept]
		draw(fresh)
		copy(w.rows[kept:], fresh) // draw may keep its slice, so it never sees the checked one
		if err := matrix.check(w.rows[kept:]); err != nil {
			w.left = 0
			return piece[T]{}, fmt.Errorf("hogwild drew %w", err)
		}
		w.left = len(w.rows)
	}
	w.left -= n
	return piece[T]{matrix, w.rows, len(w.rows) - w.left - n, n}, nil
}
