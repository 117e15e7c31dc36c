package optimum

import (
	"context"

	"gonum.org/v1/gonum/stat"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/loss"
)

// Scores returns the accuracy of each iterate on the rows if the loss classifies, and
// else its R². A margin of 0 predicts −1. R² is not finite if all labels are equal.
func Scores[T simdsgd.Float](ctx context.Context, p Problem[T], iterates [][]float64) ([]float64, error) {
	if p.Loss.Classifying {
		return rowMeans(ctx, p, iterates, countRight)
	}
	scores, err := rowMeans(ctx, p, iterates, loss.Squared().Sum)
	if err != nil {
		return nil, err
	}
	labels := make([]float64, p.Matrix.Rows())
	for i := range labels {
		labels[i] = float64(p.Matrix.Label(i)) - float64(p.Matrix.Label(0)) // so that equal labels give exactly 0
	}
	variance := stat.PopVariance(labels, nil)
	for k, halfSquare := range scores {
		scores[k] = 1 - 2*halfSquare/variance
	}
	return scores, nil
}

func countRight(z, y []float64) (right float64) {
	for i := range z {
		if (z[i] > 0) == (y[i] > 0) {
			right++
		}
	}
	return right
}
