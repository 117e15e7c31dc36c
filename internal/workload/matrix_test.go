package workload

import (
	"context"
	"errors"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/harness/bound"
	"github.com/simdsgd/simdsgd/internal/baseline"
	"github.com/simdsgd/simdsgd/internal/machine"
	"github.com/simdsgd/simdsgd/internal/timing"
)

func specs(m Matrix) (all []string) {
	for _, s := range shapesIn[float64](m, "f64") {
		all = append(all, s[0].shape.spec())
	}
	return all
}

func TestEveryMachineWith8GiBHasTheSameMatrix(t *testing.T) {
	const reported = 7400 << 20 // what the system leaves of 8 GiB
	small, large := Matrix{Memory: reported / 2}, Matrix{Memory: 1 << 40}
	if !slices.Equal(slices.Sorted(slices.Values(small.Names())), slices.Sorted(slices.Values(large.Names()))) || len(small.Groups()) <= len(large.Groups()) {
		t.Errorf("%d benchmarks in %d groups, against %d in %d", len(small.Names()), len(small.Groups()), len(large.Names()), len(large.Groups()))
	}
}

// Older result files have these shapes.
func TestShapesKeepTheirNames(t *testing.T) {
	for quick, want := range map[bool]string{
		false: "dense:n=581012,d=54 dense:n=2000,d=128 dense:n=60000,d=784 dense:n=100000,d=2000 sparse:n=677399,d=47236,nnz=73 sparse:n=1000000,d=1000000,nnz=39",
		true:  "dense:n=145253,d=54 dense:n=2000,d=128 dense:n=7500,d=784 dense:n=3125,d=2000 sparse:n=84674,d=47236,nnz=73 sparse:n=125000,d=1000000,nnz=39",
	} {
		if got := strings.Join(specs(Matrix{Quick: quick, Memory: 4 << 30}), " "); got != want {
			t.Errorf("got %s", got)
		}
	}
}

func TestGroupsFitTheBudget(t *testing.T) {
	const budget = 400 << 20
	for _, g := range (Matrix{Memory: budget}).Groups() {
		bytes := 0.0
		for _, w := range g.Shapes {
			s := w[0].shape
			bytes += s.size()
			if s.halved > 0 && (s.size() < budget/4 || len(s.notes()) == 0) {
				t.Errorf("%s has the notes %q", s.spec(), s.notes())
			}
		}
		if bytes > budget/2 || slices.ContainsFunc(g.Kernels, func(k Kernel) bool { return k.Bytes > budget/3 }) {
			t.Errorf("a group has %v bytes of rows, or too large a kernel", bytes)
		}
	}
}

