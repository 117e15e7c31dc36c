package content

import (
	"slices"

	"gonum.org/v1/plot/plotter"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/internal/chart"
	"github.com/simdsgd/simdsgd/internal/document"
	"github.com/simdsgd/simdsgd/internal/lists"
)

// kernelColour gives an instruction set the same colour in every chart.
func kernelColour(kernel string) chart.Colour {
	colours := []chart.Colour{chart.Orange, chart.Green, chart.Blue, chart.Purple, chart.Vermillion}
	isa, _ := simdsgd.ParseISA(kernel) // one from a later version looks like Go, and the legend names it
	return colours[int(isa)%len(colours)]
}

func speedSections(files []bench.Named) (sections []document.Section) {
	caches := document.Facts{{Text: "Vertical lines mark the sizes of the caches." + when(len(files) > 1, " Each file has its own dashes, and the first has the labels.")}}
	if charts := sizeCharts(files, true); len(charts) > 0 {
		sections = append(sections, document.Section{Title: "SGD from the L1 cache to memory", Facts: caches, Charts: charts})
	}
	if bars := speedBars(files); len(bars) > 0 {
		sections = append(sections, document.Section{Title: "Steps per second", Bars: bars})
	}
	if charts := sizeCharts(files, false); len(charts) > 0 {
		sections = append(sections, document.Section{Title: "Kernel throughput", Facts: caches, Charts: charts})
	}
	return sections
}

// fileMeasurement is a measurement and the number of its file.
type fileMeasurement struct {
	bench.Measurement
	file int
}

// timedIn lists the measurements of all the files that have a timing, and are to be kept.
func timedIn(files []bench.Named, keep func(bench.Measurement) bool) (all []fileMeasurement) {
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
	timings := timedIn(files, func(m bench.Measurement) bool { return m.Timing != nil && m.Timing.IsStep() == steps })
	for _, same := range lists.GroupBy(timings, func(m fileMeasurement) [2]string { return [2]string{m.Op, m.Timing.Precision} }) {
		ch := chart.Chart{Title: same[0].Op + ", " + same[0].Timing.Precision, X: "bytes of operands", Y: "elements per second"}
		if steps {
			ch = chart.Chart{Title: layoutOf(same[0].Measurement) + ", " + same[0].Timing.Precision, X: "bytes of rows", Y: "steps per second"}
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

// speedBars sets the steps per second of each workload, by file and instruction set, beside its read floor.
func speedBars(files []bench.Named) (charts []document.BarChart) {
	runs := timedIn(files, func(m bench.Measurement) bool { return m.Run != nil })
	workloads := lists.Map(runs, func(m fileMeasurement) bench.Workload { return m.Workload })
	heading := func(m fileMeasurement) string {
		if files[m.file].Method != nil {
			return shapeName(m.Measurement)
		}
		return shortName(m.Workload, commonSettings(workloads))
	}
	for _, same := range lists.GroupBy(runs, heading) {
		var bars []document.Bar
		for _, ofFile := range lists.GroupBy(same, func(m fileMeasurement) int { return m.file }) {
			add := func(name string, c chart.Colour, r harness.Rate) {
				bars = append(bars, document.Bar{Name: join(" in ", name, files[ofFile[0].file].Title()), Value: rate(r), Colour: c, Length: r.Median})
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
		charts = append(charts, document.BarChart{Title: heading(same[0]), Bars: bars})
	}
	return charts
}
