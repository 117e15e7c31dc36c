// Package selftest checks SGD on this CPU against values that are known exactly.
// The bounds of an experiment are one-sided and often loose, so wrong steps can
// pass them. These checks are two-sided and sharp.
package selftest

import (
	"context"
	"fmt"
	"math"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/sgd"
)

// Outcome is one check on one implementation.
type Outcome struct {
	Check     string `json:"check"`
	Kernel    string `json:"kernel"`
	Precision string `json:"precision"`
	Layout    string `json:"layout"`
	Passed    bool   `json:"passed"`
	Detail    string `json:"detail"` // the comparison that came nearest to failing, or failed worst
}

// Run runs every check on every supported instruction set, in both precisions,
// on dense and on sparse rows. A check that fails is an outcome, not an error.
// If ctx is cancelled, it returns the outcomes so far with the error.
func Run(ctx context.Context) ([]Outcome, error) {
	var outcomes []Outcome
	for _, isa := range simdsgd.Supported() {
		for _, s := range []subject{
			newSubject[float32](isa, false), newSubject[float32](isa, true),
			newSubject[float64](isa, false), newSubject[float64](isa, true),
		} {
			for _, c := range checks {
				if err := ctx.Err(); err != nil {
					return outcomes, err
				}
				outcomes = append(outcomes, c.on(s))
			}
		}
	}
	return outcomes, nil
}

type check struct {
	name string
	run  func(subject, *comparisons)
}

var checks = []check{
	{"plain-formula", plainFormula},
	{"packed-formats", packedFormats},
	{"test-values", testValues},
	{"enumeration", enumeration},
	{"exact-moments", exactMoments},
	{"floor-attained", floorAttained},
	{"rate-attained", rateAttained},
	{"small-updates", smallUpdates},
	{"draws", fairDraws},
}

func (c check) on(s subject) Outcome {
	var t comparisons
	c.run(s, &t)
	return Outcome{c.name, s.kernel, s.precision, s.layout, t.detail != "" && t.worst <= 1, t.detail}
}

// comparisons keeps the one that used most of its tolerance.
type comparisons struct {
	worst  float64
	detail string
}

func (t *comparisons) near(got, want, tolerance float64, format string, args ...any) {
	used := math.Abs(got-want) / tolerance
	if math.IsNaN(used) {
		used = math.Inf(1)
	}
	if used > t.worst || t.detail == "" {
		t.worst = used
		t.detail = fmt.Sprintf(format, args...) + fmt.Sprintf(" is %.10g, and should be %.10g ± %.2g", got, want, tolerance)
	}
}

// subject is the SGD under test. The package's own tests put faults in through its two functions.
type subject struct {
	kernel, precision, layout string
	tolerance                 float64 // for rounding, relative to 1
	drift                     float64 // the same for the rounding of a long run
	load                      func(table) starter
	sampler                   func(order sgd.Order, rows int, seed uint64, replica int) func([]int32)
}

// A starter returns models at step 0 on rows that have been loaded.
type starter func(simdsgd.Config, ...simdsgd.Scheme) trainer

type trainer interface {
	Steps(draws []int32)
	Weights(model int, into []float64) []float64
	Average(model int, into []float64) []float64
}

func newSubject[T simdsgd.Float](isa simdsgd.ISA, sparse bool) subject {
	s := subject{kernel: isa.String(), precision: "f64", layout: "dense", tolerance: 1e-11, drift: 1e-9, sampler: sgd.NewSampler}
	if _, single := any(T(0)).(float32); single {
		s.precision, s.tolerance, s.drift = "f32", 2e-5, 1e-3
	}
	store := denseMatrix[T]
	if sparse {
		s.layout, store = "sparse", sparseMatrix[T]
	}
	kernels := must(simdsgd.For[T](isa))
	s.load = func(d table) starter {
		m := store(d)
		if d.pack {
			kernels.Pack(m)
		}
		return func(c simdsgd.Config, schemes ...simdsgd.Scheme) trainer {
			return must(kernels.NewSGD(m, c, schemes...))
		}
	}
	return s
}

// must is for calls whose arguments are all fixed in this package.
func must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}
