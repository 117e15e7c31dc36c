// Command model times a Model beside the loop that a user would write, interleaved, and
// prints nanoseconds for each example as Markdown. Both train logistic regression in float32.
package main

import (
	"context"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/tphakala/simd/f32"
	blas "gonum.org/v1/gonum/blas/gonum"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/internal/timing"
)

const (
	step, lambda = 0.01, 1e-4
	rounds       = 15
)

type example struct {
	index  []int32 // nil if dense
	value  []float32
	label  float32
	margin float32 // where a result goes, so that its work is not optimised away
}

// examples returns some examples of about unit norm, which stay in the cache. Sparse ones
// have indices in any order, a few of which are frequent, as hashed features do.
func examples(columns, nonzeros int) []example {
	random, length := rand.New(rand.NewPCG(1, 2)), nonzeros
	if nonzeros == 0 {
		length = columns
	}
	all, hashed := make([]example, min(2048, 1+100_000/length)), random.Perm(columns)
	for i := range all {
		e := example{value: make([]float32, length), label: float32(2*random.IntN(2) - 1)}
		for k := range e.value {
			e.value[k] = float32(random.NormFloat64() / math.Sqrt(float64(length)))
		}
		for range nonzeros {
			e.index = append(e.index, int32(hashed[int(math.Pow(float64(columns), random.Float64()))-1]))
		}
		all[i] = e
	}
	return all
}

// own is a user's model. Like a Model, it keeps the regulariser in a scale, and so spares a pass over the weights.
type own struct {
	weights []float32
	scale   float64
}

func (o *own) gain(dot, label float32) float32 {
	slope := float64(label) / (1 + math.Exp(float64(label*dot)*o.scale))
	o.scale *= 1 - step*lambda
	if o.scale < 1e-6 {
		f32.Scale(o.weights, o.weights, float32(o.scale))
		o.scale = 1
	}
	return float32(step * slope / o.scale)
}

func (o *own) sparseDot(e *example) (dot float32) {
	for k, j := range e.index {
		dot += e.value[k] * o.weights[j]
	}
	return dot
}

// compare prints one row: ours, and the fastest of the others.
func compare(name string, all []example, ours func(*example), others ...func(*example)) {
	var tasks []*timing.Task
	for _, do := range append(others, ours) {
		tasks = append(tasks, timing.NewTask(5*time.Millisecond, func(passes int) {
			for range passes {
				for i := range all {
					do(&all[i])
					all[i].label = -all[i].label // or the model would learn so few examples by heart, and its updates vanish
				}
			}
		}))
	}
	if err := timing.Interleave(context.Background(), rounds, tasks...); err != nil {
		log.Fatal(err)
	}
	var times []float64
	for _, t := range tasks {
		times = append(times, 1e9/timing.Summarize(t.Rates).Median/float64(len(all)))
	}
	own, best := times[len(others)], slices.Min(times[:len(others)])
	fmt.Printf("| %s | %.3g | %.3g | %.2f |\n", name, own, best, best/own)
}

func models(columns int) (*simdsgd.Model[float32], func() *own) {
	m, err := simdsgd.NewModel[float32](columns, simdsgd.Config{Loss: simdsgd.Logistic(), Lambda: lambda}, simdsgd.Scheme{Step: step})
	if err != nil {
		log.Fatal(err)
	}
	return m, func() *own { return &own{make([]float32, columns), 1} }
}

func main() {
	fmt.Print("| job | Model | own loop | ratio |\n|---|--:|--:|--:|\n")
	for _, columns := range []int{8, 27, 54, 128, 300, 784, 2000} {
		m, newOwn := models(columns)
		a, b := newOwn(), newOwn()
		compare(fmt.Sprint("step, ", columns, " dense"), examples(columns, 0),
			func(e *example) { m.Step(e.value, e.label) },
			func(e *example) {
				f32.AddScaled(a.weights, a.gain(f32.DotProduct(e.value, a.weights), e.label), e.value)
			},
			func(e *example) {
				dot := blas.Implementation{}.Sdot(columns, e.value, 1, b.weights, 1)
				blas.Implementation{}.Saxpy(columns, b.gain(dot, e.label), e.value, 1, b.weights, 1)
			})
	}
	for _, shape := range [][2]int{{1 << 12, 10}, {1 << 12, 40}, {1 << 18, 40}, {1 << 22, 40}, {1 << 18, 200}} {
		m, newOwn := models(shape[0])
		o, all, name := newOwn(), examples(shape[0], shape[1]), fmt.Sprintf("%d of %d", shape[1], shape[0])
		compare("step, "+name, all, func(e *example) { m.StepSparse(e.index, e.value, e.label) }, func(e *example) {
			gain := o.gain(o.sparseDot(e), e.label)
			for k, j := range e.index {
				o.weights[j] += gain * e.value[k]
			}
		})
		compare("margin, "+name, all, func(e *example) { e.margin = m.MarginSparse(e.index, e.value) },
			func(e *example) { e.margin = float32(o.scale) * o.sparseDot(e) })
	}
}