func TestNoCoreBoundIsVacuousInAQuickMatrix(t *testing.T) {
	if testing.Short() {
		t.Skip("runs every shape")
	}
	m := Matrix{Quick: true, Memory: 1 << 30}
	for _, shape := range append(shapesIn[float32](m, "f32"), shapesIn[float32](m, "bf16")...) {
		o, err := shape[len(shape)-1].Run(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		for _, b := range o.Result.Bounds {
			if b.Core && (b.Vacuous || b.Verdict != bound.Holds) {
				t.Errorf("%s: %s %s, vacuous %v", o.Result.Data.Name, b.Name, b.Verdict, b.Vacuous)
			}
		}
	}
}

// smallMatrix has every kernel at one length, a step at one size, and SGD on a dense and a sparse shape.
func smallMatrix() Matrix {
	return Matrix{Quick: true, Memory: 8 << 20, Filter: regexp.MustCompile(`/n=54/precision=f64|Step/n=32/|(d=54|nnz=12,values=ones)/.*f32`)}
}

func TestMatrixRun(t *testing.T) {
	m, f := smallMatrix(), bench.NewFile()
	var shares []float64
	m.Progress = func(share float64) { shares = append(shares, share) }
	if err := m.Run(t.Context(), f); err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, timed := range f.Measurements() {
		names = append(names, timed.Name())
		if len(timed.Rates) != f.Method.Rounds {
			t.Errorf("%s has %d samples", timed.Name(), len(timed.Rates))
		}
	}
	if want := m.Names(); len(want) != 2+7*len(simdsgd.Supported()) || !slices.Equal(slices.Sorted(slices.Values(names)), slices.Sorted(slices.Values(want))) {
		t.Errorf("timed %q, listed %q", names, want)
	}
	for _, r := range f.Runs {
		if r.Status != harness.OK || len(r.Bounds) < 3 || r.Failed() || r.ReadFloor == nil || (r.PureGo == nil) != (r.Kernel == "go") ||
			math.Abs(r.Throughput.RowsPerSecond/r.StepsPerSecond.Median-1) > 1e-9 || !strings.Contains(r.Data.Notes[0], "scaled down") {
			t.Errorf("got %+v", r)
		}
		best := r.Kernel == simdsgd.Selected().String()
		if (r.AllCores != nil) != best || (r.Limit != "") != best || r.Prefetch == 0 || r.Threads != 1 || math.Abs(r.Cycles*r.StepsPerSecond.Median/f.Machine.GHz/1e9-1) > 1e-9 {
			t.Fatalf("got %+v", r)
		}
		if all := r.AllCores; best && (all.Threads != len(machine.Allowed().CPUs) || len(all.TotalStepsPerSecond.Samples) != f.Method.Rounds || all.Limit == "") {
			t.Errorf("on all cores: %+v", all)
		}
	}
	if !slices.IsSorted(shares) || math.Abs(shares[len(shares)-1]-1) > 1e-9 {
		t.Errorf("progress went %v", shares)
	}
}

func TestMatrixKeepsWhatIsFinished(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	m, f := smallMatrix(), bench.NewFile()
	m.Progress = func(float64) { cancel() } // after the first row
	if err := m.Run(ctx, f); !errors.Is(err, context.Canceled) || len(f.Runs) != 1 || f.Runs[0].Status != harness.OK || len(f.Kernels) != 0 {
		t.Errorf("got %v, with %d runs and %d kernels", err, len(f.Runs), len(f.Kernels))
	}
}

func TestWeightsOnManyCoresStayWithinTheBudget(t *testing.T) {
	small, err := sgdOn[float32](standardShapes[1].within(0), "f32", 100)[0].Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var sizes []int
	shapeOf := func(columns int) shapeTimings {
		newTeam := func(threads int) (*baseline.Team, error) {
			sizes = append(sizes, threads*columns)
			return small.NewTeam(1) // stands in for them all
		}
		return shapeTimings{best: Outcome{Result: harness.Result{Data: harness.Data{Name: "x", StoredColumns: columns}, Precision: "f32"}, NewTeam: newTeam}}
	}
	f := &bench.File{Method: new(bench.Method)}
	run := matrixRun{file: f, cpus: slices.Repeat(machine.Allowed().CPUs[:1], 192), weightBytes: 2 << 30, rounds: 1}
	run.progress = func(float64) { sizes = append(sizes, 0) } // marks a round
	if err := run.timeAllCores(t.Context(), []shapeTimings{shapeOf(1e6), shapeOf(10), shapeOf(2e6), shapeOf(1e6)}); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(sizes, []int{192e6, 1920, 0, 192e6, 0}) || !slices.Equal(f.Warnings, []string{"x in f32 is not timed on all cores: that needs --memory 14GiB"}) {
		t.Errorf("weights and rounds %v, warnings %q", sizes, f.Warnings)
	}
}

func TestWarnOfLoad(t *testing.T) {
	for _, c := range []struct {
		cores    int
		busy     float64
		warnings int
	}{{4, 0.4, 0}, {4, 0.6, 1}, {64, 6, 0}, {64, 7, 1}} {
		f := &bench.File{Machine: bench.Machine{Cores: c.cores}}
		warnOfLoad(f, c.busy)
		if len(f.Warnings) != c.warnings {
			t.Errorf("%v of %d cores: %q", c.busy, c.cores, f.Warnings)
		}
	}
}

func TestEachLoopCallsItsKernel(t *testing.T) {
	var k simdsgd.Kernels[float64]
	x, z := []float64{1 / tiny}, []float64{5}
	sparse, _ := simdsgd.NewSparse(1, []int32{0}, x)
	y := make([]float64, 1)
	for name, c := range map[string]struct {
		loop       func(int)
		y, product float64 // after three calls, from y = 1
	}{
		"Dot":        {dots(k, z, y), 1, 5},
		"Axpy":       {axpys(k, x, y), 4, 0},
		"AxpyDot":    {axpyDots(k, x, y, z), 4, 20},
		"SparseDot":  {sparseDots(k, sparse, y), 1, 1 / tiny},
		"SparseAxpy": {sparseAxpys(k, sparse, y), 4, 0},
	} {
		y[0], sink = 1, 0
		c.loop(3)
		if !floats.EqualApprox([]float64{y[0], sink}, []float64{c.y, c.product}, 1e-9) {
			t.Errorf("%s left y = %v and the product %v", name, y[0], sink)
		}
	}
}

func TestKernelTimesAreInNanoseconds(t *testing.T) {
	f := &bench.File{Method: new(bench.Method)}
	run := matrixRun{file: f, cpus: machine.Allowed().CPUs, rounds: 2, sample: time.Millisecond}
	sleeper := Kernel{Prepare: func(context.Context) (func(int), error) {
		return func(calls int) { time.Sleep(time.Duration(calls) * time.Millisecond) }, nil
	}}
	if err := run.runGroup(t.Context(), Group{Kernels: []Kernel{sleeper}}); err != nil {
		t.Fatal(err)
	}
	if samples := f.Kernels[0].Nanoseconds; len(samples) != 2 || slices.Min(samples) < 1e5 {
		t.Errorf("calls of a millisecond took %v nanoseconds", samples)
	}
}

func TestResultsComeFromTheInterleavedTimings(t *testing.T) {
	at := func(rate float64) *timing.Task { return &timing.Task{Rates: []float64{rate}} }
	run := func(kernel string) harness.Result {
		return harness.Result{Data: harness.Data{Rows: 10, Bytes: 400}, Batch: 1, Kernel: kernel, Curve: []harness.Checkpoint{{Step: 6e8}}}
	}
	s := shapeTimings{
		runs: []harness.Result{run("go"), run("avx2")}, steps: []*timing.Task{at(1e8), at(3e8)}, floor: at(4e8), inCache: at(3e8),
		threads: 4, allSteps: at(6e8), allFloor: at(6e8), allInCache: at(12e8),
	}
	r := s.results()[1]
	all := r.AllCores
	got := []float64{r.StepsPerSecond.Median, r.Curve[0].Seconds, r.ReadFloor.Fraction, r.PureGo.Ratio, all.Scaling, all.GBPerSecond, all.ReadFloor.Fraction, all.InCache.Ratio}
	if want := []float64{3e8, 2, 0.75, 3, 2, 24, 1, 0.5}; !floats.EqualApprox(got, want, 1e-12) || r.Limit != "core" || all.Limit != "memory" {
		t.Errorf("got %v with the limits %q and %q, want %v", got, r.Limit, all.Limit, want)
	}
}
