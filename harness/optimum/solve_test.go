package optimum_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/dataset"
	"github.com/simdsgd/simdsgd/harness/loss"
	"github.com/simdsgd/simdsgd/harness/optimum"
)

func TestKnownOptima(t *testing.T) {
	for _, c := range []struct {
		loss  loss.Loss
		x     []float64
		value float64
	}{
		{loss.Logistic(), []float64{0.530707903, -0.231332009}, 0.5856420205},
		{loss.Squared(), []float64{0.896551724, -0.137931034}, 0.5517241379},
		{loss.Hinge(), []float64{1, -0.5}, 0.4791666667},
		{loss.SquaredHinge(), []float64{0.843881857, -0.320675105}, 0.3305203938},
		{loss.Huber(1), []float64{0.8, -0.181818182}, 0.5363636364},
	} {
		labels := []float64{1, -1, 2}
		if c.loss.Classifying {
			labels[2] = 1
		}
		m := dense(t, [][]float64{{1, 0}, {0, 2}, {1, 1}}, labels)
		o, err := optimum.Solve(t.Context(), optimum.Problem[float64]{Matrix: m, Loss: c.loss, Lambda: 0.5}, optimum.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if !o.Certified || !floats.EqualApprox(o.X, c.x, 1e-9) || math.Abs(o.Value-c.value) > 1e-10 {
			t.Errorf("%s: got %+v, want %v at %v", c.loss.Name, o, c.value, c.x)
		}
	}
}

var shapes = []string{"dense:n=600,d=20", "dense:n=30,d=70", "sparse:n=900,d=60,nnz=4", "sparse:n=300,d=9000,nnz=12"}

// A rough solve must bracket a fine one, and no nearby point may beat the lower bound.
func TestCertificatesAreTrue(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range shapes {
		m := load(t, name).Matrix
		for _, l := range losses() {
			for _, lambda := range []float64{1, 1e-2, 1e-5} {
				p := problem(m, l, lambda)
				fine := solve(t, p, optimum.Options{})
				if !fine.Certified || fine.Error > 1e-11*fine.Value {
					t.Errorf("%s, %s, λ = %v: error %v of %v", name, l.Name, lambda, fine.Error, fine.Value)
				}
				rough := solve(t, p, optimum.Options{Tolerance: 0.01})
				if rough.Lower > fine.Value*(1+1e-14) || floats.Distance(rough.X, fine.X, 2) > rough.Radius+fine.Radius+1e-14 {
					t.Errorf("%s, %s, λ = %v: the optimum is outside the rough certificate", name, l.Name, lambda)
				}
				if l.Smooth() && rough.Sigma < sigma(p, fine.X)-fine.LMax*fine.Radius {
					t.Errorf("%s, %s, λ = %v: σ = %v is too small", name, l.Name, lambda, rough.Sigma)
				}
				for _, size := range []float64{1e-2, -1e-2, 1e-4, -1e-4} {
					x := slices.Clone(fine.X)
					x[random.IntN(len(x))] += size
					if f := objective(p, x); f < fine.Lower*(1-1e-13) {
						t.Errorf("%s, %s, λ = %v: found %v below the lower bound %v", name, l.Name, lambda, f, fine.Lower)
					}
				}
			}
		}
	}
}

// sigma is the root mean square of the rows' gradients, by the plain formula.
func sigma(p optimum.Problem[float32], x []float64) float64 {
	sum, gradient := 0.0, make([]float64, len(x))
	for i := range p.Matrix.Rows() {
		floats.ScaleTo(gradient, p.Lambda, x)
		slope := p.Loss.Derivative(margin(p.Matrix, i, x), float64(p.Matrix.Label(i)))
		for j, v := range p.Matrix.Entries(i) {
			gradient[j] += slope * float64(v)
		}
		sum += floats.Dot(gradient, gradient)
	}
	return math.Sqrt(sum / float64(p.Matrix.Rows()))
}

func TestSigmaAndDistance(t *testing.T) {
	m := load(t, shapes[0]).Matrix
	for _, l := range losses()[1:] { // the hinge's slope at its kink is a matter of rounding
		p := problem(m, l, 0.1)
		o := solve(t, p, optimum.Options{})
		if want := sigma(p, o.X) + o.LMax*o.Radius; !near(o.Sigma, want, 1e-12) {
			t.Errorf("%s: σ = %v, want %v", l.Name, o.Sigma, want)
		}
		origin := make([]float64, len(o.X))
		if o.Distance(o.X) != o.Radius || !near(o.Distance(nil), o.Distance(origin), 1e-14) || !near(o.Distance(origin), floats.Norm(o.X, 2)+o.Radius, 1e-14) {
			t.Errorf("%s: distances %v and %v", l.Name, o.Distance(o.X), o.Distance(origin))
		}
	}
}

func TestResultsDoNotDependOnTheCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, name := range []string{"dense:n=5000,d=30", "sparse:n=6000,d=2000,nnz=11"} {
		m := load(t, name).Matrix
		for _, l := range []loss.Loss{loss.Logistic(), loss.Hinge()} {
			var results []any
			for _, cores := range []int{1, 7} {
				runtime.GOMAXPROCS(cores)
				p := problem(m, l, 1e-3)
				o := solve(t, p, optimum.Options{})
				values, err := optimum.Objectives(t.Context(), p, [][]float64{o.X, o.X})
				results = append(results, []any{o, values, err})
			}
			if !reflect.DeepEqual(results[0], results[1]) {
				t.Errorf("%s, %s: one core and seven differ", name, l.Name)
			}
		}
	}
}

