package simdsgd

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/simdsgd/simdsgd/internal/mem"
	"github.com/simdsgd/simdsgd/internal/rows"
)

type testLoss struct {
	name string
	Loss
	derivative func(z, y float64) float64
}

var testLosses = []testLoss{
	{"logistic", Logistic(), func(z, y float64) float64 { return -y / (1 + math.Exp(y*z)) }},
	{"squared", Squared(), func(z, y float64) float64 { return z - y }},
	{"hinge", Hinge(), func(z, y float64) float64 {
		if y*z <= 1 {
			return -y
		}
		return 0
	}},
	{"squared-hinge", SquaredHinge(), func(z, y float64) float64 { return -2 * y * max(0, 1-y*z) }},
	{"huber", Huber(1), func(z, y float64) float64 { return min(max(z-y, -1), 1) }},
}

type trial struct {
	loss    testLoss
	lambda  float64
	batch   int
	start   []float64
	schemes []Scheme
}

// plain follows the formula in float64, and returns the last iterate and the average.
func (c trial) plain(data table, s Scheme, draws []int32) (x, average []float64) {
	x, average = make([]float64, len(data.rows[0])), make([]float64, len(data.rows[0]))
	copy(x, c.start)
	k, total, gradient := 0.0, 0.0, make([]float64, len(x))
	for batch := range slices.Chunk(draws, max(1, c.batch)) {
		step, weight := s.Step/(1+s.Decay*k), 1.0
		if k++; s.Average == WeightedAverage {
			weight = k
		}
		total += weight
		clear(gradient)
		for _, i := range batch {
			slope := c.loss.derivative(plainDot(data.rows[i], x), data.labels[i]) / float64(len(batch))
			for j, v := range data.rows[i] {
				gradient[j] += slope * v
			}
		}
		for j := range x {
			average[j] += weight * x[j]
			x[j] = x[j] - step*c.lambda*x[j] - step*gradient[j]
		}
	}
	if s.Average == NoAverage || total == 0 {
		return x, x
	}
	return x, plainAxpy(1/total, average, make([]float64, len(x)))
}

// checkSGD gives an SGD the calls' draws in turn, and holds it to the plain formula.
func checkSGD[T Float](t *testing.T, k Kernels[T], m Matrix[T], data table, c trial, calls ...[]int32) {
	t.Helper()
	s := must(k.NewSGD(m, Config{Loss: c.loss.Loss, Lambda: c.lambda, Batch: c.batch, Start: c.start}, c.schemes...))
	for _, draws := range calls {
		s.Steps(draws)
	}
	draws := slices.Concat(calls...)
	if got, want := s.Updates(), int64(len(draws)/max(1, c.batch)); got != want {
		t.Fatalf("%d updates, want %d", got, want)
	}
	for i, scheme := range c.schemes {
		what := fmt.Sprintf("%s %d×%d, %s, λ %v, batch %d, model %d of %+v", m.Format(), m.Rows(), m.Columns(), c.loss.name, c.lambda, c.batch, i, c.schemes)
		x, average := c.plain(data, scheme, draws)
		wantClose(t, what, s.Weights(i, nil), x, 500*roundoff[T]())
		// The average is reckoned back from the last iterate, so that sets the scale of its rounding too.
		wantClose(t, what+", average", append(s.Average(i, nil), x...), append(average, x...), 5000*roundoff[T]())
	}
}

func TestKnownIterates(t *testing.T) { onAll(t, knownIterates[float32], knownIterates[float64]) }

func knownIterates[T Float](t *testing.T, k Kernels[T]) {
	want := [][]float64{{0.1392062755, -0.0415034113}, {0.3556375, 0.019475}, {0.2807375, -0.0855}, {0.516875, -0.1311}, {0.2617125, -0.0855}}
	for i, last := range []float64{1, 2, 1, 1, 2} {
		for layout, m := range matrices[T](table{[][]float64{{1, 0}, {0, 2}, {1, 1}}, []float64{1, -1, last}}) {
			s := must(k.NewSGD(m, Config{Loss: testLosses[i].Loss, Lambda: 0.5}, Scheme{Step: 0.1}))
			s.Steps([]int32{0, 1, 2, 0})
			wantClose(t, testLosses[i].name+" "+layout, s.Weights(0, nil), want[i], max(1e-9, 10*roundoff[T]()))
		}
	}
}

func TestStepsFollowTheFormula(t *testing.T) {
	onAll(t, stepsFollowTheFormula[float32], stepsFollowTheFormula[float64])
}

