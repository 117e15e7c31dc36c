package simdsgd

import (
	"fmt"
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/simdsgd/simdsgd/internal/mem"
)

// stepOn takes a step on a row, dense or sparse. A sparse one is given backwards, with its first element split in two.
func stepOn[T Float](m *Model[T], row []float64, label, weight float64, sparse bool) (before, margin T) {
	if !sparse {
		return m.Margin(converted[T](row)), m.WeightedStep(converted[T](row), T(label), T(weight))
	}
	index, value := nonzerosOf[T](row)
	if len(index) > 0 {
		value[0] /= 2
		index, value = append(index, index[0]), append(value, value[0])
	}
	slices.Reverse(index)
	slices.Reverse(value)
	return m.MarginSparse(index, value), m.WeightedStepSparse(index, value, T(label), T(weight))
}

var modelSchemes = []Scheme{
	{Step: 0.1}, {Step: 0.2, Decay: 0.125, Average: UniformAverage}, {Step: 0.1, Average: WeightedAverage},
	{Step: 0.5, Decay: 0.5, Average: WeightedAverage}, // with λ = 2, it starts at αλ = 1
	{Step: 0x1p-41}, // float64 weights from the start
}

func TestModelFollowsTheFormula(t *testing.T) { onAll(t, modelFollows[float32], modelFollows[float64]) }

func modelFollows[T Float](t *testing.T, k Kernels[T]) {
	r := seeded()
	for columns := 1; columns <= 140; columns++ {
		data, scheme := randomTable(r, 6, columns), modelSchemes[r.IntN(len(modelSchemes))]
		c := trial{loss: testLosses[columns%len(testLosses)], lambda: []float64{0, 1e-3, 2}[r.IntN(3)], start: normals[float64](r, columns)}
		m, draws := must(k.NewModel(columns, Config{Loss: c.loss.Loss, Lambda: c.lambda, Start: c.start}, scheme)), data.draws(r, 100)
		what := fmt.Sprintf("%d columns, %s, λ %v, %+v", columns, c.loss.name, c.lambda, scheme)
		for _, i := range draws {
			x := m.Weights(nil)
			before, margin := stepOn(m, data.rows[i], data.labels[i], 1, r.IntN(2) == 0)
			want := plainDot(x, data.rows[i])
			if before != margin || math.Abs(float64(margin)-want) > 50*roundoff[T]()*(1+math.Sqrt(plainDot(x, x))) {
				t.Fatalf("%s: the margin is %v, and the step's %v; want %v", what, before, margin, want)
			}
		}
		x, average := c.plain(data, scheme, draws)
		wantClose(t, what, m.Weights(nil), x, 500*roundoff[T]())
		wantClose(t, what+", average", append(m.Averaged().Weights(nil), x...), append(average, x...), 5000*roundoff[T]())
		if m.Updates() != 100 || m.Diverged() || m.Intercept() != 0 {
			t.Errorf("%s: %d updates, diverged %v, intercept %v", what, m.Updates(), m.Diverged(), m.Intercept())
		}
	}
}

func TestInterceptAndExampleWeights(t *testing.T) { onAll(t, intercept[float32], intercept[float64]) }

func intercept[T Float](t *testing.T, k Kernels[T]) {
	r := seeded()
	data := randomTable(r, 6, 9)
	for _, scheme := range modelSchemes[:4] {
		m := must(k.NewModel(9, Config{Loss: Logistic(), Lambda: 2, Intercept: true}, scheme))
		x, b, sum := make([]float64, 9), 0.0, 0.0
		for n, i := range data.draws(r, 200) {
			weight, step := float64(r.IntN(4))/2, scheme.step(int64(n))
			stepOn(m, data.rows[i], max(0, data.labels[i]), weight, n%2 == 0)
			factor := -step * weight * testLosses[0].derivative(plainDot(x, data.rows[i])+b, data.labels[i])
			sum += scheme.Average.weight(int64(n)) * b
			x, b = plainAxpy(factor, data.rows[i], plainAxpy(-2*step, x, x)), b+factor
		}
		if sum /= scheme.Average.total(200); scheme.Average == NoAverage {
			sum = b
		}
		wantClose(t, fmt.Sprint(scheme), append(m.Weights(nil), m.Intercept(), m.Averaged().Intercept()), append(x, b, sum), 500*roundoff[T]())
	}
}

