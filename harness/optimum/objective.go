package optimum

import (
	"context"
	"fmt"
	"math/bits"
	"slices"

	"github.com/simdsgd/simdsgd"
)

// One pass over the rows serves about panelBytes of iterates: with more, they fall
// out of the cache, which costs more than another pass.
const (
	panelBytes  = 4 << 20
	minIterates = 4  // share the cost of reading the rows, however wide they are
	maxIterates = 64 // keeps a chunk's margins in the cache too
)

// Objectives returns f at each iterate, which has one element for each column.
// Many iterates share each pass over the rows. An iterate that is not finite
// spoils only its own value.
func Objectives[T simdsgd.Float](ctx context.Context, p Problem[T], iterates [][]float64) ([]float64, error) {
	values, err := rowMeans(ctx, p, iterates, p.Loss.Sum)
	for k := range values {
		values[k] += penalty(p.Lambda, iterates[k])
	}
	return values, err
}

// rowMeans returns, for each iterate, the mean over the rows of the terms that sum adds up for margins z and labels y.
func rowMeans[T simdsgd.Float](ctx context.Context, p Problem[T], iterates [][]float64, sum func(z, y []float64) float64) ([]float64, error) {
	if err := p.check(); err != nil {
		return nil, err
	}
	for k, x := range iterates {
		if len(x) != p.Matrix.Columns() {
			return nil, fmt.Errorf("iterate %d has %d elements for %d columns", k, len(x), p.Matrix.Columns())
		}
	}
	s := newScanner(ctx, p.Matrix)
	panel := p.Kernels.NewPanel(p.Matrix)
	values := make([]float64, 0, len(iterates))
	fitting := min(max(panelBytes/8/p.Matrix.Width(), minIterates), maxIterates)
	perPass := 1 << (bits.Len(uint(fitting)) - 1) // a power of two fills whole SIMD vectors
	for group := range slices.Chunk(iterates, perPass) {
		panel.Set(group...)
		for _, total := range rowSums(s, p, panel, len(group), sum) {
			values = append(values, total/float64(p.Matrix.Rows()))
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// rowSums applies sum to all rows for each of the iterates in the panel, in one pass.
func rowSums[T simdsgd.Float](s *scanner, p Problem[T], panel *simdsgd.Panel[T], iterates int, sum func(z, y []float64) float64) []float64 {
	sums := make([]float64, iterates)
	var margins [maxShards][]float64
	s.pass(p.Matrix.Rows(), sums, func(c *chunk) {
		n := c.to - c.from
		if margins[c.shard] == nil {
			margins[c.shard] = make([]float64, n*iterates) // a shard's first chunk is its longest
		}
		var rows [maxChunk]int32
		z, y := margins[c.shard][:n*iterates], c.scratch[0][:n]
		for k := range y {
			rows[k], y[k] = int32(c.from+k), float64(p.Matrix.Label(c.from+k))
		}
		panel.Margins(rows[:n], z)
		for v := range iterates {
			c.sum[v] += sum(z[v*n:][:n], y)
		}
	})
	return sums
}
