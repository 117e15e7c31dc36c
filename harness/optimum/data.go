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
)

// data is a problem without its element type, and what one pass tells of its rows.
// Its vectors have width elements, zero beyond columns.
type data struct {
	*sweeper
	loss           loss.Loss
	lambda         float64
	n              float64
	columns, width int

	all           []int32          // 0, 1, 2, …
	labels        []float64        // y_i
	rowSquares    []float64        // ‖a_i‖²
	columnSquares []float64        // the diagonal of Σ
	rowLength     float64          // the root mean square of the rows' stored lengths
	covariance    blas64.Symmetric // Σ, if it has been formed

	margins func(rows []int32, x, out []float64)
	addRows func(rows []int32, factor, sum []float64)
	// addOuter adds factor[k]·a·aᵀ for each row to sum, whose stride is width.
	// An element off the diagonal is shared in some way with its mirror image.
	addOuter func(rows []int32, factor, sum []float64)
	// oneSidedColumn reports whether y_i·a_ij has one sign, and only one, in some column.
	oneSidedColumn func() bool
}

func newData[T simdsgd.Float](ctx context.Context, p Problem[T]) (*data, error) {
	if err := p.check(); err != nil {
		return nil, err
	}
	m, n := p.Matrix, p.Matrix.Rows()
	d := &data{
		sweeper: newSweeper(ctx, m), loss: p.Loss, lambda: p.Lambda,
		n: float64(n), columns: m.Columns(), width: m.Width(),
		all: make([]int32, n), labels: make([]float64, n), rowSquares: make([]float64, n),
		margins:        func(rows []int32, x, out []float64) { p.Kernels.Margins(m, rows, x, out) },
		addRows:        func(rows []int32, factor, sum []float64) { p.Kernels.AddRows(m, rows, factor, sum) },
		addOuter:       func(rows []int32, factor, sum []float64) { addOuter(p.Kernels, m, rows, factor, sum) },
		oneSidedColumn: func() bool { return oneSidedColumn(ctx, m) },
	}
	d.columnSquares = d.vector()
	total := d.sweep(n, d.columnSquares, func(b *block) {
		for i := b.from; i < b.to; i++ {
			d.all[i], d.labels[i], d.rowSquares[i] = int32(i), float64(m.Label(i)), addSquares(m, i, b.sum)
			length := float64(len(m.Values(i)))
			b.totals[0] += length * length
			b.totals[1] += d.rowSquares[i]
		}
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	simdsgd.Scale(1/d.n, d.columnSquares)
	d.rowLength = math.Sqrt(total[0] / d.n)
	if !finite(total[1]) {
		return nil, errors.New("the squares of the rows' values are not finite in float64: scale the data down")
	}
	invalid := func(y float64) bool { return !finite(y) || d.loss.Classifying && math.Abs(y) != 1 }
	if i := slices.IndexFunc(d.labels, invalid); i >= 0 {
		return nil, fmt.Errorf("row %d has the label %v, which the %s loss cannot take", i, d.labels[i], d.loss.Name)
	}
	return d, nil
}

// pass returns the work of one pass over the rows.
func (d *data) pass() float64 { return d.n * float64(d.rowBytes) }

func (d *data) vector() []float64 { return simdsgd.Aligned[float64](d.width) }

// addSquares adds the square of each element of row i to sum, and returns their total.
func addSquares[T simdsgd.Float](m simdsgd.Matrix[T], i int, sum []float64) (total float64) {
	if sparse, ok := m.(*simdsgd.SparseMatrix[T]); ok {
		for j, v := range sparse.Row(i).All() {
			square := float64(v) * float64(v)
			sum[j] += square
			total += square
		}
		return total
	}
	for j, v := range m.Values(i) {
		square := float64(v) * float64(v)
		sum[j] += square
		total += square
	}
	return total
}

func addOuter[T simdsgd.Float](kernels simdsgd.Kernels[T], m simdsgd.Matrix[T], rows []int32, factor, sum []float64) {
	width := m.Width()
	if sparse, ok := m.(*simdsgd.SparseMatrix[T]); ok {
		var index [maxFactored]int
		var value [maxFactored]float64
		for k, i := range rows {
			seen := 0
			for j, v := range sparse.Row(int(i)).All() {
				index[seen], value[seen] = j, float64(v)
				line, scaled := sum[j*width:][:width], 2*factor[k]*float64(v)
				for e, column := range index[:seen] {
					line[column] += scaled * value[e]
				}
				line[j] += scaled / 2 * float64(v)
				seen++
			}
		}
		return
	}
	var values [maxBlock][]T
	var scaled [maxBlock]float64
	for k, i := range rows {
		values[k] = m.Values(int(i))
	}
	for j := range m.Columns() {
		for k, f := range factor {
			scaled[k] = f * float64(values[k][j])
		}
		kernels.AddRows(m, rows, scaled[:len(rows)], sum[j*width:][:width])
	}
}

func oneSidedColumn[T simdsgd.Float](ctx context.Context, m simdsgd.Matrix[T]) bool {
	const positive, negative = 1, 2
	signs := make([]uint8, m.Columns())
	for i := 0; i < m.Rows() && ctx.Err() == nil; i++ {
		y := m.Label(i)
		for j, v := range m.Entries(i) {
			if y*v > 0 {
				signs[j] |= positive
			} else if y*v < 0 {
				signs[j] |= negative
			}
		}
	}
	return slices.Contains(signs, positive) || slices.Contains(signs, negative)
}
