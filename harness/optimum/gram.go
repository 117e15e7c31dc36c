package optimum

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
)

// maxFactored is the most columns for which a d × d matrix is formed. Factoring
// one cannot be interrupted, and at this size takes about a tenth of a second.
const maxFactored = 1024

// gram returns (1/n) Σ weight(i)·a_i·a_iᵀ over the given rows.
func (d *data) gram(rows []int32, weight func(i int32) float64) blas64.Symmetric {
	g := blas64.Symmetric{Uplo: blas.Upper, N: d.columns, Stride: d.width, Data: make([]float64, d.columns*d.width)}
	d.pass(len(rows), g.Data, func(c *chunk) {
		rows, factor := rows[c.from:c.to], c.scratch[0][:c.to-c.from]
		for k, i := range rows {
			factor[k] = weight(i)
		}
		d.addOuter(c.shard, rows, factor, c.sum)
	})
	d.work += d.gramWork(len(rows))
	for i := range g.N {
		for j := i; j < g.N; j++ {
			g.Data[i*g.Stride+j] = (g.Data[i*g.Stride+j] + g.Data[j*g.Stride+i]) / (2 * d.n)
		}
	}
	return g
}

// gramWork returns about what [data.gram] costs, in the units of [scanner.work].
func (d *data) gramWork(rows int) float64 {
	return float64(rows) * float64(d.rowBytes) * (1 + d.rowLength/4)
}

// factorWork returns the same of factoring its result.
func (d *data) factorWork() float64 {
	columns := float64(d.columns)
	return columns * columns * (columns/3 + 32)
}
