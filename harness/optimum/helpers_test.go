package optimum_test

import (
	"math"
	"testing"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/dataset"
	"github.com/simdsgd/simdsgd/harness/loss"
	"github.com/simdsgd/simdsgd/harness/optimum"
)

func losses() (all []loss.Loss) {
	for _, name := range loss.Names() {
		l, _ := loss.Parse(name, 1)
		all = append(all, l)
	}
	return all
}

func dense[T simdsgd.Float](t testing.TB, rows [][]T, labels []T) simdsgd.Matrix[T] {
	t.Helper()
	m, err := simdsgd.NewDenseMatrix[T](len(rows), len(rows[0]))
	if err != nil {
		t.Fatal(err)
	}
	for i, row := range rows {
		m.SetRow(i, row, labels[i])
	}
	return m
}

// load returns a data set, with labels ±1 if it has two classes.
func load(t testing.TB, name string) *dataset.Set[float32] {
	t.Helper()
	set, err := dataset.Load[float32](t.Context(), name, dataset.Options{})
	if err == nil {
		err = set.UseLabels(set.Labels.Binary())
	}
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func problem[T simdsgd.Float](m simdsgd.Matrix[T], l loss.Loss, lambda float64) optimum.Problem[T] {
	return optimum.Problem[T]{Kernels: simdsgd.Best[T](), Matrix: m, Loss: l, Lambda: lambda}
}

// solve returns the optimum, having checked what must hold of every one.
func solve[T simdsgd.Float](t testing.TB, p optimum.Problem[T], options optimum.Options) *optimum.Optimum {
	t.Helper()
	o, err := optimum.Solve(t.Context(), p, options)
	if err != nil {
		t.Fatal(err)
	}
	for _, v := range []float64{o.Value, o.Error, o.Lower, o.Radius, o.Sigma, o.A, o.MeanSquare, o.Mu, o.Distance(nil)} {
		if !(v >= 0) || math.IsInf(v, 0) {
			t.Errorf("%s, λ = %v: %v in %+v", p.Loss.Name, p.Lambda, v, o)
		}
	}
	if o.Certified != (o.Reason == "") || o.Certified && o.Mu == 0 {
		t.Errorf("%s, λ = %v: certified is %v with μ = %v and reason %q", p.Loss.Name, p.Lambda, o.Certified, o.Mu, o.Reason)
	}
	// Sums of a margin in two orders differ by rounding of its largest term.
	largest := objectiveAtZero(p)
	for i := range p.Matrix.Rows() {
		for j, v := range p.Matrix.Entries(i) {
			largest = max(largest, math.Abs(float64(v)*o.X[j]))
		}
	}
	if want := objective(p, o.X); math.Abs(o.Value-want) > 1e-11*want+1e-15*largest {
		t.Errorf("%s, λ = %v: value %v, but f(X) is %v", p.Loss.Name, p.Lambda, o.Value, want)
	}
	return o
}

func margin[T simdsgd.Float](m simdsgd.Matrix[T], i int, x []float64) (z float64) {
	for j, v := range m.Entries(i) {
		z += float64(v) * x[j]
	}
	return z
}

// objective is f by the plain formula.
func objective[T simdsgd.Float](p optimum.Problem[T], x []float64) (f float64) {
	for i := range p.Matrix.Rows() {
		f += p.Loss.Value(margin(p.Matrix, i, x), float64(p.Matrix.Label(i)))
	}
	f /= float64(p.Matrix.Rows())
	for _, w := range x {
		f += p.Lambda / 2 * w * w
	}
	return f
}

func objectiveAtZero[T simdsgd.Float](p optimum.Problem[T]) float64 {
	return objective(p, make([]float64, p.Matrix.Columns()))
}

func near(got, want, tolerance float64) bool { return math.Abs(got-want) <= tolerance*math.Abs(want) }
