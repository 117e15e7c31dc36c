package harness

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"runtime/pprof"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/bound"
	"github.com/simdsgd/simdsgd/harness/dataset"
	"github.com/simdsgd/simdsgd/harness/sgd"
	"github.com/simdsgd/simdsgd/internal/lists"
	"github.com/simdsgd/simdsgd/internal/timing"
)

const (
	smallDense  = "dense:n=200,d=6"
	smallSparse = "sparse:n=200,d=300,nnz=5"
)

// quick returns a configuration for short runs, with any changes.
func quick(changes ...func(*Config)) Config {
	c := Config{Lambda: 0.1, Seed: 1, Steps: []int64{5000}, NoBaselines: true, Checkpoints: 10}
	for _, change := range changes {
		change(&c)
	}
	return c
}

func steps(sizes ...float64) []Step { return lists.Map(sizes, FixedStep) }

// tryRun runs on a generator or a file, or on LIBSVM text with " / " between its lines.
func tryRun(ctx context.Context, data string, options dataset.Options, c Config) ([]Result, error) {
	if strings.Contains(data, " ") {
		options.Stdin, data = strings.NewReader(strings.ReplaceAll(data, " / ", "\n")), "-"
	}
	return RunSpec(ctx, data, options, c)
}

func runWith(t *testing.T, data string, options dataset.Options, c Config) []Result {
	t.Helper()
	results, err := tryRun(t.Context(), data, options, c)
	if err != nil {
		t.Fatal(err)
	}
	checkJSON(t, results)
	return results
}

func run(t *testing.T, data string, c Config) Result {
	t.Helper()
	return runWith(t, data, dataset.Options{}, c)[0]
}

func checkJSON(t *testing.T, results []Result) {
	t.Helper()
	text, err := json.Marshal(results)
	if err != nil {
		t.Fatal(err)
	}
	var back []Result
	if err := json.Unmarshal(text, &back); err != nil {
		t.Fatal(err)
	}
	if again, err := json.Marshal(back); err != nil || string(again) != string(text) {
		t.Fatalf("results change on their way through JSON (%v)", err)
	}
}

// holding returns the names of the bounds that hold, and fails on one that is violated or gives no reason.
func holding(t *testing.T, r Result) string {
	t.Helper()
	var names []string
	for _, b := range r.Bounds {
		if b.Verdict == bound.Holds {
			names = append(names, b.Name)
		} else if b.Verdict == bound.Violated || b.Reason == "" {
			t.Errorf("%s, %s: %s is %s: %q", r.Data.Name, r.Loss, b.Name, b.Verdict, b.Reason)
		}
	}
	return strings.Join(names, " ")
}

func weights(r Result) []float64 {
	return lists.Map(r.Weights, func(w Weight) float64 { return w.Value })
}

func TestEachSchemeMeetsItsBounds(t *testing.T) {
	const constant = "value distance mean-gap distance-smooth mean-gap-smooth"
	for name, c := range map[string]struct {
		change func(*Config)
		want   string
	}{
		"auto":          {func(*Config) {}, constant},
		"squared":       {func(c *Config) { c.Loss = "squared" }, constant},
		"squared-hinge": {func(c *Config) { c.Loss = "squared-hinge" }, constant},
		"huber":         {func(c *Config) { c.Loss, c.Delta = "huber", 0.3 }, constant},
		"hinge":         {func(c *Config) { c.Loss = "hinge" }, "distance mean-gap"},
		"horizon":       {func(c *Config) { c.Step = []Step{{Rule: Horizon}} }, constant},
		"batch":         {func(c *Config) { c.Batch = 4 }, constant},
		"average":       {func(c *Config) { c.Average = true }, constant},
		"decay":         {func(c *Config) { c.Step = []Step{{Rule: Decay}} }, "mean-gap-decay"},
		"weighted":      {func(c *Config) { c.Step = []Step{{Rule: Weighted}} }, "weighted-average"},
		"shuffle":       {func(c *Config) { c.Order, c.Step = sgd.Shuffle, steps(0.01) }, "distance-shuffle"},
		"file":          {func(c *Config) { c.Order = sgd.File }, ""},
	} {
		for _, data := range []string{smallDense, smallSparse} {
			r := run(t, data, quick(c.change, func(c *Config) { c.Replicas = 24 }))
			if got := holding(t, r); got != c.want || r.Status != OK || r.Failed() {
				t.Errorf("%s on %s: status %s, and these hold: %s", name, data, r.Status, got)
			}
			if left := (r.Objective.Final - r.Optimum.Value) / (r.Objective.Start - r.Optimum.Value); !(left > 0 && left < 1.0/3) {
				t.Errorf("%s on %s: %.3g of the gap is left", name, data, left)
			}
		}
	}
}

