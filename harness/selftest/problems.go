package selftest

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/simdsgd/simdsgd"
)

// columns is enough for the unrolled body of every kernel, and leaves a tail.
const columns = 211

// table is labelled rows, as plain slices.
type table struct {
	rows   [][]float64
	labels []float64
}

// axes is two orthonormal vectors, on 138 and 73 of the columns. SGD from 0 on
// rows in their span takes the steps of the two-column problem, so its known
// values test long rows.
var axes = func() (axes [2][]float64) {
	random := rand.New(rand.NewPCG(1, 1))
	axes = [2][]float64{make([]float64, columns), make([]float64, columns)}
	for k, j := range random.Perm(columns) {
		axes[k/138][j] = (0.5 + random.Float64()) * float64(1-2*random.IntN(2))
	}
	for _, axis := range axes {
		floats.Scale(1/floats.Norm(axis, 2), axis)
	}
	return axes
}()

// embed returns the point with the given coordinates on the axes.
func embed(point []float64) []float64 {
	x := make([]float64, columns)
	for j, coordinate := range point {
		floats.AddScaled(x, coordinate, axes[j])
	}
	return x
}

func (d table) embedded() table {
	wide := table{labels: d.labels}
	for _, row := range d.rows {
		wide.rows = append(wide.rows, embed(row))
	}
	return wide
}

// unevenRows returns unit rows with from none to all of the columns, and labels ±1.
func unevenRows() table {
	random := rand.New(rand.NewPCG(2, 2))
	var d table
	for i, count := range []int{0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 33, 64, 67, 129, 200, columns} {
		row := make([]float64, columns)
		for _, j := range random.Perm(columns)[:count] {
			row[j] = random.NormFloat64()
		}
		if count > 0 {
			floats.Scale(1/floats.Norm(row, 2), row)
		}
		d.rows, d.labels = append(d.rows, row), append(d.labels, float64(1-2*(i%2)))
	}
	return d
}

func denseMatrix[T simdsgd.Float](d table) simdsgd.Matrix[T] {
	m := must(simdsgd.NewDenseMatrix[T](len(d.rows), len(d.rows[0])))
	for i, row := range d.rows {
		value := make([]T, len(row))
		for j, v := range row {
			value[j] = T(v)
		}
		m.SetRow(i, value, T(d.labels[i]))
	}
	return m
}

func sparseMatrix[T simdsgd.Float](d table) simdsgd.Matrix[T] {
	n := len(d.rows)
	counts, indices, values := make([]int32, n), make([][]int32, n), make([][]T, n)
	for i, row := range d.rows {
		for j, v := range row {
			if v != 0 {
				counts[i]++
				indices[i], values[i] = append(indices[i], int32(j)), append(values[i], T(v))
			}
		}
	}
	m := must(simdsgd.NewSparseMatrix[T](len(d.rows[0]), counts))
	for i := range n {
		must(m, m.SetRow(i, indices[i], values[i], T(d.labels[i])))
	}
	return m
}
