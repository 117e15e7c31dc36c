package bench_test

import (
	"context"
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/internal/baseline"
	"github.com/simdsgd/simdsgd/internal/metric"
	"github.com/simdsgd/simdsgd/internal/workload"
)

// TestMain shortens the default -benchtime, since there are over a thousand benchmarks.
func TestMain(m *testing.M) {
	if err := flag.Set("test.benchtime", "40ms"); err != nil {
		panic(err)
	}
	flag.Parse()
	if flag.Lookup("test.bench").Value.String() != "" {
		fmt.Print(metric.UnitLines(), sweepUnitLines)
	}
	m.Run()
}

func BenchmarkDot(b *testing.B)        { benchmarkKernel(b, "Dot") }
func BenchmarkAxpy(b *testing.B)       { benchmarkKernel(b, "Axpy") }
func BenchmarkAxpyDot(b *testing.B)    { benchmarkKernel(b, "AxpyDot") }
func BenchmarkSparseDot(b *testing.B)  { benchmarkKernel(b, "SparseDot") }
func BenchmarkSparseAxpy(b *testing.B) { benchmarkKernel(b, "SparseAxpy") }
func BenchmarkDenseStep(b *testing.B)  { benchmarkKernel(b, "DenseStep") }
func BenchmarkSparseStep(b *testing.B) { benchmarkKernel(b, "SparseStep") }

func benchmarkKernel(b *testing.B, op string) {
	for _, g := range (workload.Matrix{}).Groups() {
		for _, k := range g.Kernels {
			if k.Op != op {
				continue
			}
			b.Run(subName(k.Name()), func(b *testing.B) {
				call, err := k.Prepare(b.Context())
				if err != nil {
					b.Fatal(err)
				}
				b.ResetTimer()
				call(b.N)
				reportMetrics(b, bench.Measurement{Timing: &k.KernelTiming})
			})
		}
	}
}

// BenchmarkSGD times single steps. Beside them it reports the measured error
// over each core bound, at the end of an experiment on the same instruction set.
func BenchmarkSGD(b *testing.B) {
	for _, g := range (workload.Matrix{}).Groups() {
		for _, shape := range g.Shapes {
			for _, w := range shape {
				benchmarkSGD(b, w)
			}
			clear(shape) // lets go of its data
		}
	}
}

func benchmarkSGD(b *testing.B, w workload.SGD) {
	var outcome workload.Outcome
	var team *baseline.Team
	b.Run(subName(w.Name), func(b *testing.B) {
		if team == nil { // this function is called again for each b.N
			var err error
			outcome, err = w.Run(b.Context())
			if err != nil || outcome.Result.Failed() {
				b.Fatalf("error %v, verdicts %+v", err, outcome.Result.Bounds)
			}
			team, err = outcome.NewTeam(1)
			if err != nil {
				b.Fatal(err)
			}
		}
		b.ResetTimer()
		if err := team.Advance(context.Background(), int64(b.N)); err != nil {
			b.Fatal(err)
		}
		reportMetrics(b, bench.Measurement{Run: &outcome.Result})
	})
}

func reportMetrics(b *testing.B, timed bench.Measurement) {
	b.StopTimer()
	for _, m := range metric.Of(timed, float64(b.N)/b.Elapsed().Seconds()) {
		b.ReportMetric(m.Value, m.Unit)
	}
}

// subName is a benchmark's name below its function.
func subName(name string) string {
	_, rest, _ := strings.Cut(name, "/")
	return rest
}