func TestDefaultsShowTheCoreBoundsFalling(t *testing.T) {
	if testing.Short() {
		t.Skip("takes millions of steps")
	}
	for _, data := range DefaultData() {
		c := DefaultConfig()
		c.Threads = 2
		r := run(t, data, c)
		for _, b := range r.Bounds[:3] {
			if b.Verdict != bound.Holds || b.Vacuous || !b.Points[len(b.Points)-1].Judged {
				t.Errorf("%s: %+v", data, b)
			}
		}
	}
}

// convergence returns all of a result that no clock affects.
func convergence(r Result) []any {
	return []any{r.Objective, r.Bounds, r.Weights, r.Ending}
}

func TestThreadsChangeNoNumberAndTheSeedDoes(t *testing.T) {
	for _, order := range []sgd.Order{sgd.Random, sgd.Shuffle} {
		c := quick(func(c *Config) { c.Order, c.Average = order, true })
		one := run(t, smallSparse, c)
		c.Threads = 3
		if !reflect.DeepEqual(convergence(run(t, smallSparse, c)), convergence(one)) {
			t.Errorf("%s: three threads give other numbers than one", order)
		}
		c.Seed++
		if run(t, smallSparse, c).Objective.Final == one.Objective.Final {
			t.Errorf("%s: another seed gives the same numbers", order)
		}
	}
}

func TestASweepIsItsRunsOnSharedRows(t *testing.T) {
	c := quick(func(c *Config) {
		c.Precision, c.Loss, c.Steps = "f64", "squared", []int64{3000, 5000}
		c.Step = append(steps(0.01, 100, 0.1), Step{Rule: Auto}, Step{Rule: Weighted})
	})
	sweep := runWith(t, smallDense, dataset.Options{}, c)
	if len(sweep) != 10 {
		t.Fatalf("%d results, want 10", len(sweep))
	}
	for i, got := range sweep {
		alone := c
		alone.Step, alone.Steps, alone.RateOnly = c.Step[i%5:][:1], c.Steps[i/5:][:1], i%5 != 3
		want := run(t, smallDense, alone)
		if got.Models != 5 || got.Steps != want.Steps || got.Status != want.Status || (got.Status == Diverged) != (i%5 == 1) {
			t.Errorf("run %d has %d models, %d steps and status %s", i, got.Models, got.Steps, got.Status)
		}
		if got.Status == OK {
			checkClose(t, "weights", weights(got), weights(want), 1e-12)
			checkClose(t, "objective", []float64{float64(got.Objective.Final)}, []float64{float64(want.Objective.Final)}, 1e-12)
		}
	}
}

func TestMeasurementsMatchTheExactCurve(t *testing.T) {
	const length = 60
	c := quick(func(c *Config) {
		c.Loss, c.Step, c.Steps, c.Replicas, c.Batch, c.Checkpoints = "squared", steps(0.2), []int64{length}, 2000, 2, 5
	})
	r := run(t, smallDense, c)
	for _, b := range r.Bounds[:2] {
		for j, p := range b.Points {
			band := r.Curve[j].Errors[b.Quantity]
			if exact := float64(*band.Exact); math.Abs(p.Measured-exact) > 2*p.Margin+1e-7 || float64(band.Mean) != p.Measured || j > 0 && !(band.Low < band.Mean && band.Mean < band.High) {
				t.Errorf("%s at step %d: %+v, in the band %+v, beside the exact %v", b.Name, p.Step, p, band, exact)
			}
		}
	}

	// The mean gap is estimated from one iterate in each interval, but must be that of all.
	c.Checkpoints, c.Replicas = 1000, 1
	every := run(t, smallDense, c).Curve
	for _, p := range r.Bounds[2].Points {
		want := 0.0
		for _, checkpoint := range every[:p.Step] {
			want += float64(*checkpoint.Errors[bound.Gap].Exact) / float64(p.Step)
		}
		if math.Abs(p.Measured-want) > 2*p.Margin+1e-7 {
			t.Errorf("the mean gap is %+v, want %v", p, want)
		}
	}
}

