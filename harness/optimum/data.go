package optimum

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/blas64"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/internal/finite"
	"github.com/simdsgd/simdsgd/harness/loss"
)

// data is a problem without its element type, and what one pass tells of its rows.
// Its vectors have width elements, zero beyond columns.
type data struct {
	*sweeper
	rowOps
	loss           loss.Loss
	lambda         float64
	n              float64
	columns, width int
	start          float64 // f(0)

	all           []int32          // 0, 1, 2, …
	labels        []float64        // y_i
	rowSquares    []float64        // ‖a_i‖²
	columnSquares []float64        // the diagonal of Σ
	rowLength     float64          // the root mean square of the rows' stored lengths
	covariance    blas64.Symmetric // Σ, if it has been formed
}

func newData[T simdsgd.Float](ctx context.Context, p Problem[T]) (*data, error) {
	if err := p.check(); err != nil {
		return nil, err
	}
	m, n := p.Matrix, p.Matrix.Rows()
	d := &data{
		sweeper: newSweeper(ctx, m), rowOps: newRowOps(p), loss: p.Loss, lambda: p.Lambda,
		n: float64(n), columns: m.Columns(), width: m.Width(),
		all: make([]int32, n), labels: make([]float64, n), rowSquares: make([]float64, n),
	}
	d.columnSquares = d.vector()
	total := d.sweep(n, d.columnSquares, func(b *block) {
		for i := b.from; i < b.to; i++ {
			d.all[i], d.labels[i], d.rowSquares[i] = int32(i), float64(m.Label(i)), d.addSquares(i, b.sum)
			length := float64(len(m.Values(i)))
			b.totals[0] += length * length
			b.totals[1] += d.rowSquares[i]
		}
		zeros := b.scratch[0][:b.to-b.from]
		clear(zeros)
		b.totals[2] = d.loss.Sum(zeros, d.labels[b.from:b.to])
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	simdsgd.Scale(1/d.n, d.columnSquares)
	d.rowLength = math.Sqrt(total[0] / d.n)
	if !finite.Is(total[1]) {
		return nil, errors.New("the squares of the rows' values are not finite in float64: scale the data down")
	}
	invalid := func(y float64) bool { return !finite.Is(y) || d.loss.Classifying && math.Abs(y) != 1 }
	if i := slices.IndexFunc(d.labels, invalid); i >= 0 {
		return nil, fmt.Errorf("row %d has the label %v, which the %s loss cannot take", i, d.labels[i], d.loss.Name)
	}
	if d.start = total[2] / d.n; !finite.Is(d.start) {
		return nil, errors.New("the loss at the start is not finite in float64: scale the labels down")
	}
	return d, nil
}

// pass returns the work of one pass over the rows.
func (d *data) pass() float64 { return d.n * float64(d.rowBytes) }

// allMargins sets z to the margins of x.
func (d *data) allMargins(x, z []float64) {
	d.sweep(len(d.all), nil, func(b *block) { d.margins(d.all[b.from:b.to], x, z[b.from:b.to]) })
}

func (d *data) vector() []float64 { return simdsgd.Aligned[float64](d.width) }
