package bench_test

import (
	"cmp"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/dataset"
	"github.com/simdsgd/simdsgd/harness/loss"
	"github.com/simdsgd/simdsgd/harness/sgd"
)

const sweepUnitLines = "Unit cost/plain better=lower\nUnit cost/floor better=lower\n"

const sweepLambda = 1e-4

// sweepData is in the cache and beyond it, in shapes that are not the standard ones.
var sweepData = []struct{ layout, size, spec string }{
	{"dense", "small", "dense:n=900,d=90"},
	{"dense", "large", "dense:n=110000,d=300"},
	{"sparse", "small", "sparse:n=1500,d=5000,nnz=21"},
	{"sparse", "large", "sparse:n=330000,d=150000,nnz=50"},
}

type sweepScheme struct {
	name   string
	models []simdsgd.Scheme
	batch  int
	order  sgd.Order
}

// sweepSchemes has the plain loop first.
var sweepSchemes = []sweepScheme{
	{"constant", []simdsgd.Scheme{{Step: 0.01}}, 1, sgd.Random},
	// The two schedules start small, as they are late in a run: from 1/λ the unbounded losses would diverge.
	{"decay", []simdsgd.Scheme{{Step: 0.01, Decay: 0.01 * sweepLambda}}, 1, sgd.Random},
	{"weighted", []simdsgd.Scheme{{Step: 0.01, Decay: 0.005 * sweepLambda, Average: simdsgd.WeightedAverage}}, 1, sgd.Random},
	{"average", []simdsgd.Scheme{{Step: 0.01, Average: simdsgd.UniformAverage}}, 1, sgd.Random},
	{"batch", []simdsgd.Scheme{{Step: 0.01}}, 16, sgd.Random},
	{"shuffle", []simdsgd.Scheme{{Step: 0.01}}, 1, sgd.Shuffle},
	{"four", []simdsgd.Scheme{{Step: 0.003}, {Step: 0.01}, {Step: 0.03}, {Step: 0.1}}, 1, sgd.Random},
}

// BenchmarkSweep looks for slow paths. For each loss, scheme, precision, layout and
// instruction set, an op is one row. cost/plain is its time over that of the
// plain loop (logistic loss, constant step) on the same instruction set, and
// cost/floor its time over that of only reading the row.
func BenchmarkSweep(b *testing.B) {
	sweep[float32](b, "f32")
	sweep[float64](b, "f64")
}

func sweep[T simdsgd.Float](b *testing.B, precision string) {
	for _, data := range sweepData {
		load := sync.OnceValues(func() (*dataset.Set[T], error) { return dataset.Load[T](b.Context(), data.spec, dataset.Options{}) })
		for _, name := range loss.Names() {
			for _, scheme := range sweepSchemes {
				for _, isa := range simdsgd.Supported() {
					b.Run(fmt.Sprintf("layout=%s/size=%s/loss=%s/scheme=%s/precision=%s/kernel=%v", data.layout, data.size, name, scheme.name, precision, isa), func(b *testing.B) {
						set, err := load()
						if err != nil {
							b.Fatal(err)
						}
						sweepCell(b, sweepReplica(b, set, isa, name, scheme), sweepReplica(b, set, isa, "logistic", sweepSchemes[0]), scheme.batch)
					})
				}
			}
		}
	}
}

// replicas numbers them all apart, so that none finds its rows in the cache where another left them.
var replicas int

func sweepReplica[T simdsgd.Float](b *testing.B, set *dataset.Set[T], isa simdsgd.ISA, lossName string, scheme sweepScheme) *sgd.Replica[T] {
	kernels, err := simdsgd.For[T](isa)
	if err != nil {
		b.Fatal(err)
	}
	l, err := loss.Parse(lossName, 1)
	if err != nil {
		b.Fatal(err)
	}
	replicas++
	r, err := sgd.Plan[T]{
		Config:  simdsgd.Config{Loss: l.Kernel, Lambda: sweepLambda, Batch: scheme.batch},
		Kernels: kernels, Matrix: set.Matrix, Schemes: scheme.models, Order: scheme.order,
	}.NewReplica(replicas)
	if err != nil {
		b.Fatal(err)
	}
	return r
}

// sweepCell takes b.N rows in turns with the plain loop and the floor, so that all three see the same machine.
func sweepCell[T simdsgd.Float](b *testing.B, subject, plain *sgd.Replica[T], batch int) {
	const turn = 1 << 13
	var reads time.Duration
	rows := 0
	b.ResetTimer()
	for ; rows < b.N; rows += turn {
		if err := cmp.Or(subject.Advance(b.Context(), int64(turn/batch)), plain.Advance(b.Context(), turn)); err != nil {
			b.Fatal(err)
		}
		reads += plain.Read(turn)
	}
	own, plains := subject.Elapsed(), plain.Elapsed()
	b.ReportMetric(float64(own)/float64(rows), "ns/op")
	b.ReportMetric(float64(own)/float64(plains), "cost/plain")
	b.ReportMetric(float64(own)/float64(reads), "cost/floor")
}
