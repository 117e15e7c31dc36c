package harness_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/harness/dataset"
)

// An experiment on rows held in memory.
func Example() {
	random := rand.New(rand.NewPCG(1, 2))
	rows, labels := make([][]float32, 1000), make([]float32, 1000)
	for i := range rows {
		u, v := 2*random.Float32()-1, 2*random.Float32()-1
		rows[i] = []float32{u, v}
		if u-2*v+float32(random.NormFloat64()) > 0 {
			labels[i] = 1
		}
	}
	set, err := dataset.FromDense("points", rows, labels, dataset.Options{})
	if err != nil {
		log.Fatal(err)
	}

	config := harness.DefaultConfig()
	config.Steps = []int64{200_000}
	results, err := harness.Run(context.Background(), set, config)
	if err != nil {
		log.Fatal(err)
	}

	r := results[0]
	fmt.Printf("%s: %.3f to %.3f, optimum %.3f\n", r.Loss, r.Objective.Start, r.Objective.Final, r.Optimum.Value)
	for _, b := range r.Bounds {
		fmt.Println(b.Name, b.Verdict)
	}
	for _, w := range r.Weights {
		fmt.Printf("column %v: %.1f\n", w.Column, w.Value)
	}
	// Output:
	// logistic: 0.693 to 0.455, optimum 0.455
	// value holds
	// distance holds
	// mean-gap holds
	// distance-smooth holds
	// mean-gap-smooth holds
	// column 0: 1.2
	// column 1: -2.5
}

// A sweep trains all its models on the same drawn rows.
func ExampleFitLaws() {
	config := harness.DefaultConfig()
	config.Steps, config.Replicas = []int64{20_000}, 64
	for _, size := range []float64{0.02, 0.04, 0.08, 0.16} {
		config.Step = append(config.Step, harness.FixedStep(size))
	}
	results, err := harness.RunSpec(context.Background(), "dense:n=1000,d=20", dataset.Options{}, config)
	if err != nil {
		log.Fatal(err)
	}
	for _, law := range harness.FitLaws(results) {
		fmt.Printf("%s: slope %.1f, theory %g\n", law.Name, law.Slope, law.Theory)
	}
	// Output:
	// floor: slope 1.0, theory 1
}
