package harness

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/bound"
	"github.com/simdsgd/simdsgd/harness/dataset"
	"github.com/simdsgd/simdsgd/harness/loss"
	"github.com/simdsgd/simdsgd/harness/sgd"
)

var (
	searchFrom  = flag.Uint64("search.from", 0, "the first seed of the search for wrong verdicts")
	searchSeeds = flag.Uint64("search.seeds", 60, "how many seeds it tries")
	searchRows  = flag.Float64("search.rows", 2e4, "the most rows that a replica of it draws")
)

// noiseFreeRows returns LIBSVM text on which every row's gradient vanishes at the
// optimum, or nearly so, with its columns and the largest squared norm of a row.
// There the bounds fall towards 0, and only rounding is left.
func noiseFreeRows(random *rand.Rand, classes bool) (text string, columns int, square float64) {
	columns = pick(random, 1, 1, 1, 2, 3, 40, 300)
	scale, labelScale := math.Pow(10, 6*random.Float64()-3), math.Pow(10, 6*random.Float64()-3)
	direction, equalValues := make([]float64, columns), random.IntN(3) == 0
	for j := range direction {
		direction[j] = scale
		if !equalValues {
			direction[j] *= random.NormFloat64()
		}
	}
	rows, kind := make([]string, 2+random.IntN(3)), pick(random, "equal", "parallel", "general")
	for i := range rows {
		factor, margin, sum := float64(1-2*(i%2)), 0.0, 0.0
		if kind == "parallel" {
			factor *= float64(i + 1)
		}
		for j, v := range direction {
			if kind == "general" {
				v = scale * random.NormFloat64()
			}
			rows[i] += fmt.Sprintf(" %d:%g", j+1, factor*v)
			margin, sum = margin+factor*v*direction[j]/scale/scale, sum+factor*v*factor*v
		}
		label := labelScale * margin
		if classes {
			label = float64(1 - 2*(i%2))
		}
		rows[i], square = fmt.Sprint(label, rows[i]), max(square, sum)
	}
	return strings.Join(rows, " / "), columns, square
}

// noiseFreeCase draws a problem and a way to run it on at most that many drawn rows.
func noiseFreeCase(seed uint64, rows float64) (string, dataset.Options, Config) {
	random := rand.New(rand.NewPCG(seed, 11))
	name := pick(random, append(loss.Names(), "squared", "squared", "squared")...)
	data, columns, square := noiseFreeRows(random, name != "squared" && name != "huber")
	c := Config{
		Loss: name, Lambda: square * pick(random, 0, 0, 1e-3, 0.1, 1, 30), Seed: seed, NoBaselines: true,
		Batch: pick(random, 1, 1, 2, 5, 16, 16, 17, 100, 2000), Order: pick(random, sgd.Random, sgd.Random, sgd.Random, sgd.Shuffle),
		Precision: pick(random, "f32", "f32", "f64"), Kernel: pick(random, simdsgd.Supported()...).String(),
		Average: random.IntN(4) == 0, Replicas: pick(random, 8, 32),
	}
	length := rows * pick(random, 0.01, 1, 1) / float64(c.Batch*(1+columns/30))
	c.Steps = []int64{int64(max(2, length))}
	small := min(0.5, pick(random, 1e-4, 3, 30, 100)/float64(c.Steps[0])) // from barely moving to long stalled
	c.Step = append(steps(small/(square+c.Lambda), math.Pow(10, -2*random.Float64())/(square+c.Lambda)), Step{Rule: Auto}, Step{Rule: Horizon})
	if c.Lambda > 0 {
		c.Step = append(c.Step, Step{Rule: Decay}, Step{Rule: Weighted})
	}
	if random.IntN(2) == 0 { // alone, on other kernels than a sweep's
		c.Step = []Step{pick(random, c.Step...)}
	}
	return data, dataset.Options{Storage: pick(random, dataset.StorageDense, dataset.StorageSparse)}, c
}

// checkVerdicts fails if a bound is violated, or if it is unjudged though far above
// what an error of 0.1% in weights of that norm can cause.
func checkVerdicts(t *testing.T, r Result, norm float64) {
	t.Helper()
	holding(t, r)
	distance := 2e-3 * norm
	if r.Precision == "f64" {
		distance = 1e-8 * norm
	}
	for _, b := range r.Bounds {
		reach := distance * distance
		if b.Quantity != bound.Distance {
			reach *= float64(r.Constants.L)
			if !r.Constants.L.Known() {
				reach = distance * float64(r.Constants.C)
			}
			reach += 1e-11 * float64(r.Optimum.Value)
			if r.Optimum.Error.Known() {
				reach += float64(r.Optimum.Error)
			}
		}
		for _, p := range b.Points {
			if p.Step > 0 && !p.Judged && (p.Bound > reach || p.Measured > 10*reach) {
				t.Errorf("step %v: %s is not judged at %+v, where rounding reaches %g", r.Step, b.Name, p, reach)
			}
		}
	}
}