func TestModelLearnsAClickRate(t *testing.T) {
	m, r := must(NewModel[float32](4, Config{Loss: Logistic(), Lambda: 0.01, Intercept: true}, Scheme{Step: 0.05, Average: WeightedAverage})), seeded()
	for range 200_000 {
		m.StepSparse([]int32{r.Int32N(4)}, []float32{1}, float32(r.IntN(25)/24))
	}
	served := m.Averaged()
	if p := served.ProbabilitySparse([]int32{2}, []float32{1}); math.Abs(float64(p)-0.04) > 0.004 || p != served.Probability([]float32{0, 0, 1, 0}) {
		t.Errorf("the rate is %v, want 0.04", p)
	}
	wantPanic(t, "only the logistic", func() { must(NewModel[float32](0, Config{Loss: Hinge()}, Scheme{Step: 1})).Probability(nil) })
}

func TestModelLosesNoSmallUpdates(t *testing.T) {
	for _, isa := range Supported() {
		m := must(must(For[float32](isa)).NewModel(1, Config{Loss: Hinge(), Lambda: 1, Start: []float64{0.7}}, Scheme{Step: 2e-8, Average: UniformAverage}))
		for range 300_000 {
			m.Step([]float32{0.7}, 1)
		}
		wantClose(t, isa.String(), append(m.Weights(nil), m.Averaged().Weights(nil)...), []float64{0.7, 0.7}, 1e-4)
	}
}

func TestModelGoesOnFromAnSGD(t *testing.T) { onAll(t, goesOn[float32], goesOn[float64]) }

func goesOn[T Float](t *testing.T, k Kernels[T]) {
	r := seeded()
	data, c := randomTable(r, 9, 40), trial{loss: testLosses[0], lambda: 0.1}
	schemes, draws := append([]Scheme{{Step: 0.3}}, modelSchemes[:4]...), data.draws(r, 300)
	for layout, rows := range matrices[T](data) {
		s := must(k.NewSGD(rows, Config{Loss: Logistic(), Lambda: c.lambda}, schemes...))
		s.Steps(draws[:200])
		for n, scheme := range schemes {
			m, before := s.Model(n), s.Average(n, nil)
			for _, i := range draws[200:] {
				stepOn(m, data.rows[i], data.labels[i], 1, i%2 == 0)
			}
			x, average := c.plain(data, scheme, draws)
			wantClose(t, layout, append(m.Weights(nil), m.Averaged().Weights(nil)...), append(x, average...), 5000*roundoff[T]())
			wantSame(t, "the SGD afterwards", s.Average(n, nil), before)
		}
	}
}

func TestBadExamplesChangeNothing(t *testing.T) { onAll(t, badExamples[float32], badExamples[float64]) }

func badExamples[T Float](t *testing.T, k Kernels[T]) {
	const columns = 21
	nan, inf, ones := T(math.NaN()), T(math.Inf(1)), slices.Repeat([]T{1}, columns)
	for _, steps := range []int{0, 5, 100} { // before, in and after the first audit
		m := must(k.NewModel(columns, Config{Loss: Logistic(), Lambda: 0.1, Intercept: true}, Scheme{Step: 0.1, Average: UniformAverage}))
		for range steps {
			m.Step(ones, 1)
		}
		before := must(m.MarshalBinary())
		for at := range columns {
			for _, bad := range []int32{columns, -1, math.MinInt32, math.MaxInt32} {
				index := make([]int32, columns)
				index[at] = bad
				wantPanic(t, fmt.Sprintf("index %d is outside", bad), func() { m.StepSparse(index, ones, 1) })
				wantPanic(t, fmt.Sprintf("index %d is outside", bad), func() { m.MarginSparse(index, ones) })
			}
			for _, bad := range []T{nan, inf, -inf} {
				x := slices.Clone(ones)
				x[at] = bad
				wantPanic(t, fmt.Sprintf("value %d is %v", at, bad), func() { m.Step(x, 1) })
				wantPanic(t, fmt.Sprintf("value %d is %v", at, bad), func() { m.StepSparse(make([]int32, columns), x, 0) })
			}
		}
		for _, label := range []T{2, 0.5, -2, 1e-30, nan, inf} {
			wantPanic(t, "needs labels −1 and 1", func() { m.Step(ones, label) })
		}
		for _, weight := range []T{-1, nan, inf} {
			wantPanic(t, "weight is", func() { m.WeightedStep(ones, 1, weight) })
		}
		wantPanic(t, "lengths differ", func() { m.Step(ones[1:], 1) })
		wantPanic(t, "lengths differ", func() { m.Margin(ones[1:]) })
		wantPanic(t, "lengths differ", func() { m.StepSparse(nil, ones, 1) })
		wantPanic(t, "lengths differ", func() { m.MarginSparse([]int32{1}, nil) })
		if !slices.Equal(must(m.MarshalBinary()), before) {
			t.Errorf("after %d steps, a refused example changed the model", steps)
		}
	}
	wantPanic(t, "label is NaN, but must be finite", func() { must(k.NewModel(1, Config{Loss: Squared()}, Scheme{Step: 1})).Step(ones[:1], nan) })
}

