// Package metric holds what go test -bench and sgdbench --benchfmt both print, so that benchstat can set them side by side.
package metric

import (
	"fmt"
	"slices"

	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/harness/bound"
)

// Metric is a figure on a line of the Go benchmark format.
type Metric struct {
	Value float64
	Unit  string
}

// Of returns what a benchmark line gives beside ns/op, for a sample with the given rate.
func Of(m bench.Measurement, rate float64) []Metric {
	if m.Timing != nil && !m.Timing.IsStep() {
		return []Metric{{rate * float64(m.Timing.Bytes) / 1e6, "MB/s"}}
	}
	metrics := []Metric{{rate, "steps/s"}}
	if m.Run == nil {
		return metrics
	}
	for _, b := range m.Run.Bounds {
		if slices.Contains(CoreBounds(), b.Name) && b.Slack > 0 {
			metrics = append(metrics, Metric{1 / b.Slack, boundUnit(b.Name)})
		}
	}
	return metrics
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
