package bench_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/simdsgd/simdsgd"
)

// BenchmarkModel times a step and a margin of logistic regression, on one dense or sparse example after another.
func BenchmarkModel(b *testing.B) {
	const examples = 256
	for _, shape := range []struct{ columns, nonzeros int }{{54, 54}, {784, 784}, {1 << 18, 40}} {
		random, n, dense := rand.New(rand.NewPCG(1, 2)), shape.nonzeros, shape.nonzeros == shape.columns
		index, value := make([]int32, examples*n), make([]float32, examples*n)
		for k := range value {
			index[k], value[k] = random.Int32N(int32(shape.columns)), random.Float32()-0.5
		}
		for _, isa := range simdsgd.Supported() {
			kernels, err := simdsgd.For[float32](isa)
			if err != nil {
				b.Fatal(err)
			}
			m, err := kernels.NewModel(shape.columns, simdsgd.Config{Loss: simdsgd.Logistic(), Lambda: 1e-4}, simdsgd.Scheme{Step: 0.01})
			if err != nil {
				b.Fatal(err)
			}
			for _, op := range []string{"step", "margin"} {
				b.Run(fmt.Sprintf("op=%s/d=%d/nnz=%d/kernel=%v", op, shape.columns, n, isa), func(b *testing.B) {
					step := op == "step"
					for i := 0; b.Loop(); i++ {
						at, label := i%examples*n, float32(i/examples%2) // each example gets both labels in turn
						switch index, value := index[at:at+n], value[at:at+n]; {
						case step && dense:
							m.Step(value, label)
						case step:
							m.StepSparse(index, value, label)
						case dense:
							m.Margin(value)
						default:
							m.MarginSparse(index, value)
						}
					}
				})
			}
		}
	}
}