func TestEveryKernelFindsTheSameOptimum(t *testing.T) {
	for _, name := range shapes {
		for _, l := range losses() {
			p := problem(load(t, name).Matrix, l, 0.01)
			want := solve(t, p, optimum.Options{}).Value
			for _, isa := range simdsgd.Supported() {
				p.Kernels, _ = simdsgd.For[float32](isa)
				if got := solve(t, p, optimum.Options{}).Value; !near(got, want, 1e-12) {
					t.Errorf("%s, %s, %v: got %v, want %v", name, l.Name, isa, got, want)
				}
			}
		}
	}
}

func TestAwkwardRows(t *testing.T) {
	for name, m := range map[string]simdsgd.Matrix[float32]{
		"margins of 710":   dense(t, [][]float32{{710}, {-710}}, []float32{-1, 1}),
		"squares overflow": dense(t, [][]float32{{2e19}, {1}}, []float32{1, -1}),
		"tiny values":      dense(t, [][]float32{{1e-30}, {2e-38}}, []float32{1, -1}),
		"empty rows":       dense(t, [][]float32{{0, 0}, {0, 0}}, []float32{1, -1}),
		"some empty rows":  dense(t, [][]float32{{0, 0}, {1, 2}, {0, 0}}, []float32{1, -1, -1}),
		"no columns":       dense(t, [][]float32{{}, {}}, []float32{1, -1}),
		"one row":          dense(t, [][]float32{{1, -2, 3}}, []float32{1}),
		"one column":       dense(t, [][]float32{{1}, {2}, {-3}}, []float32{1, -1, -1}),
		"already optimal":  dense(t, [][]float32{{1}, {1}}, []float32{1, -1}),
		"repeated column":  dense(t, [][]float32{{1, 1}, {2, 2}, {-3, -3}}, []float32{1, -1, -1}),
	} {
		t.Run(name, func(t *testing.T) {
			for _, l := range losses() {
				for _, lambda := range []float64{0, 0.01, 1e6} {
					o := solve(t, problem(m, l, lambda), optimum.Options{})
					// No float64 x puts 2e19·x close enough to a corner of the loss for a small gradient.
					mustCertify := lambda > 0 && (name != "squares overflow" || l.Name == "logistic" || l.Name == "squared")
					if o.Value > objectiveAtZero(problem(m, l, lambda)) || mustCertify && !o.Certified {
						t.Errorf("%s, λ = %v: %+v", l.Name, lambda, o)
					}
				}
			}
		})
	}
}