func stepsFollowTheFormula[T Float](t *testing.T, k Kernels[T]) {
	r := seeded()
	pick := func(from ...int) int { return from[r.IntN(len(from))] }
	trials := 300
	if testing.Short() {
		trials = 100
	}
	for n := range trials {
		// So few rows that the same one is often drawn twice running.
		data := randomTable(r, pick(1, 2, 3, 20), pick(1, 2, 8, 15, 16, 17, 33, 54, 80, 131))
		c := trial{loss: testLosses[n%len(testLosses)], lambda: []float64{0, 1e-3, 2}[r.IntN(3)], batch: pick(0, 1, 1, 2, 7, rows.SmallBatch+1)}
		for range pick(1, 1, 1, 2, 4, 5) {
			c.schemes = append(c.schemes, Scheme{Step: 0.02 + 0.2*r.Float64(), Decay: float64(pick(0, 0, 1)) / 8, Average: Averaging(pick(0, 0, 1, 2))})
		}
		if r.IntN(2) == 0 {
			c.start = normals[float64](r, len(data.rows[0]))
		}
		calls := generate(3, func() []int32 { return data.draws(r, pick(0, 1, 2, 3, 60)*max(1, c.batch)) })
		for _, m := range matrices[T](data) {
			checkSGD(t, k, m, data, c, calls...)
		}
	}
}

// Long rows take other kernels, and long runs take several calls of them.
func TestLongRowsAndRuns(t *testing.T) { onAll(t, longRowsAndRuns[float32], longRowsAndRuns[float64]) }

func longRowsAndRuns[T Float](t *testing.T, k Kernels[T]) {
	r := seeded()
	for _, shape := range []struct{ columns, draws int }{{20, 2*rows.MaxPiece + 6}, {2500, 70}, {9001, 36}} {
		data := randomTable(r, 4, shape.columns)
		for _, m := range matrices[T](data) {
			for i, schemes := range [][]Scheme{{{Step: 0.3}}, {{Step: 0.1}, {Step: 0.2, Average: UniformAverage}}} {
				for batch := 1; batch <= 2; batch++ {
					checkSGD(t, k, m, data, trial{loss: testLosses[i], lambda: 0.1, batch: batch, schemes: schemes}, data.draws(r, shape.draws))
				}
			}
		}
	}
}

func TestLargeBatches(t *testing.T) { onAll(t, largeBatches[float32], largeBatches[float64]) }

// Each row's share of an update is under half a unit in the last place of a float32 weight.
func largeBatches[T Float](t *testing.T, k Kernels[T]) {
	data := table{[][]float64{{1, 0}, {1, 1}}, []float64{2, 3}}
	c := trial{loss: testLosses[1], batch: 2*rows.MaxPiece + 5, start: []float64{1, 1}}
	for _, m := range matrices[T](data) {
		for _, c.schemes = range [][]Scheme{{{Step: 1e-4}}, {{Step: 1e-4, Average: UniformAverage}}, {{Step: 1e-4}, {Step: 1e-3}}} {
			checkSGD(t, k, m, data, c, data.draws(seeded(), 10*c.batch))
		}
	}
}

func TestAssigningToAMatrixLeavesItsSGDAlone(t *testing.T) {
	m := must(NewDenseMatrix[float32](1, 1))
	m.SetRow(0, []float32{1}, 4)
	s := must(NewSGD(m, Config{Loss: Squared()}, Scheme{Step: 0.5}))
	*m = *must(NewDenseMatrix[float32](1, 512))
	s.Steps([]int32{0})
	wantSame(t, "weights", s.Weights(0, nil), []float64{2})
}

func TestHeavyRegulariser(t *testing.T) {
	onAll(t, heavyRegulariser[float32], heavyRegulariser[float64])
}

func heavyRegulariser[T Float](t *testing.T, k Kernels[T]) {
	r := seeded()
	data := randomTable(r, 6, 21)
	schemes := []Scheme{
		{Step: 0.5, Average: UniformAverage},              // αλ = 1
		{Step: 0.75, Average: WeightedAverage},            // αλ > 1
		{Step: 0.499999999},                               // a fold at every update
		{Step: 0.5, Decay: 1, Average: UniformAverage},    // 1/(λ(k+1))
		{Step: 0.5, Decay: 0.5, Average: WeightedAverage}, // 2/(λ(k+2))
	}
	for _, m := range matrices[T](data) {
		c := trial{loss: testLosses[0], lambda: 2, start: normals[float64](r, 21), schemes: schemes}
		checkSGD(t, k, m, data, c, data.draws(r, 50))
		for i := range schemes {
			c.schemes, c.batch = schemes[i:i+1], []int{1, 2, 25}[i%3]
			checkSGD(t, k, m, data, c, data.draws(r, 50))
		}
	}
}