func TestFloorIsProportionalToTheStep(t *testing.T) {
	results := runWith(t, smallDense, dataset.Options{}, quick(func(c *Config) {
		c.Step, c.Steps, c.Replicas = steps(1e-4, 0.005, 0.01, 0.04), []int64{20000}, 16
	}))
	laws := FitLaws(results)
	if len(laws) != 1 {
		t.Fatalf("%d laws, want 1", len(laws))
	}
	law := laws[0]
	if law.Name != "floor" || !(law.Low < 1 && 1 < law.High && law.High-law.Low < 0.4) {
		t.Errorf("%+v", law)
	}
	if fitted := lists.Map(law.Points, func(p LawPoint) bool { return p.Fitted }); !slices.Equal(fitted, []bool{false, true, true, true}) || law.Note == "" {
		t.Errorf("only the step that is still falling should be left out: %+v", law)
	}
}

func TestMeanGapFallsAsTheRootOfTheHorizon(t *testing.T) {
	results := runWith(t, smallDense, dataset.Options{}, quick(func(c *Config) {
		c.Step, c.Steps, c.Replicas = []Step{{Rule: Horizon}}, []int64{2000, 8000, 32000}, 16
	}))
	laws := FitLaws(results)
	if len(laws) != 1 || laws[0].Name != "horizon" || !(laws[0].Low < -0.5 && -0.5 < laws[0].High && laws[0].High-laws[0].Low < 0.2) {
		t.Errorf("%+v", laws)
	}
	if laws := FitLaws(results[:1]); laws != nil {
		t.Errorf("one run gives %+v", laws)
	}
}

func TestTimingsAgreeWithEachOther(t *testing.T) {
	r := run(t, smallDense, quick(func(c *Config) { c.NoBaselines, c.Batch, c.Steps = false, 2, []int64{20000} }))
	rate := r.StepsPerSecond
	if len(rate.Samples) != 8 || !(0 < rate.Low && rate.Low <= rate.Median && rate.Median <= rate.High) {
		t.Errorf("rate %+v", rate)
	}
	checkClose(t, "figures per row", []float64{
		r.Throughput.RowsPerSecond / rate.Median,
		r.Throughput.GBPerSecond * 1e9 / r.Throughput.RowsPerSecond,
		r.Throughput.GFLOPsPerSecond * 1e9 / r.Throughput.RowsPerSecond,
		r.ReadFloor.Fraction * r.ReadFloor.GBPerSecond / r.Throughput.GBPerSecond,
		r.PureGo.Ratio * r.PureGo.StepsPerSecond.Median / rate.Median,
	}, []float64{2, float64(r.Data.Bytes) / 200, 4 * 6, 1, 1}, 1e-9)
	if r.ReadFloor.Fraction > 10 { // no target, but a check that both count steps
		t.Errorf("stepping is %v times as fast as only reading", r.ReadFloor.Fraction)
	}
	seconds := lists.Map(r.Curve, func(c Checkpoint) float64 { return c.Seconds })
	if !slices.IsSorted(seconds) || seconds[len(seconds)-1] != timing.Summarize(r.Seconds).Median {
		t.Errorf("the checkpoints are at %v s, and the replicas took %v", seconds, r.Seconds)
	}
}

