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
	"github.com/simdsgd/simdsgd/internal/timing"
)

func TestShapesFitTheMachine(t *testing.T) {
	if !slices.Equal(shapesWithin(math.MaxInt64), standardShapes) {
		t.Error("a large machine does not get the standard shapes")
	}
	const budget = 200 << 20
	var total int64
	for i, s := range shapesWithin(budget) {
		total += s.bytes()
		if scaled := s.spec() != standardShapes[i].spec(); scaled != (len(s.notes()) > 0) || scaled != (standardShapes[i].bytes() > budget) {
			t.Errorf("%s has the notes %q", s.spec(), s.notes())
		}
	}
	if total > budget || total < budget/2 {
		t.Errorf("the shapes take %d bytes", total)
	}
}

// smallMatrix has every kernel at one length, and SGD on a dense and a sparse shape.
func smallMatrix() Matrix {
	return Matrix{Quick: true, Memory: 8 << 20, Filter: regexp.MustCompile(`/n=54/precision=f64|(d=54|nnz=73)/.*f32`)}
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
	if want := m.Names(); len(want) != 7*len(simdsgd.Supported()) || !slices.Equal(slices.Sorted(slices.Values(names)), slices.Sorted(slices.Values(want))) {
		t.Errorf("timed %q, listed %q", names, want)
	}
	for _, r := range f.Runs {
		if r.Status != harness.OK || len(r.Bounds) < 3 || r.Failed() || r.ReadFloor == nil || (r.PureGo == nil) != (r.Kernel == "go") ||
			math.Abs(r.Throughput.RowsPerSecond/r.StepsPerSecond.Median-1) > 1e-9 || !strings.Contains(r.Data.Notes[0], "scaled down") {
			t.Errorf("got %+v", r)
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
	run := matrixRun{file: f, rounds: 2, sample: time.Millisecond}
	sleeper := Kernel{Prepare: func() func(int) { return func(calls int) { time.Sleep(time.Duration(calls) * time.Millisecond) } }}
	if err := run.runGroup(t.Context(), Group{Kernels: []Kernel{sleeper}}); err != nil {
		t.Fatal(err)
	}
	if samples := f.Kernels[0].Nanoseconds; len(samples) != 2 || slices.Min(samples) < 1e5 {
		t.Errorf("calls of a millisecond took %v nanoseconds", samples)
	}
}

type countingReplica struct {
	Replica
	steps int64
}

func (r *countingReplica) Advance(_ context.Context, steps int64) error {
	r.steps += steps
	return nil
}

func TestStepper(t *testing.T) {
	var r countingReplica
	Stepper(&r)(7)
	if r.steps != 7 {
		t.Errorf("it took %d steps", r.steps)
	}
}

func TestResultsComeFromTheInterleavedTimings(t *testing.T) {
	data := harness.Data{Rows: 10, Bytes: 400, Nonzeros: 50}
	r := shapeTimings{
		runs:  []harness.Result{{Data: data, Kernel: "go"}, {Data: data, Kernel: "avx2"}},
		steps: []*timing.Task{{Rates: []float64{1e8}}, {Rates: []float64{3e8}}},
		floor: &timing.Task{Rates: []float64{4e8}},
	}.results()[1]
	got := []float64{r.StepsPerSecond.Median, r.Throughput.GBPerSecond, r.Throughput.GFLOPsPerSecond, r.ReadFloor.GBPerSecond, r.ReadFloor.Fraction, r.PureGo.Ratio}
	if want := []float64{3e8, 12, 6, 16, 0.75, 3}; !floats.EqualApprox(got, want, 1e-12) {
		t.Errorf("got %v, want %v", got, want)
	}
}
