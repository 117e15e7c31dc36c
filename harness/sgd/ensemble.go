package sgd

import (
	"context"
	"math/rand/v2"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/internal/machine"
	"github.com/simdsgd/simdsgd/internal/parallel"
)

// Ensemble moves replicas from checkpoint to checkpoint together. All their
// iterates can then be measured in one pass over the data while no clock runs,
// and a run that is cut short has every replica up to its last checkpoint.
type Ensemble[T simdsgd.Float] struct {
	Replicas []*Replica[T]
	// Saved is indexed by model, then replica. The next Advance overwrites it.
	Saved [][]Saved

	threads int
	probes  []*rand.Rand // nil unless probing
	at      int64
}

// Saved is what one model of one replica leaves at a checkpoint.
type Saved struct {
	Iterate []float64
	Average []float64 // nil unless the scheme averages
	// Probe is an iterate drawn uniformly from the previous checkpoint up to, but
	// without, this one. It gives an unbiased estimate of a mean over all of them.
	Probe []float64
}

// EnsembleBytes returns about the memory that [Plan.NewEnsemble] and its saved iterates would take.
func (p Plan[T]) EnsembleBytes(replicas int, probing bool) float64 {
	const number = 8 // bytes; float32 weights may be widened
	perColumn, perDraw := 0.0, 4.0
	for _, scheme := range p.Schemes {
		perColumn += 2 * number // the weights and the saved iterate
		perDraw += 2 * number
		if probing {
			perColumn += number
		}
		if scheme.Average != simdsgd.NoAverage {
			perColumn += 3 * number // the two parts of the sum, and the saved average
		}
	}
	bytes := perColumn*float64(p.Matrix.Width()) + perDraw*float64(max(lapRows, p.Batch))
	if p.Order == Shuffle {
		bytes += 4 * float64(p.Matrix.Rows())
	}
	return bytes * float64(replicas)
}

// NewEnsemble returns replicas of which that many threads run at once, or as many as there are
// CPUs for. The iterates do not depend on the number of threads.
func (p Plan[T]) NewEnsemble(replicas, threads int, probing bool) (*Ensemble[T], error) {
	e := &Ensemble[T]{threads: min(threads, len(machine.Allowed().CPUs))}
	for range p.Schemes {
		e.Saved = append(e.Saved, make([]Saved, replicas))
	}
	for number := range replicas {
		r, err := p.NewReplica(number)
		if err != nil {
			return nil, err
		}
		e.Replicas = append(e.Replicas, r)
		if probing {
			e.probes = append(e.probes, rand.New(source(p.Seed, number, probeStream)))
		}
	}
	return e, nil
}

// Advance takes every replica to a later step and saves its iterates there. One
// of the threads is the caller's. After an error, only the clocks are of use.
func (e *Ensemble[T]) Advance(ctx context.Context, to int64) error {
	err := parallel.Each(ctx, len(e.Replicas), e.threads, func(i int) error { return e.advance(ctx, i, to) })
	e.at = to
	return err
}

func (e *Ensemble[T]) advance(ctx context.Context, i int, to int64) error {
	r := e.Replicas[i]
	if e.probes != nil {
		if err := r.Advance(ctx, e.probes[i].Int64N(to-e.at)); err != nil {
			return err
		}
		for model, saved := range e.Saved {
			saved[i].Probe = r.Weights(model, saved[i].Probe)
		}
	}
	if err := r.Advance(ctx, to-r.Updates()); err != nil {
		return err
	}
	for model, saved := range e.Saved {
		saved[i].Iterate = r.Weights(model, saved[i].Iterate)
		if r.plan.Schemes[model].Average != simdsgd.NoAverage {
			saved[i].Average = r.Average(model, saved[i].Average)
		}
	}
	return nil
}

// Float32Updates returns the most updates that a model has taken with float32 weights in any replica.
func (e *Ensemble[T]) Float32Updates(model int) (most int64) {
	for _, r := range e.Replicas {
		updates, widened := r.Widened(model)
		if !widened {
			updates = r.Updates()
		}
		most = max(most, updates)
	}
	return most
}
