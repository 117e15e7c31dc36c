package selftest

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/bound"
	"github.com/simdsgd/simdsgd/harness/internal/moments"
	"github.com/simdsgd/simdsgd/harness/loss"
	"github.com/simdsgd/simdsgd/harness/sgd"
)

const (
	seed     = 1
	replicas = 3000
	sigmas   = 5 // standard errors that a mean over replicas may be off by
)

// squaredErrors runs replicas of the squared loss on the embedding of d. It returns
// their values of f(x_k) − f(x*) and of ‖x_k − x*‖², by checkpoint and then by replica.
func squaredErrors(s subject, d table, config simdsgd.Config, step float64, optimum []float64, steps []int64) (gaps, distances [][]float64) {
	d, optimum = d.embedded(), embed(optimum)
	start, squared := s.load(d), loss.Squared()
	least := d.objective(squared, config.Lambda, optimum)
	gaps, distances = make([][]float64, len(steps)), make([][]float64, len(steps))
	draws := make([]int32, int(steps[len(steps)-1])*config.Batch)
	var x []float64
	for replica := range replicas {
		model := start(config, simdsgd.Scheme{Step: step})
		s.sampler(sgd.Random, len(d.rows), seed, replica)(draws)
		from := 0
		for j, k := range steps {
			to := int(k) * config.Batch
			model.Steps(draws[from:to])
			from, x = to, model.Weights(0, x)
			gaps[j] = append(gaps[j], d.objective(squared, config.Lambda, x)-least)
			distances[j] = append(distances[j], squaredDistance(x, optimum))
		}
	}
	return gaps, distances
}

func (t *comparisons) meanNear(s subject, x []float64, want float64, format string, args ...any) {
	mean, deviation := stat.MeanStdDev(x, nil)
	t.near(mean, want, sigmas*stat.StdErr(deviation, float64(len(x)))+s.tolerance, format, args...)
}

func exactMoments(s subject, t *comparisons) {
	k := knowns[1]
	steps := []int64{1, 3, 6, 12, 50}
	exact := moments.New(denseMatrix[float64](k.data()), knownLambda, k.optimum)
	config := k.config()
	for _, config.Batch = range []int{1, 4} {
		gaps, distances := squaredErrors(s, k.data(), config, knownStep, k.optimum, steps)
		wantGaps, wantDistances := exact.Curve([]float64{0, 0}, knownStep, config.Batch, steps)
		for j, step := range steps {
			t.meanNear(s, gaps[j], wantGaps[j], "batch %d: the mean gap at step %d", config.Batch, step)
			t.meanNear(s, distances[j], wantDistances[j], "batch %d: the mean squared distance at step %d", config.Batch, step)
		}
	}
}

func boundNamed(name string) bound.Bound {
	all := bound.All()
	return all[slices.IndexFunc(all, func(b bound.Bound) bool { return b.Name == name })]
}

// floorAttained has two equal rows with opposite labels. There the least valid C
// makes the value and distance bounds equalities, once the start is forgotten.
func floorAttained(s subject, t *comparisons) {
	const step = 0.5
	steps := []int64{1, 2, 4, 40}
	d := table{rows: [][]float64{{1}, {1}}, labels: []float64{1, -1}}
	gaps, distances := squaredErrors(s, d, simdsgd.Config{Loss: simdsgd.Squared(), Batch: 1}, step, nil, steps)
	for j, k := range steps {
		t.meanNear(s, distances[j], step/(2-step)*(1-math.Pow(1-step, float64(2*k))), "E x² at step %d", k)
	}
	var setting bound.Setting
	setting.Mu, setting.L, setting.Step, setting.C = 1, 1, step, math.Sqrt(2/(2-step))
	last := len(steps) - 1
	t.meanNear(s, gaps[last], boundNamed("value").At(setting, steps[last]), "the gap beside the value bound")
	t.meanNear(s, distances[last], boundNamed("distance").At(setting, steps[last]), "E x² beside the distance bound")
}

// rateAttained has one row and a loss that is all but δ|x − 1|, on which the
// horizon step meets the mean-gap bound.
func rateAttained(s subject, t *comparisons) {
	const delta, steps = 1e-6, 10007
	huber := loss.Huber(delta)
	var setting bound.Setting
	setting.B, setting.A, setting.MeanSquare, setting.LMax, setting.R = delta, 1, 1, 1, 1
	setting = setting.WithHorizonStep(steps)
	d := table{rows: [][]float64{{1}}, labels: []float64{1}}.embedded()
	model := s.load(d)(simdsgd.Config{Loss: huber.Kernel}, setting.Scheme)
	var x []float64
	sum := 0.0
	for range steps {
		x = model.Weights(0, x)
		sum += huber.Value(floats.Dot(d.rows[0], x), 1)
		model.Steps([]int32{0})
	}
	limit := boundNamed("mean-gap").At(setting, steps)
	t.near(sum/steps/limit, 0.9999, 1e-4, "the mean gap over RC/√T")
}