// Small problems of wild scales, with repeated and empty rows, must all end with sound numbers.
func TestRandomProblems(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		rows, labels := make([][]float64, 1+random.IntN(12)), []float64(nil)
		scales, wild := make([]float64, 1+random.IntN(6)), random.IntN(2) == 0
		lambda := []float64{1e-4, 1e-2, 1}[random.IntN(3)]
		for j := range scales {
			scales[j] = 1
			if wild {
				scales[j] = math.Pow10(random.IntN(61) - 30)
				lambda = []float64{0, 1e-300, 1e-20, 1e-2, 1e200}[random.IntN(5)]
			}
		}
		for i := range rows {
			for _, scale := range scales {
				rows[i] = append(rows[i], scale*float64(random.IntN(5)-2))
			}
			labels = append(labels, float64(2*random.IntN(2)-1))
		}
		for _, l := range losses() {
			p := problem(dense(t, rows, labels), l, lambda)
			o := solve(t, p, optimum.Options{})
			if o.Value > objectiveAtZero(p)*(1+1e-12) || !wild && !o.Certified {
				t.Errorf("%s, λ = %v, rows %v, labels %v: %+v", l.Name, lambda, rows, labels, o)
			}
		}
	}
}

func TestWithoutRegularisation(t *testing.T) {
	for _, c := range []struct {
		name        string
		rows        [][]float64
		labels      []float64
		loss        loss.Loss
		value       float64
		noMinimiser bool
	}{
		{"separable", [][]float64{{2, 1}, {1, 2}, {-1, -3}}, []float64{1, -1, 1}, loss.Logistic(), 0, true},
		{"separable but for an empty row", [][]float64{{2, 1}, {1, 2}, {0, 0}}, []float64{1, -1, 1}, loss.Logistic(), math.Ln2 / 3, true},
		{"separable in one column", [][]float64{{1, 0}, {1, 0}, {1, 1}}, []float64{1, -1, 1}, loss.Logistic(), 2 * math.Ln2 / 3, true},
		{"overlapping", [][]float64{{1}, {1}, {1}}, []float64{1, 1, -1}, loss.Logistic(), math.Log(3) - 2*math.Ln2/3, false},
		{"empty", [][]float64{{0}}, []float64{1}, loss.Logistic(), math.Ln2, false},
		{"separable", [][]float64{{2, 1}, {1, 2}}, []float64{1, -1}, loss.Hinge(), 0, false},
		{"overlapping", [][]float64{{1}, {1}, {1}}, []float64{1, 1, -1}, loss.Hinge(), 2.0 / 3, false},
		{"separable", [][]float64{{2, 1}, {1, 2}}, []float64{1, -1}, loss.SquaredHinge(), 0, false},
		{"singular", [][]float64{{1, 1}, {1, 1}}, []float64{1, 3}, loss.Squared(), 0.5, false},
		{"narrow", [][]float64{{1}}, []float64{1}, loss.Huber(1e-6), 0, false},
	} {
		p := problem(dense(t, c.rows, c.labels), c.loss, 0)
		o := solve(t, p, optimum.Options{})
		if math.Abs(o.Value-c.value) > 1e-6*objectiveAtZero(p) || o.NoMinimiser != c.noMinimiser || strings.Contains(o.Reason, "no minimiser") != c.noMinimiser ||
			o.Certified || o.Mu != 0 || o.Error != 0 || o.Lower != 0 || o.Radius != 0 {
			t.Errorf("%s, %s: got %+v, want value %v", c.name, c.loss.Name, o, c.value)
		}
	}
}