func TestBadModels(t *testing.T) {
	_, err := NewModel[float32](-1, Config{Loss: Squared()}, Scheme{Step: 1})
	wantError(t, "cannot have -1 columns", err)
	_, err = NewModel[float32](1, Config{Loss: Squared(), Batch: 2}, Scheme{Step: 1})
	wantError(t, "one example at a time", err)
	_, err = NewModel[float32](1, Config{}, Scheme{Step: 1})
	wantError(t, "no loss", err)
	_, err = NewSGD(denseOf[float32](two), Config{Loss: Squared(), Intercept: true}, Scheme{Step: 1})
	wantError(t, "no intercept", err)
}

func TestModelDivergence(t *testing.T) { onAll(t, modelDivergence[float32], modelDivergence[float64]) }

func modelDivergence[T Float](t *testing.T, k Kernels[T]) {
	m := must(k.NewModel(1, Config{Loss: Squared()}, Scheme{Step: 3}))
	for range 2000 {
		m.Step([]T{1}, 1)
	}
	var read Model[T]
	must(0, read.UnmarshalBinary(must(m.MarshalBinary())))
	if !m.Diverged() || !read.Diverged() {
		t.Errorf("the weight is %v, and diverged is %v, or %v once saved and read", m.Weights(nil), m.Diverged(), read.Diverged())
	}

	// These margins overflow only float32.
	m = must(k.NewModel(1, Config{Loss: Logistic()}, Scheme{Step: 1}))
	for range 100 {
		m.Step([]T{0}, 1)
	}
	for _, label := range []T{1, -1, 1} {
		m.Step([]T{0x1p100}, label)
	}
	if wantSame(t, "weights", m.Weights(nil), []float64{0x1p99}); m.Diverged() {
		t.Error("huge values made the model diverge")
	}
}

func TestModelAllocatesNothing(t *testing.T) {
	onAll(t, modelAllocations[float32], modelAllocations[float64])
}

func modelAllocations[T Float](t *testing.T, k Kernels[T]) {
	if mem.RaceEnabled {
		t.Skip("the race build's pointer checks allocate")
	}
	m := must(k.NewModel(3, Config{Loss: Logistic(), Lambda: 1, Intercept: true}, Scheme{Step: 1, Decay: 1, Average: UniformAverage}))
	if n := testing.AllocsPerRun(4, func() {
		for range 22_000 { // enough for an audit and a settlement
			x, index := [3]T{1, 2, 3}, [3]int32{2, 0, 2}
			m.Step(x[:], 1)
			m.StepSparse(index[:], x[:], 0)
			m.StepSparse(nil, nil, 0)
			m.Probability(x[:])
			m.MarginSparse(index[:], x[:])
		}
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

// The race detector is what makes this test fail.
func TestMarginsFromManyGoroutines(t *testing.T) {
	m := must(NewModel[float32](2, Config{Loss: Logistic(), Start: []float64{1, 2}}, Scheme{Step: 1, Average: UniformAverage}))
	var group sync.WaitGroup
	for n := range 4 {
		group.Go(func() {
			for range 1000 {
				if x := []float32{float32(n), 1}; m.Margin(x) != x[0]+2 || m.MarginSparse([]int32{1, 0}, x) != 2*x[0]+1 {
					t.Error("a margin is wrong")
				}
			}
			must(m.Averaged().MarshalBinary())
		})
	}
	group.Wait()
}
