package report

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/harness/bound"
	"github.com/simdsgd/simdsgd/internal/chart"
	"github.com/simdsgd/simdsgd/internal/lists"
)

// kernelColour gives an instruction set the same colour in every chart.
func kernelColour(kernel string) chart.Colour {
	colours := []chart.Colour{chart.Orange, chart.Green, chart.Blue, chart.Purple, chart.Vermillion}
	isa, _ := simdsgd.ParseISA(kernel) // one from a later version looks like Go, and the legend names it
	return colours[int(isa)%len(colours)]
}

func byStep(values map[int64]float64) (line plotter.XYs) {
	for _, step := range slices.Sorted(maps.Keys(values)) {
		line = append(line, plotter.XY{X: float64(step), Y: values[step]})
	}
	return line
}

// errorCharts draws each error of a run against steps, under its bounds.
func errorCharts(r harness.Result) (charts []chart.Chart) {
	for _, c := range curvesOf(r, true) {
		ch := chart.Chart{Title: c.name + ": " + c.meaning, X: "steps", Y: c.name}
		ch.Add(chart.Series{Name: "measured, with the replicas' range", Colour: chart.Blue, Line: byStep(c.measured), Low: byStep(c.low), High: byStep(c.high)})
		ch.Add(chart.Series{Name: "exact", Colour: chart.Black, Dash: 2, Line: byStep(c.exact)})
		for i, b := range c.bounds {
			ch.Add(chart.Series{Name: b.Name + " bound", Colour: []chart.Colour{chart.Vermillion, chart.Purple, chart.Orange}[i%3], Dash: 1 + 2*(i%2), Line: byStep(limits(b))})
		}
		charts = append(charts, ch)
	}
	return charts
}

// timeChart draws the gap against seconds for runs of one workload on different instruction sets.
func timeChart(runs []harness.Result) chart.Chart {
	ch := chart.Chart{Title: "gap against time", X: "seconds", Y: "gap"}
	if runs[0].Models > 1 { // the clock is that of all the models
		return ch
	}
	line := func(r harness.Result, stretch float64) (line plotter.XYs) {
		for _, at := range r.Curve {
			line = append(line, plotter.XY{X: at.Seconds * stretch, Y: float64(at.Errors[bound.Gap].Mean)})
		}
		return line
	}
	if r := runs[0]; hasPureGo(r) {
		ch.Add(chart.Series{Name: "go, estimated from its rate", Colour: kernelColour("go"), Dash: 2, Line: line(r, r.PureGo.Ratio)})
	}
	for i, r := range runs {
		ch.Add(chart.Series{Name: r.Kernel, Colour: kernelColour(r.Kernel), Dash: len(runs) - 1 - i, Line: line(r, 1)})
	}
	return ch
}

// fileMeasurement is a measurement and the number of its file.
type fileMeasurement struct {
	bench.Measurement
	file int
}

func measurementsOf(files []bench.Named, keep func(bench.Measurement) bool) (all []fileMeasurement) {
	for i, f := range files {
		for _, m := range f.Measurements() {
			if len(m.Rates) > 0 && keep(m) {
				all = append(all, fileMeasurement{m, i})
			}
		}
	}
	return all
}

// sizeCharts draws speed against the size of the operands, for the steps of SGD or else for each kernel.
func sizeCharts(files []bench.Named, steps bool) (charts []chart.Chart) {
	timings := measurementsOf(files, func(m bench.Measurement) bool { return m.Timing != nil && m.Timing.IsStep() == steps })
	for _, same := range lists.GroupBy(timings, func(m fileMeasurement) [2]string { return [2]string{m.Op, m.Timing.Precision} }) {
		ch := chart.Chart{Title: same[0].Op + ", " + same[0].Timing.Precision, X: "bytes of operands", Y: "elements per second"}
		if steps {
			ch = chart.Chart{Title: layoutOf(same[0].Op) + ", " + same[0].Timing.Precision, X: "bytes of rows", Y: "steps per second"}
		}
		for _, points := range lists.GroupBy(same, func(m fileMeasurement) [2]any { return [2]any{m.file, m.Kernel} }) {
			m := points[0]
			s := chart.Series{Name: join(" in ", m.Kernel, files[m.file].Title()), Colour: kernelColour(m.Kernel), Dash: m.file}
			for _, m := range points {
				speed := m.Rate().Median
				if !steps {
					speed *= float64(m.Timing.Length)
				}
				s.Line = append(s.Line, plotter.XY{X: float64(m.Timing.Bytes), Y: speed})
			}
			ch.Add(s)
		}
		for i, f := range files {
			for _, c := range cachesOf(f.Machine) {
				if !slices.ContainsFunc(ch.Marks, func(m chart.Mark) bool { return m.X == float64(c.bytes) }) {
					ch.Marks = append(ch.Marks, chart.Mark{X: float64(c.bytes), Label: when(i == 0, c.name), Dash: i})
				}
			}
		}
		charts = append(charts, ch)
	}
	return charts
}

// bar is one speed among those of a workload.
type bar struct {
	Heading     string // above the first bar of a workload
	Name, Value string
	Colour      chart.Colour
	rate        float64
	Percent     float64 // of the longest
}

// speedBars sets the steps per second of each workload, by file and instruction set, beside its read floor.
func speedBars(files []bench.Named) (groups [][]bar) {
	runs := measurementsOf(files, func(m bench.Measurement) bool { return m.Run != nil })
	var workloads []bench.Workload
	for _, m := range runs {
		workloads = append(workloads, m.Workload)
	}
	heading := func(m fileMeasurement) string {
		if files[m.file].Method != nil {
			return shapeName(m.Measurement)
		}
		return shortName(m.Workload, commonSettings(workloads))
	}
	for _, same := range lists.GroupBy(runs, heading) {
		var bars []bar
		for _, ofFile := range lists.GroupBy(same, func(m fileMeasurement) int { return m.file }) {
			add := func(name string, c chart.Colour, r harness.Rate) {
				bars = append(bars, bar{Name: join(" in ", name, files[ofFile[0].file].Title()), Value: rate(r), Colour: c, rate: r.Median})
			}
			if r := *ofFile[0].Run; hasPureGo(r) {
				add("go", kernelColour("go"), r.PureGo.StepsPerSecond)
			}
			for _, m := range ofFile {
				add(m.Kernel, kernelColour(m.Kernel), m.Run.StepsPerSecond)
			}
			if floor := ofFile[len(ofFile)-1].Run.ReadFloor; floor != nil {
				add("read floor", chart.Grey, floor.StepsPerSecond)
			}
		}
		longest := 0.0
		for _, b := range bars {
			longest = max(longest, b.rate)
		}
		for i := range bars {
			bars[i].Percent = math.Round(1000*bars[i].rate/longest) / 10
		}
		bars[0].Heading = heading(same[0])
		groups = append(groups, bars)
	}
	return groups
}