func TestHogwildsDefaultLengthCanBeTimed(t *testing.T) {
	if testing.Short() {
		t.Skip("takes ten million steps")
	}
	r := run(t, "dense:n=200,d=8", Config{Lambda: 0.01, Replicas: 1, Hogwild: true, Threads: hogwildThreads, NoBaselines: true})
	if len(r.Notes) > 0 {
		t.Errorf("%d steps: %q", r.Steps, r.Notes)
	}
}

func TestHogwild(t *testing.T) {
	r := run(t, smallSparse, quick(func(c *Config) { c.Hogwild, c.Threads = true, hogwildThreads }))
	if left := (r.Objective.Final - r.Optimum.Value) / (r.Objective.Start - r.Optimum.Value); r.Status != OK || !(left < 0.2) {
		t.Errorf("status %s, with %.3g of the gap left", r.Status, left)
	}
	for _, b := range r.Bounds {
		if b.Verdict != bound.NotApplicable || !strings.Contains(b.Reason, "lock-free") {
			t.Errorf("%+v", b)
		}
	}
}

func TestProgressReachesItsTotal(t *testing.T) {
	var phases []Phase
	var last Progress
	runWith(t, smallDense, dataset.Options{}, quick(func(c *Config) {
		c.Loss, c.Step, c.Steps, c.Threads, c.NoBaselines = "squared", steps(100), []int64{2, 5000}, 2, false
		c.Progress = func(p Progress) {
			phases = append(phases, p.Phase)
			if p.Phase == Stepping {
				last = p
			}
		}
	}))
	if want := (Progress{smallDense, Stepping, 8 * 5002, 8 * 5002}); last != want {
		t.Errorf("a diverging run ends at %+v, want %+v", last, want)
	}
	phases = slices.Compact(phases)
	if !slices.Equal(phases[:4], []Phase{Loading, Solving, Stepping, Comparing}) {
		t.Errorf("phases %v", phases)
	}
}

func TestCancellingKeepsWhatIsFinished(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var profile strings.Builder
	results, err := RunSpec(ctx, smallDense, dataset.Options{}, quick(func(c *Config) {
		c.Step, c.Steps, c.Checkpoints, c.Kernel = steps(0.01), []int64{100, 1e12, 100}, 40, "go"
		c.Progress = func(p Progress) {
			if p.Phase == Stepping && p.Done > 100000 {
				cancel()
				if err := pprof.Lookup("goroutine").WriteTo(&profile, 1); err != nil {
					t.Error(err)
				}
			}
		}
	}))
	if !errors.Is(err, context.Canceled) || len(results) != 2 {
		t.Fatalf("%d results and %v", len(results), err)
	}
	checkJSON(t, results)
	cut := results[1]
	if results[0].Status != OK || cut.Status != Interrupted || cut.StepsDone == 0 || cut.StepsDone != cut.Curve[len(cut.Curve)-1].Step {
		t.Errorf("statuses %s and %s, after %d steps", results[0].Status, cut.Status, cut.StepsDone)
	}
	if !strings.Contains(holding(t, cut), "value") || cut.StepsPerSecond.Median == 0 || len(cut.Weights) != 6 {
		t.Errorf("the interrupted run lacks its verdicts, rate or weights: %+v", cut)
	}
	if want := `{"data":"` + smallDense + `", "isa":"go", "phase":"sgd"}`; !strings.Contains(profile.String(), want) {
		t.Errorf("no goroutine has the labels %s", want)
	}
}

// countdown is a context that is cancelled once it has been asked so many times.
type countdown struct {
	context.Context
	left atomic.Int64
}

