package harness

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/simdsgd/simdsgd/harness/bound"
	"github.com/simdsgd/simdsgd/harness/dataset"
	"github.com/simdsgd/simdsgd/harness/loss"
)

// dataFile returns the path of a file in testdata, or of a public data set that lies beside the repository.
func dataFile(t *testing.T, name string) string {
	t.Helper()
	if strings.HasPrefix(name, "testdata/") {
		return name
	}
	path := filepath.Join("..", "..", "shared", "data", name)
	if _, err := os.Stat(path); err != nil || testing.Short() {
		t.Skip("needs a long test, and", path)
	}
	return path
}

func TestEveryLossOnFiles(t *testing.T) {
	for name, options := range map[string]dataset.Options{
		"testdata/dense-classes.txt": {}, "testdata/sparse-classes.txt": {},
		"heart_scale": {}, "a9a": {}, "w8a": {}, "agaricus.txt.train": {}, "small_train.dat": {},
		"breast-cancer": {}, "categorical.data": {}, "ionosphere.csv": {Label: "35"},
		"breast-cancer-wisconsin.data": {Missing: dataset.MissingMean},
		"housing_scale":                {Positive: "50"},
		"abalone.trn.bz2":              {Positive: "9"},
		"winequality-red.csv":          {Label: "quality", Positive: "5"},
		"svmlight_classification.txt":  {Positive: "1"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for _, lossName := range loss.Names() {
				options := options
				if l, err := loss.Parse(lossName, 1); err == nil && !l.Classifying {
					options.Positive = ""
				}
				r := runWith(t, dataFile(t, name), options, quick(func(c *Config) { c.Loss, c.Lambda, c.Steps, c.Checkpoints = lossName, 0.01, []int64{30000}, 5 }))[0]
				holding(t, r)
				if r.Status != OK || r.Optimum.Certified == (r.Optimum.Reason != "") {
					t.Errorf("%s: status %s, optimum %+v", lossName, r.Status, r.Optimum)
				}
			}
		})
	}
}

func TestCoreBoundsHoldOnFilesByDefault(t *testing.T) {
	if testing.Short() {
		t.Skip("takes millions of steps")
	}
	for _, name := range []string{"testdata/dense-classes.txt", "testdata/regression.txt", "a9a", "w8a", "small_train.dat", "housing_scale"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for _, b := range run(t, dataFile(t, name), DefaultConfig()).Bounds[:3] {
				if b.Verdict != bound.Holds || b.Vacuous {
					t.Errorf("%s is %s (%s), vacuous: %v", b.Name, b.Verdict, b.Reason, b.Vacuous)
				}
			}
		})
	}
}
