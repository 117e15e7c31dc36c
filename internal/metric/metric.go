// Package metric holds what go test -bench and sgdbench --benchfmt both print, so that benchstat can set them side by side.
package metric

import (
	"fmt"
	"slices"

	"golang.org/x/perf/benchfmt"

	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/harness/bound"
)

// Of returns the figures on the benchmark line of a sample with the given rate.
func Of(m bench.Measurement, rate float64) []benchfmt.Value {
	values := []benchfmt.Value{{Value: 1e9 / rate, Unit: "ns/op"}}
	if m.Timing != nil && !m.Timing.IsStep() {
		return append(values, benchfmt.Value{Value: rate * float64(m.Timing.Bytes) / 1e6, Unit: "MB/s"})
	}
	values = append(values, benchfmt.Value{Value: rate, Unit: "steps/s"})
	if m.Run == nil {
		return values
	}
	for _, b := range m.Run.Bounds {
		if slices.Contains(CoreBounds(), b.Name) && b.Slack > 0 {
			values = append(values, benchfmt.Value{Value: 1 / b.Slack, Unit: boundUnit(b.Name)})
		}
	}
	return values
}

// boundUnit is the unit of the measured error over its bound, at the end of a run.
func boundUnit(name string) string { return name + "/bound" }

// UnitLines tells benchstat which way is better in each unit that it does not know.
func UnitLines() string {
	lines := "Unit steps/s better=higher\n"
	for _, name := range CoreBounds() { // a seed gives the same figure every time
		lines += fmt.Sprintf("Unit %s better=lower assume=exact\n", boundUnit(name))
	}
	return lines
}

// CoreBounds names the bounds whose share is a metric. A result file cannot add to them, since its text could end a line.
func CoreBounds() (names []string) {
	for _, b := range bound.All() {
		if b.Core {
			names = append(names, b.Name)
		}
	}
	return names
}
