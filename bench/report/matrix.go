package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/harness/bound"
	"github.com/simdsgd/simdsgd/internal/lists"
	"github.com/simdsgd/simdsgd/internal/timing"
)

func methodFacts(file *bench.File) (f facts) {
	if m := file.Method; m != nil {
		f.add("method", fmt.Sprintf("median and 95%% interval of %s in random order, %s", count(m.Rounds, "round"), cmp.Or(when(m.Pinned, "pinned to one CPU"), "not pinned")))
	}
	return f
}

// sgdSections gives the runs of the standard matrix at a line for each shape: on one core, on all, and by instruction set.
func sgdSections(f *bench.File) []section {
	shapes := runsByWorkload(f)
	if len(shapes) == 0 {
		return nil
	}
	var best []harness.Result
	for _, same := range shapes {
		best = append(best, *same[len(same)-1].Run)
	}
	return []section{oneCoreSection(best, f.Runs), allCoresSection(best), instructionSetSection(shapes)}
}

// runsByWorkload groups the runs of f that differ only in their instruction set.
func runsByWorkload(f *bench.File) [][]bench.Measurement {
	runs := slices.DeleteFunc(f.Measurements(), func(m bench.Measurement) bool { return m.Run == nil })
	return lists.GroupBy(runs, func(m bench.Measurement) string { return m.String() })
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

func oneCoreSection(best, all []harness.Result) section {
	g := grid{Head: [][]string{{"", "", "", "", "", "", "final"}, {"data", "", "steps/s", "a step", "cycles", "limit", "gap"}}, Labels: 2}
	core := slices.DeleteFunc(bound.All(), func(b bound.Bound) bool { return !b.Core })
	for _, b := range core {
		g.Head[0], g.Head[1] = append(g.Head[0], b.Name), append(g.Head[1], "/ bound")
	}
	for _, r := range best {
		row := []string{r.Data.Name, r.Precision, rate(r.StepsPerSecond), none, cmp.Or(when(r.Cycles > 0, number(r.Cycles)), none), r.Limit, none}
		if r.StepsPerSecond.Median > 0 {
			row[3] = duration(1 / r.StepsPerSecond.Median)
		}
		if len(r.Curve) > 0 {
			row[6] = number(r.Curve[len(r.Curve)-1].Errors[bound.Gap].Mean)
		}
		for _, b := range core {
			row = append(row, shareOfBound(r, b.Name))
		}
		g.add(row...)
	}
	g.dropEmptyColumns()

	first := best[0]
	var notes facts
	for _, same := range lists.GroupBy(all, func(r harness.Result) string { return r.Data.Name }) {
		texts := append(slices.Clip(same[0].Data.Notes), when(same[0].Lambda != first.Lambda, fmt.Sprint("λ = ", same[0].Lambda)))
		for _, r := range same {
			for _, note := range r.Data.Notes {
				ofPrecision := r.Precision + ": " + note
				texts = append(texts, when(!slices.Contains(texts, note) && !slices.Contains(texts, ofPrecision), ofPrecision))
			}
			texts = append(texts, when(doubts(r) != "", r.Precision+" "+r.Kernel+": "+doubts(r)))
		}
		notes.add(same[0].Data.Name, texts...)
	}
	notes.add("/ bound", "the error at the end, as a share of that bound")
	if !slices.ContainsFunc(all, func(r harness.Result) bool { return doubts(r) != "" }) {
		notes.add("verdicts", "every bound holds, on every instruction set")
	}
	title := fmt.Sprintf("SGD on one core, with kernel %s: %s loss, λ = %v, step %s, %s order", first.Kernel, first.Loss, first.Lambda, first.StepRule, first.Order)
	return section{Title: title, Lead: meanSpeeds(best), Grid: g, Notes: notes}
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
	var list []string
	for _, b := range r.Bounds {
		list = append(list, when(b.Verdict != bound.Holds, b.Name+" "+string(b.Verdict)))
	}
	return join(", ", list...)
}

func allCoresSection(best []harness.Result) (s section) {
	s.Grid = grid{Head: [][]string{{"data", "", "steps/s", "over one", "GB/s", "of floor", "limit"}}, Labels: 2}
	for _, r := range best {
		if all := r.AllCores; all != nil {
			s.Title = "SGD on all cores: " + count(all.Threads, "independent replica") + " together"
			s.Grid.add(r.Data.Name, r.Precision, rate(all.TotalStepsPerSecond), ratio(all.Scaling), number(all.GBPerSecond), ofFloor(all.ReadFloor), all.Limit)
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

func instructionSetSection(shapes [][]bench.Measurement) section {
	var kernels []string
	for _, same := range lists.GroupBy(slices.Concat(shapes...), func(m bench.Measurement) string { return m.Kernel }) {
		kernels = append(kernels, same[0].Kernel)
	}
	g := grid{Head: [][]string{slices.Concat([]string{"data", ""}, kernels, []string{"over Go", "of floor", "prefetch"})}, Labels: 2}
	for _, same := range shapes {
		rates, best, overGo := slices.Repeat([]string{none}, len(kernels)), same[len(same)-1].Run, none
		for _, m := range same {
			rates[slices.Index(kernels, m.Kernel)] = rate(m.Run.StepsPerSecond)
		}
		if best.PureGo != nil {
			overGo = times(best.PureGo.Ratio)
		}
		g.add(slices.Concat([]string{best.Data.Name, best.Precision}, rates, []string{overGo, ofFloor(best.ReadFloor), when(best.Prefetch > 0, times(best.Prefetch))})...)
	}
	g.dropEmptyColumns()
	return section{Title: "SGD on one core, by instruction set: steps per second", Grid: g}
}

// timingsOf returns the timings of SGD steps by size, or else those of the kernels.
func timingsOf(f *bench.File, steps bool) []bench.Measurement {
	return slices.DeleteFunc(f.Measurements(), func(m bench.Measurement) bool {
		return m.Timing == nil || len(m.Rates) == 0 || m.Timing.IsStep() != steps
	})
}

// layoutOf names the rows of the op of a step.
func layoutOf(op string) string {
	return cmp.Or(when(op == "DenseStep", "dense"), "sparse") + " rows"
}

func sizeSection(f *bench.File) (s section) {
	s.Grid = grid{Head: [][]string{{"size", "fits in", layoutOf("DenseStep"), layoutOf("SparseStep")}}, Labels: 2}
	for _, same := range lists.GroupBy(timingsOf(f, true), func(m bench.Measurement) int64 { return m.Timing.Bytes }) {
		bytes, caches := same[0].Timing.Bytes, cachesOf(f.Machine)
		row := []string{size(bytes), when(len(caches) > 0, "memory"), none, none}
		if i := slices.IndexFunc(caches, func(c cache) bool { return bytes < int64(c.bytes) }); i >= 0 {
			row[1] = caches[i].name
		}
		for _, m := range same {
			row[slices.Index(s.Grid.Head[0], layoutOf(m.Op))] = rate(m.Rate())
		}
		s.Title = "SGD on one core, by the size of the data: steps per second"
		s.Grid.add(row...)
	}
	return s
}

func kernelSection(f *bench.File) section {
	timings := timingsOf(f, false)
	return section{Title: when(len(timings) > 0, "Kernels: the time of a call"), Grid: kernelGrid(timings)}
}

func kernelGrid(timings []bench.Measurement) grid {
	heading := func(m bench.Measurement) string { return m.Timing.Precision + " " + m.Kernel }
	g := grid{Head: [][]string{{"", "length"}}, Labels: 1}
	for _, column := range lists.GroupBy(timings, heading) {
		g.Head[0] = append(g.Head[0], heading(column[0]))
	}
	for _, op := range lists.GroupBy(timings, func(m bench.Measurement) string { return m.Op }) {
		for _, line := range lists.GroupBy(op, func(m bench.Measurement) int { return m.Timing.Length }) {
			row := slices.Repeat([]string{none}, len(g.Head[0]))
			row[0], row[1] = line[0].Op, humanize.Comma(int64(line[0].Timing.Length))
			for _, m := range line {
				r := m.Rate()
				row[slices.Index(g.Head[0], heading(m))] = fmt.Sprintf("%s%5s", duration(1/r.Median), spread(r))
			}
			g.add(row...)
		}
	}
	return g
}
