// Package workload defines the standard matrix, which is what sgdbench bench and
// the Benchmark functions of package bench both time, and runs it.
package workload

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/internal/machine"
)

// Matrix is the standard matrix: each kernel by length, and SGD by shape, on
// every instruction set and in both precisions.
type Matrix struct {
	Quick  bool           // fewer and shorter samples, on smaller data
	Filter *regexp.Regexp // keeps the benchmarks whose names it matches; nil keeps all
	Memory int64          // the bytes to stay within; 0 means half of what is available

	// Progress, if set, is told the share of the work that is done.
	Progress func(share float64)
}

// quickBytes is the most memory that a quick matrix takes.
const quickBytes = 448 << 20

// Group is the benchmarks of one precision, which are in memory and timed together.
type Group struct {
	Kernels []Kernel
	Shapes  [][]SGD // each on its instruction sets, best last
}

// Groups returns the groups that the filter leaves something of. They allocate their data on first use.
func (m Matrix) Groups() []Group {
	groups := []Group{group[float32](m, "f32"), group[float64](m, "f64")}
	return slices.DeleteFunc(groups, func(g Group) bool { return len(g.Kernels)+len(g.Shapes) == 0 })
}

func group[T simdsgd.Float](m Matrix, precision string) (g Group) {
	budget, steps := cmp.Or(m.Memory, machine.AvailableMemory()/2), int64(sgdSteps)
	if m.Quick {
		budget, steps = min(budget, quickBytes), sgdQuickSteps
	}
	leftOut := func(name string) bool { return m.Filter != nil && !m.Filter.MatchString(name) }
	g.Kernels = slices.DeleteFunc(kernels[T](precision, budget/4), func(k Kernel) bool { return leftOut(k.Name()) })
	for _, s := range shapesWithin(budget / 4 * 3) {
		kept := slices.DeleteFunc(sgdOn[T](s, precision, steps), func(w SGD) bool { return leftOut(w.Name) })
		if len(kept) > 0 {
			g.Shapes = append(g.Shapes, kept)
		}
	}
	return g
}

// Names lists the benchmarks that [Matrix.Run] would time.
func (m Matrix) Names() (names []string) {
	for _, g := range m.Groups() {
		for _, k := range g.Kernels {
			names = append(names, k.Name())
		}
		for _, w := range slices.Concat(g.Shapes...) {
			names = append(names, w.Name)
		}
	}
	return names
}

// nameIn returns the name of the only result in f. Benchmarks are named this way,
// so that a name is the same before the timing as in the result file.
func nameIn(f bench.File) string { return f.Measurements()[0].Name() }
