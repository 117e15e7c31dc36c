package optimum

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/blas64"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/loss"
	"github.com/simdsgd/simdsgd/internal/finite"
)

// data is a problem without its element type, and what one pass tells of its rows.
// Its vectors have width elements, zero beyond columns.
type data struct {
	*scanner
	rowOps
	loss           loss.Loss
	lambda         float64
	n              float64
	columns, width int
	startValue     float64 // f(0)

	all           []int32          // 0, 1, 2, …
	labels        []float64        // y_i
	rowSquares    []float64        // ‖a_i‖²
	columnSquares []float64        // the diagonal of Σ
	rowLength     float64          // the root mean square of the rows' stored lengths
	longestRows   [maxShards]int   // the most elements in a row, by shard
	covariance    blas64.Symmetric // Σ, if it has been formed
}

func newData[T simdsgd.Float](ctx context.Context, p Problem[T]) (*data, error) {
	if err := p.check(); err != nil {
		return nil, err
	}
	m, n := p.Matrix, p.Matrix.Rows()
	d := &data{
		scanner: newScanner(ctx, m), rowOps: newRowOps(p), loss: p.Loss, lambda: p.Lambda,
		n: float64(n), columns: m.Columns(), width: m.Width(),
		all: make([]int32, n), labels: make([]float64, n), rowSquares: make([]float64, n),
	}
	d.columnSquares = d.vector()
	total := d.pass(n, d.columnSquares, func(c *chunk) {
		longest := d.longestRows[c.shard]
		for i := c.from; i < c.to; i++ {
			square, length := d.addSquares(c.shard, i, c.sum)
			d.all[i], d.labels[i], d.rowSquares[i] = int32(i), float64(m.Label(i)), square
			longest = max(longest, length)
			c.totals[0] += float64(length) * float64(length)
			c.totals[1] += d.rowSquares[i]
		}
		d.longestRows[c.shard] = longest
		zeros := c.scratch[0][:c.to-c.from]
		clear(zeros)
		c.totals[2] = d.loss.Sum(zeros, d.labels[c.from:c.to])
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
	d.startValue = total[2] / d.n
	if !finite.Is(d.startValue) {
		return nil, errors.New("the loss at the start is not finite in float64: scale the labels down")
	}
	return d, nil
}

// passWork returns the work of one pass over the rows.
func (d *data) passWork() float64 { return d.n * float64(d.rowBytes) }

// allMargins sets z to the margins of x.
func (d *data) allMargins(x, z []float64) {
	d.pass(len(d.all), nil, func(c *chunk) { d.margins(d.all[c.from:c.to], x, z[c.from:c.to]) })
}

func (d *data) vector() []float64 { return simdsgd.Aligned[float64](d.width) }
