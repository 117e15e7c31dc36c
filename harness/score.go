package harness

import (
	"context"

	"gonum.org/v1/gonum/stat"

	"github.com/simdsgd/simdsgd/harness/optimum"
	"github.com/simdsgd/simdsgd/harness/sgd"
	"github.com/simdsgd/simdsgd/internal/phase"
)

// score sets the fit of each model's last answers beside that of the optimum.
func (e *experiment[T]) score(ctx context.Context, t trial, saved [][]sgd.Saved) error {
	name := "R²"
	if e.problem.Loss.Classifying {
		name = "accuracy"
	}
	return e.during(ctx, phase.Measure, func(ctx context.Context) error {
		for j, m := range t.models {
			if m.divergence != nil {
				continue
			}
			scores, err := optimum.Scores(ctx, e.problem.Problem, append(mapped(saved[j], m.answer), e.problem.optimum.X))
			if err != nil {
				return err
			}
			replicas := len(saved[j])
			m.score = &Score{name, Number(stat.Mean(scores[:replicas], nil)), Number(scores[replicas])}
		}
		return nil
	})
}
