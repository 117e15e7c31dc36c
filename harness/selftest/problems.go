package selftest

import (
	"math"
	"math/rand/v2"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/simdsgd/simdsgd"
)

// columns is enough for the unrolled body of every kernel, and leaves a tail.
const columns = 211

// table is labelled rows, as plain slices.
type table struct {
	rows   [][]float64
	labels []float64
	pack   bool // whether to store them in their fastest format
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

// packedTables returns rows that are packed into each of the other formats: bfloat16, and
// sparse rows with a dense head and indices of 16 or 32 bits, in slots or found through offsets.
var packedTables = sync.OnceValue(func() map[string]table {
	with := func(change func(j int, v float64) float64) table {
		d := unevenRows()
		for _, row := range d.rows {
			for j, v := range row {
				row[j] = change(j, v)
			}
		}
		d.pack = true
		return d
	}
	withHead := func(j int, v float64) float64 {
		if j >= 100 && j < 116 {
			return v/2 + 0.1
		}
		return v / 2
	}
	wide := with(withHead)
	wide.rows, wide.labels = wide.rows[11:15], wide.labels[11:15]
	for i, row := range wide.rows {
		wide.rows[i] = append(make([]float64, 1<<16), row...)
	}
	equal := with(withHead)
	equal.rows, equal.labels = equal.rows[len(equal.rows)-2:], equal.labels[len(equal.rows)-2:]
	return map[string]table{
		"8-bit values":   with(func(_ int, v float64) float64 { return math.Round(v*128) / 128 }),
		"a dense head":   with(withHead),
		"many columns":   wide,
		"rows of a size": equal,
	}
})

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