// Each case runs from 0, and again from where that run ended, which is often the optimum to within rounding.
func TestSearchForVerdictsThatRoundingMakesWrong(t *testing.T) {
	seeds, rows, unjudged := *searchSeeds, *searchRows, 0
	if testing.Short() {
		seeds, rows = 15, 2000
	}
	for seed := *searchFrom; seed < *searchFrom+seeds; seed++ {
		data, options, c := noiseFreeCase(seed, rows)
		norm := 0.0
		for range 2 {
			results, err := tryRun(t.Context(), data, options, c)
			if err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
			norm += float64(results[0].Constants.R)
			for _, r := range results {
				checkVerdicts(t, r, 2*norm)
				if slices.ContainsFunc(r.Bounds, func(b bound.Report) bool { return len(b.Points) > 1 && !b.Points[len(b.Points)-1].Judged }) {
					unjudged++
				}
			}
			if t.Failed() {
				t.Fatalf("seed %d: %.200s with %+v and %+v", seed, data, options.Storage, c)
			}
			c.Start = weights(results[0])
		}
	}
	t.Logf("%d runs ended at the level of rounding", unjudged)
	if unjudged == 0 {
		t.Error("no run came down to rounding, so the search tests nothing")
	}
}

// In each of these a bound falls to 0, or is met with equality, so rounding exceeds it.
func TestRoundingIsNoViolation(t *testing.T) {
	for data, c := range map[string]Config{
		"1.1 1:1":               {Replicas: 128},
		"3 1:1 / 6 1:2 / 9 1:3": {Batch: 16, Step: steps(0.001)},
	} {
		c.Seed, c.NoBaselines = 1, true
		if testing.Short() {
			c.Steps = []int64{20000}
		}
		if r := run(t, data, c); holding(t, r) == "" || r.Failed() {
			t.Errorf("%s: %+v", data, r.Bounds)
		}
	}
}

const twoRows = "1 1:0.7 / -1 1:-0.7"

func TestFloat32WeightsDoNotDrift(t *testing.T) {
	if testing.Short() {
		t.Skip("takes 6·10⁷ steps")
	}
	for name, c := range map[string]struct {
		config Config
		want   float64
	}{
		"hinge, decay":    {Config{Loss: "hinge", Lambda: 1, Step: []Step{{Rule: Decay}}, Steps: []int64{2e7}}, 0.7},
		"logistic, decay": {Config{Lambda: 0.01, Step: []Step{{Rule: Decay}}, Steps: []int64{2e7}}, 4.003},
		"logistic, 1e-6":  {Config{Lambda: 0.01, Step: steps(1e-6), Steps: []int64{2e7}, Start: []float64{4.003}}, 4.003},
	} {
		c.config.Replicas, c.config.RateOnly, c.config.NoBaselines = 1, true, true
		checkClose(t, name, weights(run(t, twoRows, c.config)), []float64{c.want}, 1e-3)
	}
}

// wideRanging returns rows like those of an unscaled table, whose columns differ in size by 10⁴.
func wideRanging() string {
	random, rows := rand.New(rand.NewPCG(4, 4)), make([]string, 100)
	for i := range rows {
		u, v := random.Float64(), random.Float64()
		rows[i] = fmt.Sprintf("%g 1:%g 2:%g 3:%g 4:1", 5+u-v+random.Float64(), 300*u, 10+v, 0.03*random.Float64())
	}
	return strings.Join(rows, " / ")
}

func TestFloat32GivesTheWeightsAndVerdictsOfFloat64(t *testing.T) {
	const classes = "testdata/dense-classes.txt"
	decay, weighted := []Step{{Rule: Decay}}, []Step{{Rule: Weighted}}
	for name, c := range map[string]struct {
		data, public string
		options      dataset.Options
		config       Config
	}{
		"two rows, decay":       {data: twoRows, config: Config{Loss: "hinge", Lambda: 1, Step: decay, Steps: []int64{5e6}}},
		"batch":                 {data: classes, config: Config{Lambda: 0.01, Step: decay, Steps: []int64{5e5}, Batch: 16}},
		"weighted":              {data: classes, config: Config{Loss: "hinge", Lambda: 1, Step: weighted, Steps: []int64{5e6}}},
		"unscaled":              {data: wideRanging(), config: Config{Lambda: 0.01, Steps: []int64{1e6}}},
		"heart_scale, batch":    {public: "heart_scale", config: Config{Lambda: 0.01, Step: decay, Steps: []int64{1e6}, Batch: 16}},
		"heart_scale, weighted": {public: "heart_scale", config: Config{Loss: "hinge", Lambda: 1, Step: weighted, Steps: []int64{1e7}}},
		"winequality-red.csv":   {public: "winequality-red.csv", options: dataset.Options{Label: "12"}, config: Config{Lambda: 0.01, Steps: []int64{2e6}}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if c.public != "" {
				c.data = dataFile(t, c.public)
			}
			config := c.config
			config.Seed, config.Replicas, config.NoBaselines = 1, 4, true
			if testing.Short() {
				config.Steps = []int64{config.Steps[0] / 100}
			}
			single := runWith(t, c.data, c.options, config)[0]
			config.Precision = "f64"
			double := runWith(t, c.data, c.options, config)[0]
			checkClose(t, "weights", weights(single), weights(double), 1e-3)
			if got, want := holding(t, single), holding(t, double); got != want || want == "" {
				t.Errorf("in float32 these hold: %s; in float64: %s", got, want)
			}
			for _, b := range single.Bounds {
				if slices.ContainsFunc(b.Points, func(p bound.Point) bool { return p.Step > 0 && !p.Judged }) {
					t.Errorf("%s is not judged everywhere: %+v", b.Name, b.Points)
				}
			}
		})
	}
}
