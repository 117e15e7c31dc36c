package harness

import (
	"context"
	"runtime"
	"runtime/metrics"
	"time"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/bound"
	"github.com/simdsgd/simdsgd/harness/loss"
	"github.com/simdsgd/simdsgd/harness/optimum"
)

// problem is an objective, with each costly fact about it kept from the first
// time it is needed. It is measured on the best kernels, whichever ones step.
type problem[T simdsgd.Float] struct {
	optimum.Problem[T]
	constants *optimum.Constants
	optimum   *optimum.Optimum
	solveTime time.Duration
	exact     *bound.Exact
}

func newProblem[T simdsgd.Float](m simdsgd.Matrix[T], l loss.Loss, lambda float64) *problem[T] {
	return &problem[T]{Problem: optimum.Problem[T]{Kernels: simdsgd.Best[T](), Matrix: m, Loss: l, Lambda: lambda}}
}

func (p *problem[T]) solve(ctx context.Context, m *monitor) error {
	if p.optimum != nil {
		return nil
	}
	const percent = 100
	m.report(Solving, 0, percent)
	start := time.Now()
	o, err := optimum.Solve(ctx, p.Problem, optimum.Options{
		Progress: func(fraction float64) { m.report(Solving, int64(fraction*percent), percent) },
	})
	if err != nil {
		return err
	}
	p.optimum, p.constants, p.solveTime = o, &o.Constants, time.Since(start)
	collectGarbage()
	return nil
}

// stiffness returns L_max, or for a loss with a kink that of the squared loss.
// Its inverse is the scale of the largest useful step.
func (p *problem[T]) stiffness(ctx context.Context) (float64, error) {
	if p.constants == nil {
		constants, err := optimum.Measure(ctx, p.Problem)
		if err != nil {
			return 0, err
		}
		p.constants = &constants
	}
	if p.Loss.Smooth() {
		return p.constants.LMax, nil
	}
	return p.constants.A*p.constants.A + p.Lambda, nil
}

// exactMoments returns nil unless the loss is quadratic and the problem small.
func (p *problem[T]) exactMoments() *bound.Exact {
	if p.exact == nil && p.Loss.Name == loss.Squared().Name && bound.ExactIsCheap(p.Matrix.Rows(), p.Matrix.Columns()) {
		p.exact = bound.NewExact(p.Matrix, p.Lambda, p.optimum.X)
	}
	return p.exact
}

// objectives returns f at each iterate.
func (p *problem[T]) objectives(ctx context.Context, iterates [][]float64) ([]float64, error) {
	defer collectGarbage()
	return optimum.Objectives(ctx, p.Problem, iterates)
}

// collectGarbage collects once the heap has grown by a sixteenth. Left alone, the
// garbage would grow as large as the data, and be collected while a clock runs.
func collectGarbage() {
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(heap)
	if live, all := heap[0].Value.Uint64(), heap[1].Value.Uint64(); all > live+max(live/16, 8<<20) {
		runtime.GC()
	}
}
