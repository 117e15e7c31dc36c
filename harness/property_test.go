package harness

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/simdsgd/simdsgd/harness/dataset"
	"github.com/simdsgd/simdsgd/harness/loss"
	"github.com/simdsgd/simdsgd/harness/sgd"
)

func pick[E any](random *rand.Rand, choices ...E) E { return choices[random.IntN(len(choices))] }

// On a few rows the bounds are at their tightest, so a constant that errs on the wrong side shows here.
func TestNoBoundIsViolatedOnTinyProblems(t *testing.T) {
	problems := uint64(300)
	if testing.Short() {
		problems = 40
	}
	for seed := range problems {
		random := rand.New(rand.NewPCG(seed, 0))
		scale, columns := math.Pow(10, float64(random.IntN(7)-3)), 1+random.IntN(4)
		rows := make([]string, 2+random.IntN(4))
		for i := range rows {
			rows[i] = fmt.Sprint(1 - 2*(i%2))
			for j := range columns {
				rows[i] += fmt.Sprintf(" %d:%g", j+1, scale*random.NormFloat64())
			}
		}
		c := quick(func(c *Config) {
			c.Loss, c.Lambda, c.Seed = pick(random, loss.Names()...), pick(random, 0, 1e-4, 0.1, 10), seed
			c.Step = append(steps(math.Pow(10, 1-4*random.Float64())/(scale*scale+c.Lambda)), Step{Rule: Auto}, Step{Rule: Horizon})
			if c.Lambda > 0 {
				c.Step = append(c.Step, Step{Rule: Decay}, Step{Rule: Weighted})
			}
			c.Steps, c.Order = []int64{pick[int64](random, 1, 2, 30, 2000)}, pick(random, sgd.Random, sgd.Random, sgd.Shuffle)
			c.Batch, c.Average, c.Precision = pick(random, 1, 1, 3), pick(random, false, true), pick(random, "f32", "f64")
			for range columns * random.IntN(2) {
				c.Start = append(c.Start, 3*random.NormFloat64()/scale)
			}
		})
		data := strings.Join(rows, " / ")
		results, err := tryRun(t.Context(), data, dataset.Options{}, c)
		if err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
		checkJSON(t, results)
		for _, r := range results {
			holding(t, r)
			if r.Status == OK && !r.Objective.Final.Known() {
				t.Errorf("status ok with %+v", r.Objective)
			}
		}
		if t.Failed() {
			t.Fatalf("seed %d: %s with %+v", seed, data, c)
		}
	}
}
