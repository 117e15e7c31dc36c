// Package sgd runs independent replicas of SGD against a clock: it draws their
// rows and times their steps. The steps themselves are those of [simdsgd.SGD].
package sgd

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/internal/timing"
)

// Plan is what the replicas of a run have in common.
type Plan[T simdsgd.Float] struct {
	simdsgd.Config
	Kernels simdsgd.Kernels[T]
	Matrix  simdsgd.Matrix[T]
	Schemes []simdsgd.Scheme // one model for each, all on the same draws
	Order   Order
	Seed    uint64
	Hogwild int // lock-free threads on each replica; 0 for plain SGD

	// Progress, if set, is told of the steps of each lap, with the clock stopped.
	// Replicas that run at once call it at once.
	Progress func(steps int64)
}

// Replica is one run of SGD with its own draws and its own stopwatch.
type Replica[T simdsgd.Float] struct {
	*simdsgd.SGD[T]
	stopwatch
	// Random is for the caller. It depends on the seed and the replica's number, and is independent of the draws.
	Random *rand.Rand

	plan     Plan[T]
	samplers []func(rows []int32) // one, or one for each hogwild thread
	draws    []int32
	lap      int64 // steps between two readings of the clock
}

// A lap is the steps between two readings of the clock. It is long enough to
// hide the clock and the start of the prefetching, and short enough for its draws
// to stay in the L1 cache and for a cancellation to be prompt.
const (
	lapRows     = 4096
	lapBytes    = 16 << 20
	hogwildLaps = 32 // laps of each thread for one start of the threads
)

// ReplicaBytes returns about the memory that one replica would take.
func (p Plan[T]) ReplicaBytes() float64 {
	const number = 8 // bytes; float32 weights may be widened
	perColumn, perDraw := 0.0, 4.0
	for _, scheme := range p.Schemes {
		perColumn += number
		perDraw += 2 * number
		if scheme.Average != simdsgd.NoAverage {
			perColumn += 2 * number // the two parts of the sum
		}
	}
	bytes := perColumn*float64(p.Matrix.Width()) + perDraw*float64(max(lapRows, p.Batch))
	if p.Order == Shuffle {
		bytes += 4 * float64(p.Matrix.Rows())
	}
	return bytes
}

// NewReplica returns the replica with the given number, at step 0.
func (p Plan[T]) NewReplica(number int) (*Replica[T], error) {
	if p.Matrix.Rows() == 0 {
		return nil, errors.New("there are no rows to draw from")
	}
	if err := p.Order.Validate(); err != nil {
		return nil, err
	}
	trainer, err := p.Kernels.NewSGD(p.Matrix, p.Config, p.Schemes...)
	if err != nil {
		return nil, err
	}
	p.Batch = max(1, p.Batch)
	rows := min(lapRows, max(32, lapBytes*int64(p.Matrix.Rows())/max(1, p.Matrix.Bytes())))
	r := &Replica[T]{SGD: trainer, plan: p, lap: max(1, rows/int64(p.Batch))}
	r.Random = rand.New(source(p.Seed, number, callerStream))
	r.draws = make([]int32, int(r.lap)*p.Batch)
	r.lap *= int64(max(1, p.Hogwild*hogwildLaps))
	for thread := range max(1, p.Hogwild) {
		r.samplers = append(r.samplers, newSampler(p.Order, p.Matrix.Rows(), source(p.Seed, number, rowStream+thread)))
	}
	return r, nil
}

// Lap returns how many steps [Replica.Advance] takes between two readings of the clock.
func (r *Replica[T]) Lap() int64 { return r.lap }

// Advance draws the rows for that many more steps and takes them, on the clock.
// Unless the plan is for hogwild it allocates nothing.
func (r *Replica[T]) Advance(ctx context.Context, steps int64) error {
	for steps > 0 {
		if err := ctx.Err(); err != nil {
			return err
		}
		n := min(steps, r.lap)
		var err error
		took := timing.Time(func() { err = r.step(n) })
		if err != nil {
			return err
		}
		r.record(n, took, n == r.lap)
		if r.plan.Progress != nil {
			r.plan.Progress(n)
		}
		steps -= n
	}
	return nil
}

func (r *Replica[T]) step(n int64) error {
	if r.plan.Hogwild > 0 {
		return r.Hogwild(r.plan.Hogwild, n, func(thread int, rows []int32) { r.samplers[thread](rows) })
	}
	draws := r.draws[:int(n)*r.plan.Batch]
	r.samplers[0](draws)
	r.Steps(draws)
	return nil
}

// StepOn takes one lap of steps with each draw replaced by the row of the table that its low
// bits select, and returns their time. It is for timing a few rows, and is not on the replica's stopwatch.
func (r *Replica[T]) StepOn(table *[256]int32) time.Duration {
	return timing.Time(func() {
		r.samplers[0](r.draws)
		draws := r.draws
		for k, row := range draws {
			draws[k] = table[uint8(row)]
		}
		r.Steps(draws)
	})
}

// Read draws the rows for that many steps and only reads them, on one thread. It
// returns the time of the reading alone, which is the floor under the steps'.
func (r *Replica[T]) Read(steps int64) (elapsed time.Duration) {
	for rows := steps * int64(r.plan.Batch); rows > 0; rows -= int64(len(r.draws)) {
		draws := r.draws[:min(rows, int64(len(r.draws)))]
		r.samplers[0](draws)
		elapsed += timing.Time(func() { r.plan.Kernels.ReadRows(r.plan.Matrix, draws) })
	}
	return elapsed
}
