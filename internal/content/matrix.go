package content

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/harness/bound"
	"github.com/simdsgd/simdsgd/internal/document"
	"github.com/simdsgd/simdsgd/internal/lists"
	"github.com/simdsgd/simdsgd/internal/metric"
	"github.com/simdsgd/simdsgd/internal/timing"
)

func methodFacts(file *bench.File) (f document.Facts) {
	if m := file.Method; m != nil {
		f.Add("method", fmt.Sprintf("median and 95%% interval of %s in random order, %s", count(m.Rounds, "round"), cmp.Or(when(m.Pinned, "pinned to one CPU"), "not pinned")))
	}
	return f
}

// sgdSections gives the runs of the standard matrix at a line for each shape: on one core, on all, and by instruction set.
func sgdSections(f *bench.File) []document.Section {
	shapes := runsByWorkload(f)
	if len(shapes) == 0 {
		return nil
	}
	best := lists.Map(shapes, func(same []bench.Measurement) harness.Result { return *same[len(same)-1].Run })
	return []document.Section{oneCoreSection(best, f.Runs), allCoresSection(best), instructionSetSection(shapes)}
}

// runsByWorkload groups the runs of f that differ only in their instruction set.
func runsByWorkload(f *bench.File) [][]bench.Measurement {
	runs := lists.Filter(f.Measurements(), func(m bench.Measurement) bool { return m.Run != nil })
	return lists.GroupBy(runs, bench.Measurement.String)
}

// shapeName names a run of the standard matrix, whose shape decides its other settings.
func shapeName(m bench.Measurement) string { return m.Run.Data.Name + " " + m.Run.Precision }

// meanSpeeds says how fast the runs are in the geometric mean.
func meanSpeeds(runs []harness.Result) string {
	var one, all []harness.Rate
	threads := 0
	for _, r := range runs {
		if r.StepsPerSecond.Median > 0 {
			one = append(one, r.StepsPerSecond)
		}
		if r.AllCores != nil {
			all, threads = append(all, r.AllCores.TotalStepsPerSecond), r.AllCores.Threads
		}
	}
	if len(one) == 0 {
		return ""
	}
	text := "Steps per second, in the geometric mean of " + count(len(one), "shape") + ": " + rate(timing.GeometricMean(one)) + " on one core"
	if len(all) == len(one) {
		text += ", and " + rate(timing.GeometricMean(all)) + " on " + count(threads, "thread")
	}
	return text + "."
}

func oneCoreSection(best, all []harness.Result) document.Section {
	g := document.Grid{Head: [][]string{{"", "", "", "", "", "", "final"}, {"data", "", "steps/s", "a step", "cycles", "limit", "gap"}}, Labels: 2}
	for _, r := range best {
		speed, gap := r.StepsPerSecond, none
		if len(r.Curve) > 0 {
			gap = number(r.Curve[len(r.Curve)-1].Errors[bound.Gap].Mean)
		}
		g.Add(r.Data.Name, r.Precision, rate(speed), figureIf(speed.Median > 0, duration(1/speed.Median)), figureIf(r.Cycles > 0, number(r.Cycles)), r.Limit, gap)
	}
	for _, name := range metric.CoreBounds() {
		g.AddColumn(name, "/ bound", lists.Map(best, func(r harness.Result) string { return shareOfBound(r, name) }))
	}
	g.DropEmptyColumns()
	first := best[0]
	title := fmt.Sprintf("SGD on one core, with kernel %s: %s loss, λ = %v, step %s, %s order", first.Kernel, first.Loss, first.Lambda, first.StepRule, first.Order)
	return document.Section{Title: title, Lead: meanSpeeds(best), Grid: g, Notes: shapeNotes(all, first.Lambda)}
}

// shapeNotes says how each shape departs from the usual λ and size, and whether its bounds hold.
func shapeNotes(all []harness.Result, usualLambda float64) (notes document.Facts) {
	for _, same := range lists.GroupBy(all, func(r harness.Result) string { return r.Data.Name }) {
		texts := append(slices.Clip(same[0].Data.Notes), when(same[0].Lambda != usualLambda, fmt.Sprint("λ = ", same[0].Lambda)))
		for _, r := range same {
			for _, note := range r.Data.Notes {
				ofPrecision := r.Precision + ": " + note
				texts = append(texts, when(!slices.Contains(texts, note) && !slices.Contains(texts, ofPrecision), ofPrecision))
			}
			texts = append(texts, when(doubts(r) != "", r.Precision+" "+r.Kernel+": "+doubts(r)))
		}
		notes.Add(same[0].Data.Name, texts...)
	}
	notes.Add("/ bound", "the error at the end, as a share of that bound")
	if !slices.ContainsFunc(all, func(r harness.Result) bool { return doubts(r) != "" }) {
		notes.Add("verdicts", "every bound holds, on every instruction set")
	}
	return notes
}