func TestDerivatives(t *testing.T) { onAll(t, derivatives[float32], derivatives[float64]) }

// One update of size 1 on the row (z, 1) from (1, 0) leaves −ℓ'(z, y) in the second weight.
func derivatives[T Float](t *testing.T, k Kernels[T]) {
	u := roundoff[T]()
	margins := []float64{0, 1, 1 - u, 1 + 2*u, 1e-20, 88, 104, 709, 710, 746, 5e6, 1e7, 1e9, 1e12, 1e17, 1e30, 3e38}
	for z := 0.01; z < 700; z *= 1.2 {
		margins = append(margins, z)
	}
	for _, loss := range testLosses {
		for _, z := range margins {
			if loss.name == "squared-hinge" && z > 1e38 {
				continue // twice the margin overflows
			}
			for signs := range 4 {
				z, y := float64(T(z))*float64(1-signs&1*2), float64(1-signs&2)
				want := -loss.derivative(z, y)
				// The margin's own rounding, which the exponential magnifies, and underflow.
				tolerance := 8*u*math.Abs(want) + map[int]float64{4: 0x1p-126, 8: 0x1p-1022}[mem.SizeOf[T]()]
				if loss.name == "logistic" && y*z > 0 {
					tolerance += 2 * u * math.Abs(z*want)
				}
				for layout, m := range matrices[T](table{[][]float64{{z, 1}}, []float64{y}}) {
					s := must(k.NewSGD(m, Config{Loss: loss.Loss, Start: []float64{1, 0}}, Scheme{Step: 1}))
					s.Steps([]int32{0})
					if got := s.Weights(0, nil)[1]; !(math.Abs(got-want) <= tolerance) {
						t.Fatalf("%s, %s: −ℓ'(%v, %v) = %v, want %v", loss.name, layout, z, y, got, want)
					}
				}
			}
		}
	}
}

// The product of two of these rows overflows float32, but no margin does.
func TestHugeRows(t *testing.T) { onAll(t, hugeRows[float32], hugeRows[float64]) }

func hugeRows[T Float](t *testing.T, k Kernels[T]) {
	data := table{[][]float64{{0x1p65}, {1}}, []float64{1, -1}}
	for _, m := range matrices[T](data) {
		checkSGD(t, k, m, data, trial{loss: testLosses[0], schemes: []Scheme{{Step: 1e-30}}}, []int32{0, 0, 0, 1, 0, 0})
	}
}

func TestDivergenceShows(t *testing.T) { onAll(t, divergenceShows[float32], divergenceShows[float64]) }

func divergenceShows[T Float](t *testing.T, k Kernels[T]) {
	for layout, m := range matrices[T](table{[][]float64{{1}}, []float64{1}}) {
		s := must(k.NewSGD(m, Config{Loss: Squared()}, Scheme{Step: 3}, Scheme{Step: 0.5}))
		s.Steps(make([]int32, 2000))
		if x := s.Weights(0, nil)[0]; !math.IsNaN(x) && !math.IsInf(x, 0) {
			t.Errorf("%s: the weight is %v, want it not finite", layout, x)
		}
		wantClose(t, layout+", the model beside it", s.Weights(1, nil), []float64{1}, 2*roundoff[T]())
	}
}

func TestTinyRegulariserInFloat32(t *testing.T) {
	for layout, m := range matrices[float32](table{[][]float64{{0}}, []float64{0}}) {
		s := must(NewSGD(m, Config{Loss: Squared(), Lambda: 2e-8, Start: []float64{1}}, Scheme{Step: 1}))
		s.Steps(make([]int32, 1e6))
		wantClose(t, layout, s.Weights(0, nil), []float64{math.Exp(-0.02)}, 1e-7)
	}
}

func TestLongAverageInFloat32(t *testing.T) {
	if testing.Short() {
		t.Skip("takes 10⁷ steps")
	}
	data := randomTable(seeded(), 50, 10)
	for _, lambda := range []float64{0, 0.01} {
		want := longAverage(matrices[float64](data)["dense"], data, lambda)
		wantClose(t, fmt.Sprint("λ = ", lambda), longAverage(matrices[float32](data)["dense"], data, lambda), want, 1e-4)
	}
}

