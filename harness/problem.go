package harness

import (
	"context"
	"runtime"
	"runtime/metrics"
	"time"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/internal/moments"
	"github.com/simdsgd/simdsgd/harness/loss"
	"github.com/simdsgd/simdsgd/harness/optimum"
	"github.com/simdsgd/simdsgd/internal/phase"
)

// cachedProblem is a problem, with each costly fact about it kept from the first
// time it is needed. It is measured on the best kernels, whichever ones step.
type cachedProblem[T simdsgd.Float] struct {
	optimum.Problem[T]
	constants *optimum.Constants
	optimum   *optimum.Optimum
	solveTime time.Duration
	exact     *moments.Recursion
}

func newCachedProblem[T simdsgd.Float](m simdsgd.Matrix[T], l loss.Loss, lambda float64) *cachedProblem[T] {
	return &cachedProblem[T]{Problem: optimum.Problem[T]{Kernels: simdsgd.Best[T](), Matrix: m, Loss: l, Lambda: lambda}}
}

func (p *cachedProblem[T]) solve(ctx context.Context, m *monitor) error {
	if p.optimum != nil {
		return nil
	}
	const percent = 100
	m.report(phase.Optimum, 0, percent)
	start := time.Now()
	o, err := optimum.Solve(ctx, p.Problem, optimum.Options{
		Progress: func(fraction float64) { m.report(phase.Optimum, int64(fraction*percent), percent) },
	})
	if err != nil {
		return err
	}
	p.optimum, p.constants, p.solveTime = o, &o.Constants, time.Since(start)
	collectGarbage()
	return nil
}

// stiffness returns [optimum.Constants.Stiffness], without solving for the optimum.
func (p *cachedProblem[T]) stiffness(ctx context.Context) (float64, error) {
	if p.constants == nil {
		constants, err := p.Constants(ctx)
		if err != nil {
			return 0, err
		}
		p.constants = &constants
	}
	return p.constants.Stiffness(), nil
}

// exactMoments returns nil unless the loss is quadratic and the problem small.
func (p *cachedProblem[T]) exactMoments() *moments.Recursion {
	if p.exact == nil && p.Loss.Name == loss.Squared().Name && moments.IsCheap(p.Matrix.Rows(), p.Matrix.Columns()) {
		p.exact = moments.New(p.Matrix, p.Lambda, p.optimum.X)
	}
	return p.exact
}

// objectives returns f at each iterate.
func (p *cachedProblem[T]) objectives(ctx context.Context, iterates [][]float64) ([]float64, error) {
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
