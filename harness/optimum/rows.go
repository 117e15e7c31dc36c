package optimum

import (
	"context"
	"slices"
	"sync"

	"github.com/simdsgd/simdsgd"
)

// rowOps is float64 arithmetic on the rows of a matrix, whatever its element type.
// Calls that run at once must name different shards.
type rowOps interface {
	margins(rows []int32, x, out []float64)
	addRows(rows []int32, factor, sum []float64)
	// margin and addRow are those for a single row. No other call may run beside them.
	margin(i int32, x []float64) float64
	addRow(i int32, factor float64, sum []float64)
	// addSquares adds the square of each element of row i to sum, and returns their total and their number.
	addSquares(shard, i int, sum []float64) (total float64, length int)
	// addOuter adds factor[k]·a·aᵀ for each row to sum, whose stride is the width.
	// An element off the diagonal is shared in some way with its mirror image.
	addOuter(shard int, rows []int32, factor, sum []float64)
	// oneSidedColumn reports whether y_i·a_ij has one sign, and only one, in some column.
	oneSidedColumn(ctx context.Context) bool
}

type matrixOps[T simdsgd.Float] struct {
	kernels simdsgd.Kernels[T]
	matrix  simdsgd.Matrix[T]
	// full says that rows have every column. The kernels are then fastest even on
	// one row, while on a few elements a plain loop costs less than calling one.
	full    bool
	readers [maxShards]func(i int) (index []int32, value []T)
	copies  sync.Pool // of *[]T, for the rows that addOuter is working on

	// The arguments of a kernel for a single row.
	row    [1]int32
	number [1]float64
}

func newRowOps[T simdsgd.Float](p Problem[T]) rowOps {
	r := &matrixOps[T]{kernels: p.Kernels, matrix: p.Matrix}
	index, value := r.read(0, 0)
	r.full = len(index) < len(value)
	return r
}

func (r *matrixOps[T]) read(shard, i int) (index []int32, value []T) {
	if r.readers[shard] == nil {
		r.readers[shard] = r.matrix.RowReader()
	}
	return r.readers[shard](i)
}

func (r *matrixOps[T]) margins(rows []int32, x, out []float64) {
	r.kernels.Margins(r.matrix, rows, x, out)
}

func (r *matrixOps[T]) addRows(rows []int32, factor, sum []float64) {
	r.kernels.AddRows(r.matrix, rows, factor, sum)
}

func (r *matrixOps[T]) margin(i int32, x []float64) (z float64) {
	if r.full {
		r.row[0] = i
		r.margins(r.row[:], x, r.number[:])
		return r.number[0]
	}
	index, value := r.read(0, int(i))
	for k, j := range index {
		z += float64(value[k]) * x[j]
	}
	return z
}

func (r *matrixOps[T]) addRow(i int32, factor float64, sum []float64) {
	if r.full {
		r.row[0], r.number[0] = i, factor
		r.addRows(r.row[:], r.number[:], sum)
		return
	}
	index, value := r.read(0, int(i))
	for k, j := range index {
		sum[j] += factor * float64(value[k])
	}
}

func (r *matrixOps[T]) addSquares(shard, i int, sum []float64) (total float64, length int) {
	index, value := r.read(shard, i)
	if r.full {
		return addSquaresInOrder(value, sum), len(value)
	}
	for k, j := range index {
		square := float64(value[k]) * float64(value[k])
		sum[j] += square
		total += square
	}
	return total, len(value)
}

func addSquaresInOrder[T simdsgd.Float](values []T, sum []float64) (total float64) {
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

func (r *matrixOps[T]) addOuter(shard int, rows []int32, factor, sum []float64) {
	if r.full {
		r.addOuterByColumn(shard, rows, factor, sum)
		return
	}
	width := r.matrix.Width()
	for k, i := range rows {
		index, value := r.read(shard, int(i))
		for e, j := range index {
			line, scaled := sum[int(j)*width:][:width], 2*factor[k]*float64(value[e])
			for earlier, v := range value[:e] {
				line[index[earlier]] += scaled * float64(v)
			}
			line[j] += scaled / 2 * float64(value[e])
		}
	}
}

// addOuterByColumn makes line j of the sum in one call of a kernel: it adds the rows, each times its own element j.
func (r *matrixOps[T]) addOuterByColumn(shard int, rows []int32, factor, sum []float64) {
	room, ok := r.copies.Get().(*[]T)
	if !ok {
		room = new([]T)
	}
	defer r.copies.Put(room)
	values := slices.Grow((*room)[:0], len(rows)*r.matrix.Columns())
	for _, i := range rows {
		_, value := r.read(shard, int(i))
		values = append(values, value...)
	}
	*room = values

	var used [maxChunk]int32
	var scaled [maxChunk]float64
	columns, width := r.matrix.Columns(), r.matrix.Width()
	for j := range columns {
		count := 0
		for k, f := range factor {
			v := values[k*columns+j]
			used[count], scaled[count] = rows[k], f*float64(v)
			if v != 0 {
				count++
			}
		}
		r.addRows(used[:count], scaled[:count], sum[j*width:][:width])
	}
}

func (r *matrixOps[T]) oneSidedColumn(ctx context.Context) bool {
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
