package optimum

import (
	"context"
	"fmt"
	"slices"

	"github.com/simdsgd/simdsgd"
)

const (
	// panelBytes is about how much of the iterates one pass over the rows serves:
	// with more, they fall out of the cache, which costs more than another pass.
	panelBytes   = 4 << 20
	bundleLength = 4  // the iterates that a panel takes side by side
	maxBundles   = 16 // keeps a block's margins in the cache too
)

// Objectives returns f at each iterate, which has one element for each column.
// Many iterates share each pass over the rows. An iterate that is not finite
// spoils only its own value. progress, unless nil, hears how many are done.
func Objectives[T simdsgd.Float](ctx context.Context, p Problem[T], iterates [][]float64, progress func(done int)) ([]float64, error) {
	if err := p.check(); err != nil {
		return nil, err
	}
	for k, x := range iterates {
		if len(x) != p.Matrix.Columns() {
			return nil, fmt.Errorf("iterate %d has %d elements for %d columns", k, len(x), p.Matrix.Columns())
		}
	}
	s := newSweeper(ctx, p.Matrix)
	panel := p.Kernels.NewPanel(p.Matrix)
	values := make([]float64, 0, len(iterates))
	bundles := min(max(panelBytes/(8*bundleLength)/p.Matrix.Width(), 1), maxBundles)
	for group := range slices.Chunk(iterates, bundles*bundleLength) {
		panel.Set(group...)
		for k, sum := range lossSums(s, p, panel, len(group)) {
			values = append(values, sum/float64(p.Matrix.Rows())+penalty(p.Lambda, group[k]))
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if progress != nil {
			progress(len(values))
		}
	}
	return values, nil
}

// lossSums returns Σ ℓ(a_i·x, y_i) for each of the iterates x in the panel, in one pass.
func lossSums[T simdsgd.Float](s *sweeper, p Problem[T], panel *simdsgd.Panel[T], iterates int) []float64 {
	sums := make([]float64, iterates)
	var margins [maxShards][]float64
	s.sweep(p.Matrix.Rows(), sums, func(b *block) {
		n := b.to - b.from
		if margins[b.shard] == nil {
			margins[b.shard] = make([]float64, n*iterates) // a shard's first block is its longest
		}
		var rows [maxBlock]int32
		z, y := margins[b.shard][:n*iterates], b.scratch[0][:n]
		for k := range y {
			rows[k], y[k] = int32(b.from+k), float64(p.Matrix.Label(b.from+k))
		}
		panel.Margins(rows[:n], z)
		for v := range iterates {
			b.sum[v] += p.Loss.Sum(z[v*n:][:n], y)
		}
	})
	return sums
}
