package optimum

import (
	"context"
	"slices"

	"github.com/simdsgd/simdsgd"
)

// rowOps is float64 arithmetic on the rows of a matrix, whatever its layout and element type.
type rowOps interface {
	margins(rows []int32, x, out []float64)
	addRows(rows []int32, factor, sum []float64)
	// margin and addRow are those for a single row, given as a list of one. They overwrite scratch[0].
	margin(row []int32, x, scratch []float64) float64
	addRow(row []int32, factor float64, sum, scratch []float64)
	// addSquares adds the square of each element of row i to sum, and returns their total.
	addSquares(i int, sum []float64) float64
	// addOuter adds factor[k]·a·aᵀ for each row to sum, whose stride is the width.
	// An element off the diagonal is shared in some way with its mirror image.
	addOuter(rows []int32, factor, sum []float64)
	// oneSidedColumn reports whether y_i·a_ij has one sign, and only one, in some column.
	oneSidedColumn(ctx context.Context) bool
}

func newRowOps[T simdsgd.Float](p Problem[T]) rowOps {
	general := &kernelRows[T]{p.Kernels, p.Matrix}
	if m, ok := p.Matrix.(*simdsgd.SparseMatrix[T]); ok {
		return &sparseRows[T]{general, m}
	}
	return general
}

// kernelRows does the work with the kernels. Its addSquares and addOuter need dense rows.
type kernelRows[T simdsgd.Float] struct {
	kernels simdsgd.Kernels[T]
	matrix  simdsgd.Matrix[T]
}

func (r *kernelRows[T]) margins(rows []int32, x, out []float64) {
	r.kernels.Margins(r.matrix, rows, x, out)
}

func (r *kernelRows[T]) addRows(rows []int32, factor, sum []float64) {
	r.kernels.AddRows(r.matrix, rows, factor, sum)
}

func (r *kernelRows[T]) margin(row []int32, x, scratch []float64) float64 {
	r.margins(row, x, scratch[:1])
	return scratch[0]
}

func (r *kernelRows[T]) addRow(row []int32, factor float64, sum, scratch []float64) {
	scratch[0] = factor
	r.addRows(row, scratch[:1], sum)
}

func (r *kernelRows[T]) addSquares(i int, sum []float64) (total float64) {
	values := r.matrix.Values(i)
	for ; len(values) >= 4 && len(sum) >= 4; values, sum = values[4:], sum[4:] {
		a, b, c, d := float64(values[0]), float64(values[1]), float64(values[2]), float64(values[3])
		a, b, c, d = a*a, b*b, c*c, d*d
		sum[0], sum[1], sum[2], sum[3] = sum[0]+a, sum[1]+b, sum[2]+c, sum[3]+d
		total += (a + b) + (c + d)
	}
	for j, v := range values {
		square := float64(v) * float64(v)
		sum[j] += square
		total += square
	}
	return total
}

func (r *kernelRows[T]) addOuter(rows []int32, factor, sum []float64) {
	var values [maxChunk][]T
	for k, i := range rows {
		values[k] = r.matrix.Values(int(i))
	}
	var used [maxChunk]int32
	var scaled [maxChunk]float64
	width := r.matrix.Width()
	for j := range r.matrix.Columns() {
		count := 0
		for k, f := range factor {
			v := values[k][j]
			if used[count], scaled[count] = rows[k], f*float64(v); v != 0 {
				count++
			}
		}
		r.addRows(used[:count], scaled[:count], sum[j*width:][:width])
	}
}

func (r *kernelRows[T]) oneSidedColumn(ctx context.Context) bool {
	const positive, negative = 1, 2
	signs := make([]uint8, r.matrix.Columns())
	for i := 0; i < r.matrix.Rows() && ctx.Err() == nil; i++ {
		y := r.matrix.Label(i)
		for j, v := range r.matrix.Entries(i) {
			if y*v > 0 {
				signs[j] |= positive
			} else if y*v < 0 {
				signs[j] |= negative
			}
		}
	}
	return slices.Contains(signs, positive) || slices.Contains(signs, negative)
}

// sparseRows loops over a single row itself: that costs less than setting up a kernel.
type sparseRows[T simdsgd.Float] struct {
	*kernelRows[T]
	sparse *simdsgd.SparseMatrix[T]
}

func (r *sparseRows[T]) margin(row []int32, x, _ []float64) (z float64) {
	for j, v := range r.sparse.Row(int(row[0])).All() {
		z += float64(v) * x[j]
	}
	return z
}

func (r *sparseRows[T]) addRow(row []int32, factor float64, sum, _ []float64) {
	for j, v := range r.sparse.Row(int(row[0])).All() {
		sum[j] += factor * float64(v)
	}
}

func (r *sparseRows[T]) addSquares(i int, sum []float64) (total float64) {
	for j, v := range r.sparse.Row(i).All() {
		square := float64(v) * float64(v)
		sum[j] += square
		total += square
	}
	return total
}

func (r *sparseRows[T]) addOuter(rows []int32, factor, sum []float64) {
	var index [maxFactored]int
	var value [maxFactored]float64
	width := r.sparse.Width()
	for k, i := range rows {
		seen := 0
		for j, v := range r.sparse.Row(int(i)).All() {
			index[seen], value[seen] = j, float64(v)
			line, scaled := sum[j*width:][:width], 2*factor[k]*float64(v)
			for e, column := range index[:seen] {
				line[column] += scaled * value[e]
			}
			line[j] += scaled / 2 * float64(v)
			seen++
		}
	}
}
