package optimum_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/simdsgd/simdsgd/harness/loss"
	"github.com/simdsgd/simdsgd/harness/optimum"
)

func randomIterates(count, columns int) [][]float64 {
	random, iterates := rand.New(rand.NewPCG(1, 2)), make([][]float64, count)
	for k := range iterates {
		for range columns {
			iterates[k] = append(iterates[k], random.NormFloat64())
		}
	}
	return iterates
}

func TestObjectivesMatchThePlainFormula(t *testing.T) {
	for _, name := range shapes {
		m := load(t, name).Matrix
		for _, l := range losses() {
			for _, count := range []int{0, 1, 70} {
				p, iterates := problem(m, l, 0.01), randomIterates(count, m.Columns())
				if count > 5 {
					iterates[5][0] = math.NaN()
				}
				values, err := optimum.Objectives(t.Context(), p, iterates)
				if err != nil || len(values) != count {
					t.Fatalf("%s, %s: %d values of %d, %v", name, l.Name, len(values), count, err)
				}
				for k, x := range iterates {
					if want := objective(p, x); !near(values[k], want, 1e-13) && (k != 5 || !math.IsNaN(values[k])) {
						t.Errorf("%s, %s, iterate %d: got %v, want %v", name, l.Name, k, values[k], want)
					}
				}
			}
		}
	}
}

func TestObjectivesRefuseAWrongLength(t *testing.T) {
	p := problem(dense(t, [][]float64{{1, 2}}, []float64{1}), loss.Squared(), 0)
	if _, err := optimum.Objectives(t.Context(), p, [][]float64{{1}}); err == nil {
		t.Error("no error")
	}
}

func BenchmarkObjectives(b *testing.B) {
	for _, layout := range []string{"dense", "sparse"} {
		b.Run("layout="+layout, func(b *testing.B) {
			m := load(b, benchmarkShapes[layout]).Matrix
			iterates := randomIterates(200, m.Columns())
			for b.Loop() {
				if _, err := optimum.Objectives(b.Context(), problem(m, loss.Logistic(), 1e-4), iterates); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(m.Rows())/float64(len(iterates)), "ns/margin")
		})
	}
}