func TestRefusals(t *testing.T) {
	one := func(a, y float64) simdsgd.Matrix[float64] { return dense(t, [][]float64{{a}}, []float64{y}) }
	for want, p := range map[string]optimum.Problem[float64]{
		"no rows":               problem[float64](nil, loss.Squared(), 1),
		"no loss":               problem(one(1, 1), loss.Loss{}, 1),
		"at least 0, not -1":    problem(one(1, 1), loss.Squared(), -1),
		"at least 0, not NaN":   problem(one(1, 1), loss.Squared(), math.NaN()),
		"scale the data down":   problem(one(1e200, 1), loss.Squared(), 1),
		"scale the labels down": problem(one(1, 1e200), loss.Squared(), 1),
		"the label 0":           problem(one(1, 0), loss.Hinge(), 1),
	} {
		if _, err := optimum.Solve(t.Context(), p, optimum.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestProgressAndCancellation(t *testing.T) {
	m := load(t, shapes[2]).Matrix
	for _, l := range losses() {
		p := problem(m, l, 1e-4)
		var fractions []float64
		o := solve(t, p, optimum.Options{Progress: func(fraction float64) { fractions = append(fractions, fraction) }})
		if last := slices.Max(fractions); len(fractions) != o.Iterations || !slices.IsSorted(fractions) || fractions[0] < 0 || last < 0.9 || last > 1 {
			t.Errorf("%s: progress %v in %d steps", l.Name, fractions, o.Iterations)
		}

		ctx, cancel := context.WithCancel(t.Context())
		calls := 0
		_, err := optimum.Solve(ctx, p, optimum.Options{Progress: func(float64) { calls++; cancel() }})
		_, constantsErr := p.Constants(ctx)
		_, objectivesErr := optimum.Objectives(ctx, p, [][]float64{o.X})
		for _, err := range []error{err, constantsErr, objectivesErr} {
			if calls != 1 || !errors.Is(err, context.Canceled) {
				t.Errorf("%s: %v after %d steps", l.Name, err, calls)
			}
		}
		cancel()
	}
}

func ExampleSolve() {
	set, err := dataset.FromDense("three rows", [][]float64{{1, 0}, {0, 2}, {1, 1}}, []float64{1, -1, 1}, dataset.Options{})
	if err != nil {
		log.Fatal(err)
	}
	p := optimum.Problem[float64]{Kernels: simdsgd.Best[float64](), Matrix: set.Matrix, Loss: loss.Hinge(), Lambda: 0.5}
	o, err := optimum.Solve(context.Background(), p, optimum.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("f(%.4f) = %.10f, certified: %v\n", o.X, o.Value, o.Certified)
	// Output: f([1.0000 -0.5000]) = 0.4791666667, certified: true
}

var benchmarkShapes = map[string]string{"dense": "dense:n=40000,d=200", "sparse": "sparse:n=100000,d=20000,nnz=40"}

func BenchmarkSolve(b *testing.B) {
	for _, layout := range []string{"dense", "sparse"} {
		m := load(b, benchmarkShapes[layout]).Matrix
		for _, l := range losses() {
			b.Run("layout="+layout+"/loss="+l.Name, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					o, err := optimum.Solve(b.Context(), problem(m, l, 1e-4), optimum.Options{})
					if err != nil {
						b.Fatal(err)
					}
					b.ReportMetric(o.Passes, "passes")
				}
			})
		}
	}
}

// With no more rows than columns, some x fits every row, so with λ = 0 the least objective is 0.
func TestFewRowsAreFittedWithoutRegularisation(t *testing.T) {
	problems := uint64(400)
	if testing.Short() {
		problems = 40
	}
	for seed := range problems {
		random := rand.New(rand.NewPCG(seed, 5))
		rows, labels := make([][]float32, 2+random.IntN(9)), []float32(nil)
		columns, offset := 12+random.IntN(30), float64(random.IntN(2))
		for i := range rows {
			scale := math.Pow(10, 4*random.Float64()-2)
			for range columns {
				rows[i] = append(rows[i], float32(scale*(offset+random.NormFloat64())))
			}
			labels = append(labels, float32(1-2*random.IntN(2)))
		}
		for _, l := range losses() {
			if o := solve(t, problem(dense(t, rows, labels), l, 0), optimum.Options{}); o.Value > 1e-4 {
				t.Errorf("seed %d, %s: the best value is %v after %d steps", seed, l.Name, o.Value, o.Iterations)
			}
		}
	}
}

func TestPackingChangesNoOptimum(t *testing.T) {
	for _, name := range append(shapes, "sparse:n=400,d=50,nnz=1") {
		for _, l := range losses() {
			p := problem(load(t, name).Matrix, l, 0.01)
			want := solve(t, p, optimum.Options{})
			p.Matrix.Pack()
			got := solve(t, p, optimum.Options{})
			if !near(got.Value, want.Value, 1e-12) || !near(got.A, want.A, 1e-12) || !near(got.Mu, want.Mu, 1e-9) {
				t.Errorf("%s as %s, %s: got %v with %+v, want %v with %+v", name, p.Matrix.Format(), l.Name, got.Value, got.Constants, want.Value, want.Constants)
			}
		}
	}
}
