package selftest

import (
	"gonum.org/v1/gonum/floats"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/loss"
)

// known is a three-row problem whose values were worked out apart from this code.
type known struct {
	loss      loss.Loss
	optimum   []float64
	fourth    []float64 // x_4 after rows 1, 2, 3, 1
	objective float64   // E f(x_6)
	distance  float64   // E‖x_6 − x*‖²
}

const (
	knownLambda = 0.5
	knownStep   = 0.1
	knownDigits = 2e-9 // the table is rounded
)

var knowns = []known{
	{loss.Logistic(), []float64{0.530707903, -0.231332009}, []float64{0.1392062755, -0.0415034113}, 0.6414461558, 0.1672305108},
	{loss.Squared(), []float64{0.896551724, -0.137931034}, []float64{0.3556375, 0.019475}, 0.7398227644, 0.2785008727},
	{loss.Hinge(), []float64{1, -0.5}, []float64{0.2807375, -0.0855}, 0.7702771170, 0.6036703627},
	{loss.SquaredHinge(), []float64{0.843881857, -0.320675105}, []float64{0.516875, -0.1311}, 0.5273981391, 0.1584814771},
	{loss.Huber(1), []float64{0.8, -0.181818182}, []float64{0.2617125, -0.0855}, 0.6667418157, 0.2765173695},
}

func (k known) data() table {
	d := table{rows: [][]float64{{1, 0}, {0, 2}, {1, 1}}, labels: []float64{1, -1, 2}}
	if k.loss.Classifying {
		d.labels[2] = 1
	}
	return d
}

func (k known) config() simdsgd.Config {
	return simdsgd.Config{Loss: k.loss.Kernel, Lambda: knownLambda}
}

func (d table) objective(l loss.Loss, lambda float64, x []float64) float64 {
	sum := 0.0
	for i, row := range d.rows {
		sum += l.Value(floats.Dot(row, x), d.labels[i])
	}
	return sum/float64(len(d.rows)) + lambda/2*floats.Dot(x, x)
}

func squaredDistance(x, y []float64) float64 {
	distance := floats.Distance(x, y, 2)
	return distance * distance
}

func testValues(s subject, t *comparisons) {
	for _, k := range knowns {
		model := s.load(k.data().embedded())(k.config(), simdsgd.Scheme{Step: knownStep})
		model.Steps([]int32{0, 1, 2, 0})
		t.near(floats.Distance(model.Weights(0, nil), embed(k.fourth), 2), 0, knownDigits+s.tolerance, "%s: the error of x_4", k.loss.Name)
	}
}

// enumeration takes all 3⁶ paths of six steps, whose mean is the expectation.
func enumeration(s subject, t *comparisons) {
	const paths = 729
	for _, k := range knowns {
		d, optimum := k.data().embedded(), embed(k.optimum)
		start := s.load(d)
		var objective, distance float64
		var x []float64
		for path := range int32(paths) {
			model := start(k.config(), simdsgd.Scheme{Step: knownStep})
			model.Steps([]int32{path % 3, path / 3 % 3, path / 9 % 3, path / 27 % 3, path / 81 % 3, path / 243})
			x = model.Weights(0, x)
			objective += d.objective(k.loss, knownLambda, x) / paths
			distance += squaredDistance(x, optimum) / paths
		}
		t.near(objective, k.objective, knownDigits+s.tolerance, "%s: E f(x_6)", k.loss.Name)
		t.near(distance, k.distance, knownDigits+s.tolerance, "%s: E‖x_6 − x*‖²", k.loss.Name)
	}
}
