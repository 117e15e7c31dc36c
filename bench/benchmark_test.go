package bench

import (
	"flag"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness"
)

// TestMain shortens the default -benchtime, since there are over a thousand benchmarks.
func TestMain(m *testing.M) {
	if err := flag.Set("test.benchtime", "40ms"); err != nil {
		panic(err)
	}
	flag.Parse()
	if flag.Lookup("test.bench").Value.String() != "" {
		fmt.Print(UnitLines(), sweepUnitLines)
	}
	m.Run()
}

func BenchmarkDot(b *testing.B)        { benchmarkKernel(b, "Dot") }
func BenchmarkAxpy(b *testing.B)       { benchmarkKernel(b, "Axpy") }
func BenchmarkAxpyDot(b *testing.B)    { benchmarkKernel(b, "AxpyDot") }
func BenchmarkSparseDot(b *testing.B)  { benchmarkKernel(b, "SparseDot") }
func BenchmarkSparseAxpy(b *testing.B) { benchmarkKernel(b, "SparseAxpy") }

func benchmarkKernel(b *testing.B, op string) {
	for _, s := range (Matrix{}).stages() {
		for _, k := range s.kernels {
			if k.Op != op {
				continue
			}
			b.Run(subName(k.workload(), k.Kernel), func(b *testing.B) {
				call := k.prepare()
				b.SetBytes(k.Bytes)
				b.ResetTimer()
				call(b.N)
			})
		}
	}
}

// BenchmarkSGD times single steps. Beside them it reports the measured error
// over each core bound, at the end of an experiment on the same instruction set.
func BenchmarkSGD(b *testing.B) {
	for _, s := range (Matrix{}).stages() {
		for _, shape := range s.shapes {
			load := sync.OnceValues(func() (problem, error) { return shape.load(b.Context()) })
			for _, isa := range shape.isas {
				benchmarkRow(b, subName(shape.workload(), isa.String()), load, isa)
			}
		}
	}
}

func benchmarkRow(b *testing.B, name string, load func() (problem, error), isa simdsgd.ISA) {
	var row sgdRow
	b.Run(name, func(b *testing.B) {
		if row.Status != harness.OK {
			p, err := load()
			if err == nil {
				row, err = p.row(b.Context(), isa)
			}
			if err != nil || row.Failed() {
				b.Fatalf("error %v, verdicts %+v", err, row.Bounds)
			}
		}
		b.ResetTimer()
		stepper(row.replica)(b.N)
		for _, m := range (Measurement{Run: &row.Result}).Metrics(float64(b.N) / b.Elapsed().Seconds()) {
			b.ReportMetric(m.Value, m.Unit)
		}
	})
}

// subName is a benchmark's name below its function.
func subName(w Workload, kernel string) string { return strings.TrimPrefix(w.On(kernel), w.Op+"/") }
