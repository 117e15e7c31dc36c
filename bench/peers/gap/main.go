// Command gap times SGD to a gap of the logistic objective, beside scikit-learn and
// LIBLINEAR on the same stored values. Each takes the best of its settings. In bench/peers:
//
//	go run ./gap [-python PYTHON] [-lambda X] DATA...
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/bench/peers/internal/csr"
	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/harness/dataset"
	"github.com/simdsgd/simdsgd/harness/sgd"
	"github.com/simdsgd/simdsgd/internal/timing"
)

// A result is our best time to one gap, for rivals.py.
type result struct {
	Lambda  float64 `json:"lambda"`
	Optimum float64 `json:"optimum"`
	Gap     float64 `json:"gap"`
	Seconds float64 `json:"seconds"` // 0 if no setting reached the gap
	Setting string  `json:"setting"`
}

func main() {
	python := flag.String("python", cmp.Or(os.Getenv("PYTHON"), ".env/bin/python"), "a Python that has scikit-learn")
	lambda := flag.Float64("lambda", 0.01, "the L2 weight")
	flag.Parse()
	fmt.Println("| data | λ | gap | ours, ms | with | scikit-learn SGD | SAGA | L-BFGS | LIBLINEAR | best peer / ours |")
	fmt.Println("|---|--:|--:|--:|---|--:|--:|--:|--:|--:|")
	for _, name := range flag.Args() {
		if err := compare(*python, name, *lambda); err != nil {
			log.Fatal(err)
		}
	}
}

func compare(python, name string, lambda float64) error {
	set, err := dataset.Load[float32](context.Background(), name, dataset.Options{})
	if err != nil {
		return err
	}
	runner := harness.NewRunner(set)
	var results []result
	for _, gap := range []float64{1e-3, 1e-4} {
		r, err := fastest(runner, lambda, gap)
		if err != nil {
			return err
		}
		if r.Seconds > 0 {
			setup, err := setupSeconds(set.Matrix)
			if err != nil {
				return err
			}
			r.Seconds += setup
		}
		results = append(results, r)
	}
	return csr.RunPeer(set.Matrix, results, func(dir string) *exec.Cmd {
		command := exec.Command(python, "-B", "gap/rivals.py", set.Name, dir)
		command.Env = append(os.Environ(), "PYTHONPATH=optimum")
		return command
	})
}

// fastest tries the two decaying rules, and the constant steps of rivals.py with and without averaging.
// Rows come in shuffled epochs, as scikit-learn's do.
func fastest(runner *harness.Runner[float32], lambda, gap float64) (result, error) {
	settings := []harness.Config{{Step: []harness.Step{{Rule: harness.Weighted}}}, {Step: []harness.Step{{Rule: harness.Decay}}}}
	for _, size := range []float64{1, 0.3, 0.1, 0.03, 0.01, 0.003, 0.001} {
		step := []harness.Step{harness.FixedStep(size)}
		settings = append(settings, harness.Config{Step: step}, harness.Config{Step: step, Average: true})
	}
	best, length := result{Lambda: lambda, Gap: gap}, int64(1e7)
	for _, c := range settings {
		c.Loss, c.Lambda, c.Target, c.Steps = "logistic", lambda, gap, []int64{length}
		c.Order, c.Seed, c.Replicas, c.Checkpoints, c.NoBaselines = sgd.Shuffle, 1, 3, 10, true
		runs, err := runner.Run(context.Background(), c)
		if err != nil {
			return best, err
		}
		best.Optimum = float64(runs[0].Optimum.Value)
		if t := runs[0].Target; t.Steps != nil && *t.Seconds < cmp.Or(best.Seconds, math.Inf(1)) {
			best.Seconds, best.Setting = *t.Seconds, c.Step[0].String()
			if c.Average {
				best.Setting += ", averaged"
			}
			length = max(1, min(length, 3**t.Steps)) // no setting steps three times as fast as another
		}
	}
	return best, nil
}

// setupSeconds returns the time to make a model and to read its answer, which a peer's
// fit includes and a replica's clock does not.
func setupSeconds(m simdsgd.Matrix[float32]) (seconds float64, err error) {
	plan := sgd.Plan[float32]{
		Config: simdsgd.Config{Loss: simdsgd.Logistic()}, Kernels: simdsgd.Best[float32](), Matrix: m,
		Schemes: []simdsgd.Scheme{{Step: 1, Average: simdsgd.UniformAverage}}, Order: sgd.Shuffle,
	}
	took := timing.Time(func() {
		var r *sgd.Replica[float32]
		r, err = plan.NewReplica(0)
		if err == nil {
			r.Average(0, nil)
		}
	})
	return took.Seconds(), err
}
