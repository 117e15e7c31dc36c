package optimum_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/simdsgd/simdsgd/harness/dataset"
	"github.com/simdsgd/simdsgd/harness/optimum"
)

// references holds the objectives that scikit-learn 1.9 reaches at λ = 0.01.
var references = map[string]map[string]float64{
	"a9a":             {"hinge": 0.3807033661642, "logistic": 0.3727237468639, "squared": 0.2296881414798, "squared-hinge": 0.4335858910723},
	"w8a":             {"hinge": 0.2394408354611, "logistic": 0.2613739279566, "squared": 0.193628012282, "squared-hinge": 0.2373438823258},
	"small_train.dat": {"hinge": 0.6676305762846, "logistic": 0.6125999078141, "squared": 0.3109822567417, "squared-hinge": 0.4874149463809},
	"housing_scale":   {"squared": 14.75635251782},
}

func TestPublicFiles(t *testing.T) {
	const dir = "../../../shared/data"
	if _, err := os.Stat(dir); err != nil || testing.Short() {
		t.Skip("needs the public data files, and a second")
	}
	for name, options := range map[string]dataset.Options{
		"a9a": {}, "w8a": {}, "small_train.dat": {}, "housing_scale": {}, "heart_scale": {}, "agaricus.txt.train": {},
		"breast-cancer": {}, "abalone.trn.bz2": {}, "categorical.data": {}, "svmlight_classification.txt": {},
		"svmlight_invalid_order.txt":   {},
		"ionosphere.csv":               {Label: "35"},
		"winequality-red.csv":          {Label: "quality"},
		"breast-cancer-wisconsin.data": {Missing: dataset.MissingDrop},
	} {
		t.Run(name, func(t *testing.T) {
			for _, l := range losses() {
				set, err := dataset.Load[float64](t.Context(), filepath.Join(dir, name), options)
				if err == nil && l.Classifying && !set.Labels.Binary() && set.Matrix.Rows() > 1 {
					options := options
					options.Positive = middleClass(set)
					set, err = dataset.Load[float64](t.Context(), filepath.Join(dir, name), options)
				}
				if err == nil {
					err = set.UseLabels(l.Classifying)
				}
				if err != nil {
					t.Fatal(err)
				}
				o := solve(t, problem(set.Matrix, l, 0.01), optimum.Options{})
				if !o.Certified {
					t.Errorf("%s: %s", l.Name, o.Reason)
				}
				if want, ok := references[name][l.Name]; ok && !near(o.Value, want, 1e-10) {
					t.Errorf("%s: got %v, want %v", l.Name, o.Value, want)
				}
			}
		})
	}
}

// badlyScaled returns rows whose first column is an identifier of about the given size.
func badlyScaled(size float64) (rows [][]float64, labels []float64) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 400 {
		row := []float64{size * (1 + random.Float64()), 1, random.NormFloat64(), 1e-3 * random.NormFloat64()}
		rows, labels = append(rows, row), append(labels, math.Copysign(1, row[2]+random.NormFloat64()))
	}
	return rows, labels
}

func TestBadlyScaledColumns(t *testing.T) {
	for _, l := range losses() {
		rows, labels := badlyScaled(1e7)
		reachable := solve(t, problem(dense(t, rows, labels), l, 0.01), optimum.Options{})
		if !reachable.Certified {
			t.Errorf("%s: %s", l.Name, reachable.Reason)
		}
		// Here rounding alone keeps the gradient large. The optimum hardly moves, and must stay within the error.
		rows, labels = badlyScaled(1e18)
		o := solve(t, problem(dense(t, rows, labels), l, 0.01), optimum.Options{})
		if o.Certified || o.Lower > reachable.Value || !near(o.Value, reachable.Value, 1e-6) {
			t.Errorf("%s: got %+v, want about %v and no certificate", l.Name, o, reachable.Value)
		}
	}
}

// middleClass returns the median of the different labels.
func middleClass(set *dataset.Set[float64]) string {
	labels := make([]float64, set.Matrix.Rows())
	for i := range labels {
		labels[i] = set.Matrix.Label(i)
	}
	slices.Sort(labels)
	labels = slices.Compact(labels)
	return fmt.Sprint(labels[len(labels)/2])
}
