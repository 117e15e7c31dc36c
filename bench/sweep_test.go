package bench_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/dataset"
	"github.com/simdsgd/simdsgd/harness/loss"
	"github.com/simdsgd/simdsgd/harness/sgd"
	"github.com/simdsgd/simdsgd/internal/rows/abi"
)

const sweepUnitLines = "Unit cost/plain better=lower\nUnit cost/floor better=lower\n"

const sweepLambda = 1e-4

// sweepData is every row format, in the cache and beyond it, in shapes that are not the standard ones.
var sweepData = []struct{ layout, size, spec, precisions string }{
	{"dense", "small", "dense:n=900,d=90", "f32 f64 bf16"},
	{"dense", "large", "dense:n=110000,d=300", "f32 f64 bf16"},
	{"sparse", "small", "sparse:n=1500,d=5000,nnz=21", "f32 f64"},
	{"sparse", "large", "sparse:n=330000,d=150000,nnz=50", "f32 f64"},
	{"uneven", "small", "sparse:n=1500,d=5000,nnz=21,spread=0.8", "f32"},
	{"uneven", "large", "sparse:n=330000,d=40000,nnz=50,spread=0.8", "f32"},
	{"scattered", "small", "sparse:n=3500,d=1000000,nnz=21,zipf=0", "f32"},
	{"scattered", "large", "sparse:n=330000,d=2000000,nnz=50,zipf=0", "f32"},
	{"indicator", "small", "sparse:n=9000,d=90,nnz=9,values=ones", "f32"},
	{"indicator", "large", "sparse:n=3000000,d=200,nnz=15,values=ones", "f32"},
}

func loadSweep[T simdsgd.Float](tb testing.TB, spec, precision string) *dataset.Set[T] {
	set, err := dataset.Load[T](tb.Context(), spec, dataset.Options{BFloat16: precision == "bf16"})
	if err != nil {
		tb.Fatal(err)
	}
	return set
}

func TestSweepHasEveryFormat(t *testing.T) {
	formats := map[string]bool{}
	for _, data := range sweepData {
		for precision := range strings.FieldsSeq(data.precisions) {
			switch {
			case data.size != "small":
			case precision == "f64":
				formats[withoutHead(loadSweep[float64](t, data.spec, precision).Matrix.Format())] = true
			default:
				formats[withoutHead(loadSweep[float32](t, data.spec, precision).Matrix.Format())] = true
			}
		}
	}
	if len(formats) != len(abi.Formats) {
		t.Errorf("of %d formats it has %v", len(abi.Formats), formats)
	}
}

// withoutHead drops the count of dense columns from the name of a sparse format.
func withoutHead(format string) string {
	format, _, _ = strings.Cut(format, " and ")
	return format
}

type sweepScheme struct {
	name    string
	models  []simdsgd.Scheme
	batch   int
	order   sgd.Order
	hogwild int
}

// sweepSchemes has the plain loop first.
var sweepSchemes = []sweepScheme{
	{"constant", []simdsgd.Scheme{{Step: 0.01}}, 1, sgd.Random, 0},
	// The two schedules start small, as they are late in a run: from 1/λ the unbounded losses would diverge.
	{"decay", []simdsgd.Scheme{{Step: 0.01, Decay: 0.01 * sweepLambda}}, 1, sgd.Random, 0},
	{"weighted", []simdsgd.Scheme{{Step: 0.01, Decay: 0.005 * sweepLambda, Average: simdsgd.WeightedAverage}}, 1, sgd.Random, 0},
	{"average", []simdsgd.Scheme{{Step: 0.01, Average: simdsgd.UniformAverage}}, 1, sgd.Random, 0},
	{"batch", []simdsgd.Scheme{{Step: 0.01}}, 16, sgd.Random, 0},
	{"shuffle", []simdsgd.Scheme{{Step: 0.01}}, 1, sgd.Shuffle, 0},
	{"file", []simdsgd.Scheme{{Step: 0.01}}, 1, sgd.File, 0},
	{"hogwild", []simdsgd.Scheme{{Step: 0.01}}, 1, sgd.Random, 2},
	{"four", []simdsgd.Scheme{{Step: 0.003}, {Step: 0.01}, {Step: 0.03}, {Step: 0.1}}, 1, sgd.Random, 0},
}

// BenchmarkSweep looks for slow paths. For each loss, scheme, precision, layout and
// instruction set, an op is one row. cost/plain is its time over that of the
// plain loop (logistic loss, constant step) on the same instruction set, and
// cost/floor its time over that of only reading the row.
func BenchmarkSweep(b *testing.B) {
	sweep[float32](b, "f32")
	sweep[float64](b, "f64")
	sweep[float32](b, "bf16")
}

func sweep[T simdsgd.Float](b *testing.B, precision string) {
	for _, data := range sweepData {
		if !slices.Contains(strings.Fields(data.precisions), precision) {
			continue
		}
		var set *dataset.Set[T]
		for _, name := range loss.Names() {
			for _, scheme := range sweepSchemes {
				for _, isa := range simdsgd.Supported() {
					b.Run(fmt.Sprintf("layout=%s/size=%s/loss=%s/scheme=%s/precision=%s/kernel=%v", data.layout, data.size, name, scheme.name, precision, isa), func(b *testing.B) {
						if set == nil {
							set = loadSweep[T](b, data.spec, precision)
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
		Kernels: kernels, Matrix: set.Matrix, Schemes: scheme.models, Order: scheme.order, Hogwild: scheme.hogwild,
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