func longAverage[T Float](m Matrix[T], data table, lambda float64) []float64 {
	s := must(NewSGD(m, Config{Loss: Logistic(), Lambda: lambda}, Scheme{Step: 0.05, Average: UniformAverage}))
	draws := data.draws(seeded(), 1e5)
	for range 100 {
		s.Steps(draws)
	}
	return s.Average(0, nil)
}

func TestStepsAllocateNothing(t *testing.T) {
	onAll(t, stepsAllocateNothing[float32], stepsAllocateNothing[float64])
}

func stepsAllocateNothing[T Float](t *testing.T, k Kernels[T]) {
	if mem.RaceEnabled {
		t.Skip("the race build's pointer checks allocate")
	}
	data := randomTable(seeded(), 9, 20)
	draws := data.draws(seeded(), 500)
	for layout, m := range matrices[T](data) {
		s := must(k.NewSGD(m, Config{Loss: Logistic(), Lambda: 1}, Scheme{Step: 0.1, Average: UniformAverage}, Scheme{Step: 1, Decay: 1}))
		if n := testing.AllocsPerRun(3, func() { s.Steps(draws) }); n != 0 {
			t.Errorf("%s: %v allocations", layout, n)
		}
		x := make([]float64, m.Width())
		if n := testing.AllocsPerRun(3, func() {
			var rows [4]int32
			var perRow [4]float64
			s.Steps(rows[:])
			if layout != "packed sparse" { // whose vector is copied into the stored order
				k.Margins(m, rows[:], x, perRow[:])
				k.AddRows(m, rows[:], perRow[:], x)
			}
		}); n != 0 {
			t.Errorf("%s: %v arrays escape", layout, n)
		}
	}
}

func TestBadArguments(t *testing.T) {
	m := matrices[float32](randomTable(seeded(), 3, 2))["dense"]
	good, loss := []Scheme{{Step: 1}}, Squared()
	for _, c := range []struct {
		message string
		config  Config
		schemes []Scheme
	}{
		{"no loss", Config{}, good},
		{"range is empty", Config{Loss: Huber(-1)}, good},
		{"lambda is NaN", Config{Loss: loss, Lambda: math.NaN()}, good},
		{"batch is -1", Config{Loss: loss, Batch: -1}, good},
		{"3 weights for 2 columns", Config{Loss: loss, Start: make([]float64, 3)}, good},
		{"start weight 1 is NaN", Config{Loss: loss, Start: []float64{0, math.NaN()}}, good},
		{"start weight 0 is -Inf", Config{Loss: loss, Start: []float64{math.Inf(-1), 0}}, good},
		{"gain NaN", Config{Loss: Ramp{Gain: math.NaN(), High: 1}.Loss()}, good},
		{"bias +Inf", Config{Loss: Ramp{Bias: math.Inf(1), High: 1}.Loss()}, good},
		{"range NaN to NaN", Config{Loss: Huber(math.NaN())}, good},
		{"no scheme", Config{Loss: loss}, nil},
		{"step above 0", Config{Loss: loss}, []Scheme{{}}},
		{"decay of 0 or more", Config{Loss: loss}, []Scheme{{Step: 1, Decay: -1}}},
	} {
		_, err := NewSGD(m, c.config, c.schemes...)
		wantError(t, c.message, err)
	}
	s := must(NewSGD(m, Config{Loss: loss, Batch: 2}, good...))
	wantPanic(t, "3 draws do not make whole batches of 2", func() { s.Steps([]int32{0, 1, 2}) })
	for at := range 20 {
		for _, row := range []int32{3, -1, math.MinInt32, math.MaxInt32} {
			draws := make([]int32, 20)
			draws[at] = row
			wantPanic(t, fmt.Sprintf("row %d of a matrix with 3 rows", row), func() { s.Steps(draws) })
		}
	}
	if s.Updates() != 0 {
		t.Error("a refused call took updates")
	}
}

func TestHogwild(t *testing.T) { onAll(t, hogwild[float32], hogwild[float64]) }