func (c *countdown) Err() error {
	if c.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

func TestCancellingBetweenExactCurves(t *testing.T) {
	set, err := dataset.Load[float32](t.Context(), smallDense, dataset.Options{})
	if err != nil {
		t.Fatal(err)
	}
	config, ctx := quick(func(c *Config) { c.Loss, c.Step = "squared", steps(0.1, 0.2) }), &countdown{Context: t.Context()}
	ctx.left.Store(math.MaxInt64)
	if _, err := Run(ctx, set, config); err != nil {
		t.Fatal(err)
	}
	ctx.left.Store(math.MaxInt64 - ctx.left.Load() - 1) // cancelled at the last look
	results, err := Run(ctx, set, config)
	if !errors.Is(err, context.Canceled) || len(results) != 2 || results[0].Status != OK || results[1].Status != Interrupted {
		t.Errorf("%+v, %v", results, err)
	}
}

func TestCancellingBeforeAnyStep(t *testing.T) {
	for _, rateOnly := range []bool{false, true} {
		ctx, cancel := context.WithCancel(t.Context())
		results, err := RunSpec(ctx, smallDense, dataset.Options{}, quick(func(c *Config) {
			c.RateOnly = rateOnly
			c.Progress = func(p Progress) {
				if p.Phase == Stepping {
					cancel()
				}
			}
		}))
		cancel()
		checkJSON(t, results)
		if !errors.Is(err, context.Canceled) || len(results) != 1 || results[0].Status != Interrupted || results[0].Objective.Final.Known() {
			t.Errorf("%+v, %v", results, err)
		}
	}
}

func TestADistantStartRaisesC(t *testing.T) {
	r := run(t, "1 1:1 / -1 1:-1", quick(func(c *Config) { c.Loss, c.Start, c.Step = "hinge", []float64{-50}, steps(0.1) }))
	checkClose(t, "BĀ + λ‖x_0‖", []float64{float64(r.Constants.C)}, []float64{1 + 0.1*50}, 1e-12)
}

func TestRunnerSolvesOncePerProblem(t *testing.T) {
	set, err := dataset.Load[float32](t.Context(), smallDense, dataset.Options{})
	if err != nil {
		t.Fatal(err)
	}
	runner := NewRunner(set)
	for i, c := range []struct {
		change func(*Config)
		solves bool
	}{
		{func(c *Config) { c.RateOnly = true }, false},
		{func(*Config) {}, true},
		{func(c *Config) { c.Kernel = simdsgd.Go.String() }, false},
		{func(c *Config) { c.Lambda = 1 }, true},
		{func(c *Config) { c.Lambda, c.Loss = 1, "huber" }, true},
		{func(c *Config) { c.Lambda, c.Loss, c.Delta = 1, "huber", 2 }, true},
	} {
		solved, config := false, quick(c.change)
		config.Progress = func(p Progress) { solved = solved || p.Phase == Solving }
		if _, err := runner.Run(t.Context(), config); err != nil || solved != c.solves {
			t.Errorf("run %d: solved = %v, error %v", i, solved, err)
		}
	}
}

func TestBadConfigurationsAreRefused(t *testing.T) {
	for want, change := range map[string]func(*Config){
		`unknown loss "cubic"`:   func(c *Config) { c.Loss = "cubic" },
		"finite delta":           func(c *Config) { c.Loss, c.Delta = "huber", -1 },
		"lambda is NaN":          func(c *Config) { c.Lambda = math.NaN() },
		`step "-1"`:              func(c *Config) { c.Step = steps(-1) },
		"steps is 0":             func(c *Config) { c.Steps = []int64{0} },
		"not both":               func(c *Config) { c.Epochs = 1 },
		"1e+30 epochs":           func(c *Config) { c.Steps, c.Epochs = nil, 1e30 },
		"replicas is -1":         func(c *Config) { c.Replicas = -1 },
		`unknown order "sorted"`: func(c *Config) { c.Order = "sorted" },
		`precision "f16"`:        func(c *Config) { c.Precision = "f16" },
		`unknown kernel "sse"`:   func(c *Config) { c.Kernel = "sse" },
		"needs lambda > 0":       func(c *Config) { c.Step, c.Lambda = []Step{{Rule: Decay}}, 0 },
		"rate-only skips":        func(c *Config) { c.Step, c.RateOnly = []Step{{Rule: Horizon}}, true },
		"target is -1":           func(c *Config) { c.Target = -1 },
		"a target needs":         func(c *Config) { c.Target, c.RateOnly = 1, true },
		"cannot average":         func(c *Config) { c.Hogwild, c.Average = true, true },
		"step·lambda below 1":    func(c *Config) { c.Hogwild, c.Step = true, steps(10) },
		"2 weights for 6":        func(c *Config) { c.Start = []float64{1, 2} },
		"10000 replicas need":    func(c *Config) { c.Replicas, c.Batch, c.Step = maxReplicas, simdsgd.MaxBatch, steps(1, 2, 3, 4) },
	} {
		if _, err := RunSpec(t.Context(), smallDense, dataset.Options{}, quick(change)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestStepFromText(t *testing.T) {
	var step Step
	for _, text := range []string{"0.01", "auto", "horizon", "decay", "weighted"} {
		if err := step.UnmarshalText([]byte(text)); err != nil || step.String() != text {
			t.Errorf("%q gives %v, %v", text, step, err)
		}
	}
	for _, text := range []string{"", "0", "-1", "inf", "NaN", "1e999", "fixed", "fast"} {
		if step.UnmarshalText([]byte(text)) == nil {
			t.Errorf("%q gives %v", text, step)
		}
	}
}

func TestCheckpoints(t *testing.T) {
	for _, c := range []struct {
		first, last int64
		count       int
		epoch       int64
		want        []int64
	}{
		{1, 1000, 7, 1, []int64{1, 3, 10, 32, 100, 320, 1000}},
		{0, 3, 25, 1, []int64{1, 2, 3}},
		{10, 1234, 1, 1, []int64{1234}},
		{999, 999, 3, 1, []int64{999}},
		{1, 1000, 7, 70, []int64{1, 3, 10, 32, 70, 280, 1000}},
	} {
		if got := geometricSteps(c.first, c.last, c.count, c.epoch); !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

// Result files of different versions and precisions can be compared only if they ran the same experiment.
func TestDefaultLengths(t *testing.T) {
	if testing.Short() {
		t.Skip("solves both built-in problems")
	}
	for i, want := range []int64{1e6, 2e6} {
		for _, precision := range []string{"f32", "f64"} {
			ctx, cancel := context.WithCancel(t.Context())
			c := DefaultConfig()
			c.Precision, c.Progress = precision, func(p Progress) {
				if p.Phase == Stepping {
					cancel()
				}
			}
			results, _ := RunSpec(ctx, DefaultData()[i], dataset.Options{}, c)
			cancel()
			if len(results) != 1 || results[0].Steps != want {
				t.Errorf("%s in %s: got %+v, want %d steps", DefaultData()[i], precision, results, want)
			}
		}
	}
}

// In bf16 the problem is that of the rounded rows, whichever way they are stored.
func TestBFloat16(t *testing.T) {
	run := func(text, precision string, storage dataset.Storage) Result {
		config := DefaultConfig()
		config.Precision, config.Step, config.Steps, config.NoBaselines = precision, []Step{FixedStep(0.1)}, []int64{2000}, true
		results, err := RunSpec(t.Context(), "-", dataset.Options{Stdin: strings.NewReader(text), Storage: storage}, config)
		if err != nil {
			t.Fatal(err)
		}
		return results[0]
	}
	want := run("1.001 1:0.10009765625 2:1\n2.5 2:0.30078125\n-1 1:-1\n", "f32", "")
	for _, storage := range []dataset.Storage{dataset.StorageDense, dataset.StorageSparse} {
		got := run("1.001 1:0.1 2:1.001\n2.5 2:0.3\n-1 1:-1\n", "bf16", storage)
		if got.Precision != "bf16" || !strings.Contains(strings.Join(got.Data.Notes, " "), "bounds are those of the rounded rows") {
			t.Errorf("%s: precision %s, notes %q", storage, got.Precision, got.Data.Notes)
		}
		if math.Abs(float64(got.Optimum.Value-want.Optimum.Value)) > 1e-12 || math.Abs(float64(got.Objective.Final-want.Objective.Final)) > 1e-6 {
			t.Errorf("%s: optimum %v and end %v, want %v and %v", storage, got.Optimum.Value, got.Objective.Final, want.Optimum.Value, want.Objective.Final)
		}
	}
}
