// Read loads a file as sgdbench does, and prints the bytes that its rows take.
// It is the side of simdsgd in the comparison that compare.py makes.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/simdsgd/simdsgd/harness/dataset"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: read FILE")
	}
	set, err := dataset.Load[float32](context.Background(), os.Args[1], dataset.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(set.Matrix.Bytes())
}
