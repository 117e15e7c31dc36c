package harness

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/simdsgd/simdsgd/harness/dataset"
	"github.com/simdsgd/simdsgd/harness/loss"
	"github.com/simdsgd/simdsgd/harness/optimum"
	"github.com/simdsgd/simdsgd/harness/sgd"
)

// reference is what bench/peers/optimum/reference.py has written to testdata.
type reference struct {
	Lambda, Step, Epochs, Delta float64
	Answers                     []struct {
		File, Loss       string
		Weights, Optimum []float64
	}
}

func readReference(t *testing.T) (r reference) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", "scikit-learn.json"))
	if err == nil {
		err = json.Unmarshal(text, &r)
	}
	if err != nil || len(r.Answers) == 0 {
		t.Fatalf("%d answers, error %v", len(r.Answers), err)
	}
	return r
}

func TestStepsAreThoseOfScikitLearn(t *testing.T) {
	want := readReference(t)
	everywhere(t, func(t *testing.T, run func(string, Config) Result, rounding float64) {
		for _, answer := range want.Answers {
			r := run(filepath.Join("testdata", answer.File), Config{
				Loss: answer.Loss, Delta: want.Delta, Lambda: want.Lambda, Step: steps(want.Step), Epochs: want.Epochs,
				Order: sgd.File, Replicas: 1, RateOnly: true, NoBaselines: true,
			})
			checkClose(t, answer.File+", "+answer.Loss, weights(r), answer.Weights, rounding)
		}
	})
}

func TestOptimaAreThoseOfScikitLearn(t *testing.T) {
	want := readReference(t)
	for _, storage := range []dataset.Storage{dataset.StorageDense, dataset.StorageSparse} {
		for _, answer := range want.Answers {
			if answer.Optimum == nil {
				continue
			}
			set, err := dataset.Load[float32](t.Context(), filepath.Join("testdata", answer.File), dataset.Options{Storage: storage})
			if err != nil {
				t.Fatal(err)
			}
			l, err := loss.Parse(answer.Loss, want.Delta)
			if err != nil {
				t.Fatal(err)
			}
			o, err := optimum.Solve(t.Context(), newCachedProblem(set.Matrix, l, want.Lambda).Problem, optimum.Options{})
			if err != nil || !o.Certified {
				t.Fatalf("%s, %s: %+v, %v", answer.File, answer.Loss, o, err)
			}
			var x []float64
			for _, value := range set.Weights(o.X) {
				x = append(x, value)
			}
			checkClose(t, answer.File+", "+answer.Loss, x, answer.Optimum, 1e-9)
		}
	}
}
