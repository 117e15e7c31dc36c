package bench

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/internal/lists"
	"github.com/simdsgd/simdsgd/internal/timing"
)

// Measurement is one timed thing in a file, a run or a kernel, in the form that the two share.
type Measurement struct {
	Workload
	Kernel string
	Rates  []float64 // steps or calls per second; none if the run ended before it was timed

	// One of these is set.
	Run    *harness.Result
	Timing *KernelTiming
}

// Name is the name of the Go benchmark for the same thing, without "Benchmark".
func (m Measurement) Name() string {
	return m.String() + "/kernel=" + strings.Map(benchmarkRune, m.Kernel)
}

// Rate returns the median of the rates, with its interval.
func (m Measurement) Rate() harness.Rate { return timing.Summarize(m.Rates) }

// Workload is the work that is timed, whichever instruction set does it.
type Workload struct {
	Op       string    // SGD, or the name of a kernel
	Settings []Setting // the first is the subject: the data, or the length
}

// Setting is one part of the name of a workload.
type Setting struct{ Key, Value string }

// String returns the workload in the key=value form that benchstat can take apart.
func (w Workload) String() string {
	name := strings.Map(benchmarkRune, w.Op)
	for _, s := range w.Settings {
		name += "/" + strings.Map(benchmarkRune, s.Key+"="+s.Value)
	}
	return name
}

// benchmarkRune replaces what would end a benchmark's name, or one part of it.
func benchmarkRune(r rune) rune {
	if r == ' ' || r == '/' || !unicode.IsPrint(r) {
		return '_'
	}
	return r
}

// Measurements lists the runs of f and then its kernel timings. No two runs have
// one name: the data of a later one is numbered, as by [File.AddRuns].
func (f *File) Measurements() []Measurement {
	var all []Measurement
	named := map[string]bool{}
	for i := range f.Runs {
		r := &f.Runs[i]
		rates := r.StepsPerSecond.Samples
		if len(rates) == 0 && r.StepsPerSecond.Median > 0 {
			rates = []float64{r.StepsPerSecond.Median}
		}
		m := Measurement{Workload: workloadOf(*r), Kernel: r.Kernel, Rates: rates, Run: r}
		for n := 2; named[m.Name()]; n++ {
			m.Settings[0].Value = numbered(r.Data.Name, n)
		}
		named[m.Name()] = true
		all = append(all, m)
	}
	for i := range f.Kernels {
		k := &f.Kernels[i]
		w := Workload{k.Op, []Setting{{"n", strconv.Itoa(k.Length)}, {"precision", k.Precision}}}
		rates := lists.Map(k.Nanoseconds, func(ns float64) float64 { return 1e9 / ns })
		all = append(all, Measurement{Workload: w, Kernel: k.Kernel, Rates: rates, Timing: k})
	}
	return all
}

// numbered names the nth data set of one name, and nameNumber matches what it adds.
func numbered(name string, n int) string { return fmt.Sprintf("%s#%d", name, n) }

var nameNumber = regexp.MustCompile(`(#\d+)+$`)

// workloadOf leaves out the seed and the replicas, which repeat the work without changing it.
func workloadOf(r harness.Result) Workload {
	w := Workload{Op: "SGD"}
	add := func(shown bool, key string, value any) {
		if shown {
			w.Settings = append(w.Settings, Setting{key, fmt.Sprint(value)})
		}
	}
	byRule := r.StepRule != harness.Fixed && r.StepRule != ""
	add(true, "data", r.Data.Name)
	for _, option := range slices.Sorted(maps.Keys(r.Data.Reading)) {
		add(true, option, r.Data.Reading[option])
	}
	add(true, "loss", r.Loss)
	add(r.Delta != 0, "delta", r.Delta)
	add(true, "lambda", r.Lambda)
	add(byRule, "step", r.StepRule)
	add(!byRule, "step", r.Step)
	add(true, "steps", r.Steps)
	add(r.Order != "random", "order", r.Order)
	add(r.Batch > 1, "batch", r.Batch)
	add(r.Average, "average", true)
	add(r.Models > 1, "models", r.Models)
	add(r.Threads > 1, "threads", r.Threads)
	add(r.Hogwild, "hogwild", true)
	add(true, "precision", r.Precision)
	return w
}
