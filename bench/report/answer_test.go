package report

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/harness/bound"
	"github.com/simdsgd/simdsgd/internal/timing"
)

// madeUp returns the standard matrix of a machine whose shapes all take 100 cycles a step.
func madeUp(name string, ghz float64, threads, shapes int) bench.Named {
	f := &bench.File{Machine: bench.Machine{Name: name, GHz: ghz, Caches: bench.Caches{L1: 32 << 10}}, Method: new(bench.Method)}
	one := timing.Summarize([]float64{0.995, 0.998, 1, 1, 1.002, 1.005}).Times(ghz * 1e7)
	inCache := &harness.Comparison{StepsPerSecond: one}
	for shape := range shapes {
		f.AddRuns([]harness.Result{{
			Data: harness.Data{Name: fmt.Sprint("shape", shape)}, Precision: "f32", Kernel: "neon", Status: harness.OK,
			StepsPerSecond: one, InCache: inCache, Limit: "core",
			AllCores: &harness.AllCores{Threads: threads, TotalStepsPerSecond: one.Times(float64(threads)), Scaling: float64(threads), GBPerSecond: 30, InCache: inCache, Limit: "memory"},
			Bounds:   []bound.Report{{Name: "value", Verdict: bound.Holds, Slack: 8}, {Name: "distance", Verdict: bound.Holds, Slack: 2}},
			Curve:    []harness.Checkpoint{{Errors: map[bound.Quantity]harness.Band{bound.Gap: {Mean: 0.002}}}},
		}})
	}
	f.Kernels = []bench.KernelTiming{
		{Op: "Dot", Length: 8, Nanoseconds: []float64{1900}},
		{Op: "DenseStep", Length: 8, Bytes: 8 << 10, Nanoseconds: []float64{20}},
		{Op: "SparseStep", Length: 8, Bytes: 8 << 20, Nanoseconds: []float64{40}},
	}
	return bench.Named{Name: name + ".json", File: f}
}

func compared(t *testing.T, full bool, base bench.Named, others ...bench.Named) string {
	var comparisons []bench.Comparison
	for _, other := range others {
		comparisons = append(comparisons, bench.Compare(base, other))
	}
	return written(t, func(w io.Writer) error { return CompareTable(w, comparisons, full) })
}

func TestMatrixLeadsWithSGD(t *testing.T) {
	f := madeUp("m", 4, 8, 2).File
	table := func() string { return written(t, func(w io.Writer) error { return Table(w, f, false) }) }
	checkMatches(t, table(), `\Am: .*4.00 GHz`, `(?s)40.00M ±\d% on one core, and 320.0M ±\d% on 8.*SGD on all cores.*Kernels`,
		`shape1 +f32 +40.00M ±\d% +25 ns +100 +core +0.002 +12.5% +50%$`, `every bound holds`, `shape1 +f32 +320.0M ±\d% +8.00× +30 +- +memory$`,
		`^  8 KiB +L1 +50.00M +-$`, `^  8 MiB +memory +- +25.00M$`, `Dot +8 +1.9 µs`)
	f.Runs[1].Bounds[0].Verdict = bound.Violated
	if got := table(); strings.Contains(got, "every bound holds") || !strings.Contains(got, "shape1   f32 neon: value violated") {
		t.Errorf("got:\n%s", got)
	}
}

func TestComparisonOpensWithTheAnswer(t *testing.T) {
	for want, other := range map[string]bench.Named{
		"On one core, b runs SGD 1.25× as fast as a (1.24 to 1.26): faster, mostly through clock. On all cores it runs 0.62× as fast (0.62 to 0.63): slower, mostly through cores.": madeUp("b", 4.999, 4, 3),
		"On one core, b runs SGD 1.03× as fast as a (1.02 to 1.04): significant, but under 5%. On":                                                                                  madeUp("b", 4.12, 8, 3),
		"On one core, b runs SGD 1.00× as fast as a (0.99 to 1.01): no significant difference. On":                                                                                  madeUp("b", 4, 8, 3),
	} {
		if got := strings.ReplaceAll(compared(t, false, madeUp("a", 4, 8, 3), other), "\n", " "); !strings.HasPrefix(got, want) {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestComparisonOfTwoIsShort(t *testing.T) {
	a, b := madeUp("a", 4, 8, 100), madeUp("b", 2, 8, 200)
	for range 9 {
		a.Warnings = append(a.Warnings, strings.Repeat("a long warning ", 9))
	}
	b.Warnings = a.Warnings
	short := compared(t, false, a, b)
	if lines := strings.Count(short, "\n"); lines > 60 {
		t.Errorf("%d lines:\n%s", lines, short)
	}
	checkMatches(t, short, `^  shape0 f32 +40.00M +20.00M +0.50× +slower +0.50× +slower +same$`, `Mind\s+the\s+warnings`, `--full shows 82 more`, `100 timings not matched`, `8 more warnings`)
	checkMatches(t, compared(t, true, a, b), `^  shape99 f32 +40.00M`, `^  Dot n=8`, `has no SGD with data\s+shape199`)
}

func TestManyFilesAreRanked(t *testing.T) {
	var others []bench.Named
	for _, threads := range []int{2, 64, 1, 16, 3, 5, 6, 7, 32} {
		others = append(others, madeUp(fmt.Sprint("c", threads), 4, threads, 15))
	}
	text := compared(t, false, madeUp("base", 4, 8, 15), others...)
	checkMatches(t, text, `\AOf 10 files, c64 ranks first on all cores`, `^  1 +c64 +1.00× .* 8.00× +7.92 to 8.08 +faster +cores +15$`, `^  4 +base +1.00× +1.00× +15$`, `^  10 +c1 `)
	if strings.Contains(text, "shape0") {
		t.Errorf("got:\n%s", text)
	}
}

func TestCompareJSON(t *testing.T) {
	base, older := madeUp("a", 4, 8, 1), madeUp("c", 4, 8, 1)
	older.Runs[0].AllCores = nil
	comparisons := []bench.Comparison{bench.Compare(base, madeUp("b", 2, 4, 1)), bench.Compare(base, older)}
	var got struct {
		Summary []struct {
			File     string
			OneCore  *float64 `json:"one_core"`
			AllCores *float64 `json:"all_cores"`
		}
		Rows []struct{ Workload, Finding string }
	}
	text := written(t, func(w io.Writer) error { return CompareJSON(w, comparisons) })
	if err := json.Unmarshal([]byte(text), &got); err != nil || len(got.Summary) != 2 || len(got.Rows) != 8 {
		t.Fatalf("%v: %s", err, text)
	}
	if b, c := got.Summary[0], got.Summary[1]; b.File != "b.json" || math.Abs(*b.OneCore-0.5)+math.Abs(*b.AllCores-0.25) > 1e-12 || c.AllCores != nil || got.Rows[0].Finding != "slower" {
		t.Errorf("got %s", text)
	}
}
