package harness

import (
	"context"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/bound"
	"github.com/simdsgd/simdsgd/harness/sgd"
	"github.com/simdsgd/simdsgd/internal/lists"
	"github.com/simdsgd/simdsgd/internal/parallel"
)

// An ensemble moves replicas from checkpoint to checkpoint together. All their
// iterates can then be measured in one pass over the data while no clock runs,
// and a run that is cut short has every replica up to its last checkpoint.
type ensemble[T simdsgd.Float] struct {
	replicas []*sgd.Replica[T]
	saved    []snapshot // by model; the next advance overwrites them
	threads  int
	probing  bool
}

// snapshot is the iterates of a model at a checkpoint, by the quantity that is measured there and then by replica.
//
// Gap has the iterate itself, and AverageGap the average if the scheme keeps one. When probing, MeanGap has a
// probe: an iterate drawn uniformly from the previous checkpoint up to, but without, this one.
type snapshot map[bound.Quantity][][]float64

// ensembleBytes returns about the memory that an ensemble and its saved iterates would take.
func ensembleBytes[T simdsgd.Float](plan sgd.Plan[T], replicas int, probing bool) float64 {
	vectors := 0
	for _, scheme := range plan.Schemes {
		vectors += len(newSnapshot(scheme, 0, probing))
	}
	return float64(replicas) * (plan.ReplicaBytes() + 8*float64(vectors)*float64(plan.Matrix.Width()))
}

func newSnapshot(scheme simdsgd.Scheme, replicas int, probing bool) snapshot {
	saved := snapshot{bound.Gap: make([][]float64, replicas)}
	if scheme.Average != simdsgd.NoAverage {
		saved[bound.AverageGap] = make([][]float64, replicas)
	}
	if probing {
		saved[bound.MeanGap] = make([][]float64, replicas)
	}
	return saved
}

// newEnsemble returns replicas at step 0. Their iterates do not depend on the number of threads.
func newEnsemble[T simdsgd.Float](plan sgd.Plan[T], replicas, threads int, probing bool) (*ensemble[T], error) {
	e := &ensemble[T]{threads: threads, probing: probing}
	if plan.Hogwild > 0 { // each replica in turn has all the threads
		e.threads = 1
	}
	for _, scheme := range plan.Schemes {
		e.saved = append(e.saved, newSnapshot(scheme, replicas, probing))
	}
	for number := range replicas {
		r, err := plan.NewReplica(number)
		if err != nil {
			return nil, err
		}
		e.replicas = append(e.replicas, r)
	}
	return e, nil
}

// advance takes every replica to a later step and saves its iterates there. One
// of the threads is the caller's. After an error, only the clocks are of use.
func (e *ensemble[T]) advance(ctx context.Context, to int64) error {
	return parallel.Each(ctx, len(e.replicas), e.threads, func(i int) error {
		r := e.replicas[i]
		if e.probing {
			if err := r.Advance(ctx, r.Random.Int64N(to-r.Updates())); err != nil {
				return err
			}
			e.save(bound.MeanGap, i, r.Weights)
		}
		if err := r.Advance(ctx, to-r.Updates()); err != nil {
			return err
		}
		e.save(bound.Gap, i, r.Weights)
		e.save(bound.AverageGap, i, r.Average)
		return nil
	})
}

// save reads one replica's iterate for each model that measures q.
func (e *ensemble[T]) save(q bound.Quantity, replica int, read func(model int, into []float64) []float64) {
	for model, saved := range e.saved {
		if x := saved[q]; x != nil {
			x[replica] = read(model, x[replica])
		}
	}
}

// widening returns the first update at which any replica widened the weights of a model
// to float64, or nil, and the most updates that any has taken with float32 weights.
func (e *ensemble[T]) widening(model int) (first *int64, float32Updates int64) {
	for _, r := range e.replicas {
		update, widened := r.Widened(model)
		if !widened {
			update = r.Updates()
		} else if first == nil || update < *first {
			first = &update
		}
		float32Updates = max(float32Updates, update)
	}
	return first, float32Updates
}

// seconds returns the time on each replica's clock.
func (e *ensemble[T]) seconds() []float64 {
	return lists.Map(e.replicas, func(r *sgd.Replica[T]) float64 { return r.Elapsed().Seconds() })
}