// shareOfBound gives the error at the end of a run over one of its bounds.
func shareOfBound(r harness.Result, name string) string {
	for _, b := range r.Bounds {
		if b.Name == name && b.Slack > 0 {
			return digits(100/b.Slack, 3) + "%" + when(b.Vacuous, " (vacuous)")
		}
	}
	return none
}

// doubts lists what keeps a run from showing that all its bounds hold.
func doubts(r harness.Result) string {
	if r.Status != harness.OK {
		return string(r.Status)
	}
	return join(", ", lists.Map(r.Bounds, func(b bound.Report) string { return when(b.Verdict != bound.Holds, b.Name+" "+string(b.Verdict)) })...)
}

func allCoresSection(best []harness.Result) (s document.Section) {
	s.Grid = document.Grid{Head: [][]string{{"data", "", "steps/s", "over one", "GB/s", "of floor", "limit"}}, Labels: 2}
	for _, r := range best {
		if all := r.AllCores; all != nil {
			s.Title = "SGD on all cores: " + count(all.Threads, "independent replica") + " together"
			s.Grid.Add(r.Data.Name, r.Precision, rate(all.TotalStepsPerSecond), ratio(all.Scaling), number(all.GBPerSecond), ofFloor(all.ReadFloor), all.Limit)
		}
	}
	return s
}

func ofFloor(floor *harness.ReadFloor) string {
	if floor == nil {
		return none
	}
	return percent(floor.Fraction)
}

func instructionSetSection(shapes [][]bench.Measurement) document.Section {
	kernel := func(m bench.Measurement) string { return m.Kernel }
	kernels := lists.Distinct(slices.Concat(shapes...), kernel)
	g := document.Grid{Head: [][]string{slices.Concat([]string{"data", ""}, kernels, []string{"over Go", "of floor", "prefetch"})}, Labels: 2}
	for _, same := range shapes {
		rates := cellsUnder(kernels, same, kernel, func(m bench.Measurement) string { return rate(m.Run.StepsPerSecond) })
		best, overGo := same[len(same)-1].Run, none
		if best.PureGo != nil {
			overGo = times(best.PureGo.Ratio)
		}
		g.Add(slices.Concat([]string{best.Data.Name, best.Precision}, rates, []string{overGo, ofFloor(best.ReadFloor), when(best.Prefetch > 0, times(best.Prefetch))})...)
	}
	g.DropEmptyColumns()
	return document.Section{Title: "SGD on one core, by instruction set: steps per second", Grid: g}
}

// timingsOf returns the timings of SGD steps by size, or else those of the kernels.
func timingsOf(f *bench.File, steps bool) []bench.Measurement {
	return lists.Filter(f.Measurements(), func(m bench.Measurement) bool {
		return m.Timing != nil && len(m.Rates) > 0 && m.Timing.IsStep() == steps
	})
}

// layoutOf names the rows of the timing of a step: dense rows for DenseStep.
func layoutOf(m bench.Measurement) string {
	return strings.ToLower(strings.TrimSuffix(m.Op, "Step")) + " rows"
}

func sizeSection(f *bench.File) document.Section {
	layouts, caches := []string{"dense rows", "sparse rows"}, cachesOf(f.Machine)
	g := document.Grid{Head: [][]string{append([]string{"size", "fits in"}, layouts...)}, Labels: 2}
	for _, same := range lists.GroupBy(timingsOf(f, true), func(m bench.Measurement) int64 { return m.Timing.Bytes }) {
		bytes, fitsIn := same[0].Timing.Bytes, when(len(caches) > 0, "memory")
		if i := slices.IndexFunc(caches, func(c cache) bool { return bytes < int64(c.bytes) }); i >= 0 {
			fitsIn = caches[i].name
		}
		rates := cellsUnder(layouts, same, layoutOf, func(m bench.Measurement) string { return rate(m.Rate()) })
		g.Add(append([]string{size(bytes), fitsIn}, rates...)...)
	}
	return document.Section{Title: when(len(g.Rows) > 0, "SGD on one core, by the size of the data: steps per second"), Grid: g}
}

func kernelSection(f *bench.File) document.Section {
	timings := timingsOf(f, false)
	heading := func(m bench.Measurement) string { return m.Timing.Precision + " " + m.Kernel }
	callTime := func(m bench.Measurement) string {
		return fmt.Sprintf("%s%5s", duration(1/m.Rate().Median), spread(m.Rate()))
	}
	headings := lists.Distinct(timings, heading)
	g := document.Grid{Head: [][]string{append([]string{"", "length"}, headings...)}, Labels: 1}
	for _, ofOp := range lists.GroupBy(timings, func(m bench.Measurement) string { return m.Op }) {
		for _, same := range lists.GroupBy(ofOp, func(m bench.Measurement) int { return m.Timing.Length }) {
			g.Add(append([]string{same[0].Op, humanize.Comma(int64(same[0].Timing.Length))}, cellsUnder(headings, same, heading, callTime)...)...)
		}
	}
	return document.Section{Title: when(len(timings) > 0, "Kernels: the time of a call"), Grid: g}
}
