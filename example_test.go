package simdsgd_test

import (
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/simdsgd/simdsgd"
)

// A whole training loop: logistic regression on points labelled by the side of a line.
func Example() {
	const n = 1000
	random := rand.New(rand.NewPCG(1, 2))
	rows, err := simdsgd.NewDenseMatrix[float32](n, 2)
	if err != nil {
		log.Fatal(err)
	}
	for i := range n {
		x, y, label := 2*random.Float32()-1, 2*random.Float32()-1, float32(1)
		if x < 2*y {
			label = -1
		}
		rows.SetRow(i, []float32{x, y}, label)
	}

	sgd, err := simdsgd.NewSGD(rows, simdsgd.Config{Loss: simdsgd.Logistic(), Lambda: 0.01}, simdsgd.Scheme{Step: 0.01})
	if err != nil {
		log.Fatal(err)
	}
	draws := make([]int32, 4096)
	for range 50 {
		for k := range draws {
			draws[k] = random.Int32N(n)
		}
		sgd.Steps(draws)
	}
	fmt.Printf("%.1f\n", sgd.Weights(0, nil))
	// Output: [1.6 -3.9]
}

func ExampleModel() {
	model, err := simdsgd.NewModel[float64](3, simdsgd.Config{Loss: simdsgd.Squared(), Intercept: true}, simdsgd.Scheme{Step: 0.25})
	if err != nil {
		log.Fatal(err)
	}
	model.Step([]float64{1, 0, 0}, 8)
	before := model.StepSparse([]int32{2, 0, 2}, []float64{1, 1, 1}, 0) // index 2 counts twice
	fmt.Println(before, model.Weights(nil), model.Intercept())
	// Output: 4 [1 0 -2] 1
}

// Train in blocks on packed rows, then save the model and serve it.
func ExampleSGD_Model() {
	rows, err := simdsgd.NewDenseMatrix[float32](2, 2)
	if err != nil {
		log.Fatal(err)
	}
	rows.SetRow(0, []float32{1, 0}, 8)
	rows.SetRow(1, []float32{1, 1}, 2)
	rows.Pack()
	sgd, err := simdsgd.NewSGD(rows, simdsgd.Config{Loss: simdsgd.Squared()}, simdsgd.Scheme{Step: 0.5})
	if err != nil {
		log.Fatal(err)
	}
	sgd.Steps([]int32{0, 1})

	saved, err := sgd.Model(0).MarshalBinary()
	if err != nil {
		log.Fatal(err)
	}
	var served simdsgd.Model[float32]
	if err := served.UnmarshalBinary(saved); err != nil {
		log.Fatal(err)
	}
	fmt.Println(served.Updates(), served.Margin([]float32{1, 2}))
	// Output: 2 1
}

func ExampleDot() {
	fmt.Println(simdsgd.Dot([]float32{1, 2, 3}, []float32{4, 5, 6}))
	// Output: 32
}

func ExampleAxpy() {
	y := []float64{10, 20, 30}
	simdsgd.Axpy(2, []float64{1, 2, 3}, y)
	fmt.Println(y)
	// Output: [12 24 36]
}

// Three rows of two columns, against one vector.
func ExampleDots() {
	rows, out := []float32{1, 2, 3, 4, 5, 6}, make([]float32, 3)
	simdsgd.Dots(rows, []float32{10, 1}, out)
	fmt.Println(out)
	// Output: [12 34 56]
}

// Hashed features come in any order, and two may fall on the same weight.
func ExampleIndexedDot() {
	weights := []float32{1, 10, 100, 1000}
	fmt.Println(simdsgd.IndexedDot([]int32{3, 0, 3}, []float32{1, 5, 2}, weights))
	// Output: 3005
}

func ExampleIndexedAxpy() {
	weights := make([]float32, 4)
	simdsgd.IndexedAxpy(0.5, []int32{3, 0, 3}, []float32{2, 8, 4}, weights)
	fmt.Println(weights)
	// Output: [4 0 0 3]
}

// One pass updates the weights by a row and finds the margin of the next.
func ExampleAxpyDot() {
	weights, row, next := []float32{1, 1}, []float32{2, 0}, []float32{3, 4}
	margin := simdsgd.AxpyDot(0.5, row, weights, next)
	fmt.Println(weights, margin)
	// Output: [2 1] 10
}

func ExampleScale() {
	x := []float64{3, 4}
	simdsgd.Scale(2, x)
	fmt.Println(x)
	// Output: [6 8]
}

func ExampleSquaredNorm() {
	fmt.Println(simdsgd.SquaredNorm([]float64{3, 4}))
	// Output: 25
}

func ExampleAligned() {
	weights := simdsgd.Aligned[float32](1000) // on a cache line, so that no load spans two
	simdsgd.Axpy(0.5, []float32{2, 4}, weights[:2])
	fmt.Println(len(weights), weights[:3])
	// Output: 1000 [1 2 0]
}

func ExampleNewSparse() {
	x, err := simdsgd.NewSparse(4, []int32{3, 0}, []float32{10, 1})
	if err != nil {
		log.Fatal(err)
	}
	y := []float32{1, 2, 3, 4}
	fmt.Println(simdsgd.SparseDot(x, y))
	simdsgd.SparseAxpy(2, x, y)
	fmt.Println(y)

	_, err = simdsgd.NewSparse(4, []int32{4}, []float32{1})
	fmt.Println(err)
	// Output:
	// 41
	// [3 2 3 24]
	// index 4 is outside dimension 4
}

func ExampleSparseMatrix() {
	index, value := [][]int32{{0, 4}, {2}}, [][]float64{{1, 2}, {3}}
	rows, err := simdsgd.NewSparseMatrix[float64](5, []int32{2, 1})
	if err != nil {
		log.Fatal(err)
	}
	for i := range index {
		if err := rows.SetRow(i, index[i], value[i], 1); err != nil {
			log.Fatal(err)
		}
	}
	weights := []float64{1, 10, 100, 1000, 10000}
	fmt.Println(simdsgd.SparseDot(rows.Row(0), weights), simdsgd.SparseDot(rows.Row(1), weights))
	// Output: 20001 300
}

// Several schemes share each row that is read.
func ExampleSGD_sweep() {
	rows, err := simdsgd.NewDenseMatrix[float64](1, 1)
	if err != nil {
		log.Fatal(err)
	}
	rows.SetRow(0, []float64{1}, 8)
	sgd, err := simdsgd.NewSGD(rows, simdsgd.Config{Loss: simdsgd.Squared()},
		simdsgd.Scheme{Step: 0.25}, simdsgd.Scheme{Step: 0.5, Average: simdsgd.UniformAverage})
	if err != nil {
		log.Fatal(err)
	}
	sgd.Steps([]int32{0, 0})
	fmt.Println(sgd.Weights(0, nil), sgd.Weights(1, nil), sgd.Average(1, nil))
	// Output: [3.5] [6] [2]
}

func ExampleFor() {
	kernels, err := simdsgd.For[float32](simdsgd.Go) // or any of simdsgd.Supported()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(kernels.ISA(), kernels.Dot([]float32{1, 2}, []float32{3, 4}))
	// Output: go 11
}
