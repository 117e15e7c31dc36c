// Package workload defines the standard matrix, which is what sgdbench bench and
// the Benchmark functions of package bench both time, and runs it.
package workload

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/internal/machine"
)

// Matrix is the standard matrix: each kernel by length and SGD by shape, on
// every instruction set, and SGD by the size of its data.
type Matrix struct {
	Quick  bool           // fewer and shorter samples, on smaller data
	Filter *regexp.Regexp // keeps the benchmarks whose names it matches; nil keeps all
	Memory int64          // the bytes to stay within; 0 means half of what is installed

	// Progress, if set, is told the share of the work that is done.
	Progress func(share float64)
}

// The most bytes that a quick matrix gives to a shape in float64, to the operands of a kernel, and to the rows of a step.
const (
	quickShapeBytes   = 80 << 20
	quickOperandBytes = 112 << 20
	quickStepBytes    = 128 << 20
)

// Group is benchmarks that are in memory together, and are timed in the same rounds.
type Group struct {
	Kernels []Kernel
	Shapes  [][]SGD // each on its instruction sets, best last
}

// budget is the bytes to stay within. Half are for the rows of a group, and a
// quarter each for the operands of its kernels and the weights of its replicas.
func (m Matrix) budget() int64 { return cmp.Or(m.Memory, machine.InstalledMemory()/2) }

// share returns one of so many parts of the budget, and in a quick matrix no more than quickBytes.
func (m Matrix) share(parts, quickBytes int64) int64 {
	if m.Quick {
		return min(m.budget()/parts, quickBytes)
	}
	return m.budget() / parts
}

// Groups returns the groups that the filter leaves something of. They allocate their data on first use.
func (m Matrix) Groups() []Group {
	operandBytes := m.share(4, quickOperandBytes)
	groups := slices.Concat(
		m.group(kernels[float32]("f32", operandBytes), slices.Concat(shapesIn[float32](m, "f32"), shapesIn[float32](m, "bf16"))),
		m.group(kernels[float64]("f64", operandBytes), shapesIn[float64](m, "f64")),
		m.group(stepsBySize(m.share(3, quickStepBytes)), nil),
	)
	return slices.DeleteFunc(groups, func(g Group) bool { return len(g.Kernels)+len(g.Shapes) == 0 })
}

func shapesIn[T simdsgd.Float](m Matrix, precision string) (shapes [][]SGD) {
	steps := int64(sgdSteps)
	if m.Quick {
		steps = sgdQuickSteps
	}
	for _, s := range standardShapes {
		if slices.Contains(strings.Fields(s.precisions), precision) {
			shapes = append(shapes, sgdOn[T](s.within(m.share(2, quickShapeBytes)), precision, steps))
		}
	}
	return shapes
}

// group returns what the filter keeps, as one group if that fits the budget, and otherwise as several.
func (m Matrix) group(kernels []Kernel, shapes [][]SGD) []Group {
	leftOut := func(name string) bool { return m.Filter != nil && !m.Filter.MatchString(name) }
	groups := []Group{{Kernels: slices.DeleteFunc(kernels, func(k Kernel) bool { return leftOut(k.Name()) })}}
	bytes := 0.0
	for _, shape := range shapes {
		shape = slices.DeleteFunc(shape, func(w SGD) bool { return leftOut(w.Name) })
		if len(shape) == 0 {
			continue
		}
		need := shape[0].shape.size()
		bytes += need
		if bytes > float64(m.budget()/2) {
			groups, bytes = append(groups, Group{}), need
		}
		last := &groups[len(groups)-1]
		last.Shapes = append(last.Shapes, shape)
	}
	return groups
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