func hogwild[T Float](t *testing.T, k Kernels[T]) {
	data := randomTable(seeded(), 8, 20)
	drawer := func(threads int) func(int, []int32) {
		sources := generate(threads, seeded)
		return func(thread int, rows []int32) { copy(rows, data.draws(sources[thread], len(rows))) }
	}
	for layout, m := range matrices[T](data) {
		// One thread takes the steps of plain SGD, across folds too.
		c := trial{loss: testLosses[0], lambda: 0.02}
		s := must(k.NewSGD(m, Config{Loss: Logistic(), Lambda: c.lambda}, Scheme{Step: 0.1}))
		draw := drawer(1)
		must(0, s.Hogwild(1, 8000, draw))
		must(0, s.Hogwild(1, 1000, draw))
		want, _ := c.plain(data, Scheme{Step: 0.1}, data.draws(seeded(), 9000))
		wantClose(t, layout, s.Weights(0, nil), want, 2000*roundoff[T]())

		wantError(t, "row 8 of", s.Hogwild(2, math.MaxInt64, func(_ int, rows []int32) { rows[0] = 8 }))
		wantError(t, "constant step", must(k.NewSGD(m, Config{Loss: Logistic()}, Scheme{Step: 1, Decay: 1})).Hogwild(2, 1, nil))
		wantError(t, "below 1", must(k.NewSGD(m, Config{Loss: Logistic(), Lambda: 1}, Scheme{Step: 1})).Hogwild(2, 1, nil))
	}
}

func TestHogwildInLargeBatches(t *testing.T) {
	data := table{[][]float64{{1, 0}, {1, 1}}, []float64{2, 3}}
	for _, batch := range []int{100, 5000} {
		c, scheme := trial{loss: testLosses[1], batch: batch, start: []float64{1, 1}}, Scheme{Step: 1e-5}
		draws := data.draws(seeded(), 40*batch)
		want, _ := c.plain(data, scheme, draws)
		for layout, m := range matrices[float32](data) {
			s, source := must(NewSGD(m, Config{Loss: Squared(), Batch: batch, Start: c.start}, scheme)), seeded()
			must(0, s.Hogwild(1, 40, func(_ int, rows []int32) { copy(rows, data.draws(source, len(rows))) }))
			wantClose(t, layout, s.Weights(0, nil), want, 1e-7)
		}
	}
}

// Each thread has a column of its own, so no update is lost, and each adds the same amount.
func TestHogwildThreadsTakeEveryUpdate(t *testing.T) {
	const threads, updates, step = 3, 100_000, 0x1p-20
	m := sparseMatrixOf[float32](table{[][]float64{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, []float64{1, 1, 1}})
	for _, isa := range Supported() {
		s := must(must(For[float32](isa)).NewSGD(m, Config{Loss: Hinge()}, Scheme{Step: step}))
		must(0, s.Hogwild(threads, updates, func(thread int, rows []int32) {
			copy(rows, slices.Repeat([]int32{int32(thread)}, len(rows)))
		}))
		x := s.Weights(0, nil)
		if s.Updates() != updates || x[0]+x[1]+x[2] != updates*step {
			t.Errorf("%v: %d updates gave %v, want a sum of %v", isa, s.Updates(), x, updates*step)
		}
	}
}

// The race detector is what makes this test fail.
func TestHogwildOnWideWeights(t *testing.T) { onAll(t, hogwildWide[float32], hogwildWide[float64]) }

func hogwildWide[T Float](t *testing.T, k Kernels[T]) {
	s := must(k.NewSGD(denseOf[T](two), Config{Loss: Hinge(), Start: []float64{0.7}}, Scheme{Step: 1e-9}))
	for range 5 {
		must(0, s.Hogwild(64, 20_000, func(int, []int32) {}))
	}
	if _, wide := s.Widened(0); !wide {
		t.Error("the weights are still float32")
	}
}

// The threads keep rows from one call to the next, and the matrix can change in between.
func TestHogwildChecksTheRowsThatItKept(t *testing.T) {
	onAll(t, hogwildKept[float32], hogwildKept[float64])
}

func hogwildKept[T Float](t *testing.T, k Kernels[T]) {
	m, firstRow := sparseMatrixOf[T](two), func(int, []int32) {}
	s := must(k.NewSGD(m, Config{Loss: Logistic(), Lambda: 0.1}, Scheme{Step: 0.1}))
	must(0, s.Hogwild(1, 10, firstRow))
	before := s.Weights(0, nil)
	m.SetLabel(0, 7)
	for range 2 { // first with the kept rows, then with new ones
		wantError(t, "has the label 7", s.Hogwild(1, 10, firstRow))
	}
	if wantSame(t, "weights", s.Weights(0, nil), before); s.Updates() != 10 {
		t.Errorf("%d updates are counted, want 10", s.Updates())
	}
	m.SetLabel(0, 1)
	must(0, s.Hogwild(1, 10, firstRow))
	k.Pack(m)
	wantPanic(t, "was packed after", func() { must(0, s.Hogwild(1, 10, firstRow)) })
}
