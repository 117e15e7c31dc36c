package workload

import (
	"context"
	"fmt"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/harness/dataset"
	"github.com/simdsgd/simdsgd/harness/sgd"
)

// The rows of the steps take from leastStepBytes, which is within every L1 cache, to mostStepBytes, by factors of 4.
const leastStepBytes, mostStepBytes = 8 << 10, 512 << 20

// stepsBySize lists an SGD step on dense and on sparse rows, at each size of the data
// up to limit bytes. The sizes of a layout are the first rows of one matrix.
func stepsBySize(limit int64) (all []Kernel) {
	for _, curve := range []struct {
		op, spec string
		rowBytes int64 // about
	}{
		{"DenseStep", "dense:n=%d,d=256", 1024},
		{"SparseStep", "sparse:n=%d,d=2048,nnz=32", 256},
	} {
		var set *dataset.Set[float32]
		mostRows := 0
		for bytes := int64(leastStepBytes); bytes <= min(limit, mostStepBytes); bytes *= 4 {
			rows := int(bytes / curve.rowBytes)
			mostRows = rows
			prepare := func(ctx context.Context) (_ func(int), err error) {
				if set == nil {
					set, err = dataset.Load[float32](ctx, fmt.Sprintf(curve.spec, mostRows), dataset.Options{})
				}
				if err != nil {
					return nil, err
				}
				return stepsOnFirst(set.Matrix, rows)
			}
			timing := bench.KernelTiming{Op: curve.op, Length: rows, Precision: "f32", Kernel: simdsgd.Selected().String(), Bytes: bytes}
			all = append(all, Kernel{timing, prepare})
		}
	}
	return all
}

// stepsOnFirst returns a function that takes so many steps, on random rows among the first of m.
func stepsOnFirst(m simdsgd.Matrix[float32], rows int) (func(steps int), error) {
	trainer, err := simdsgd.NewSGD(m, simdsgd.Config{Loss: simdsgd.Logistic(), Lambda: 0.01}, simdsgd.Scheme{Step: 0.01})
	sampler, lap := sgd.NewSampler(sgd.Random, rows, 1, rows), make([]int32, 4096)
	return func(steps int) {
		for ; steps > 0; steps -= len(lap) {
			draws := lap[:min(steps, len(lap))]
			sampler(draws)
			trainer.Steps(draws)
		}
	}, err
}
