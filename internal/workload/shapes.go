package workload

import (
	"fmt"
	"slices"

	"github.com/simdsgd/simdsgd/harness/dataset"
)

// shape is a generated data set of the standard matrix.
type shape struct {
	layout string
	rows   int
	keys   string // the generator's other keys
	halved int    // how many times the rows are halved to fit the machine
}

var standardShapes = []shape{
	{layout: "dense", rows: 581012, keys: "d=54"},
	{layout: "dense", rows: 2000, keys: "d=128"},
	{layout: "dense", rows: 60000, keys: "d=784"},
	{layout: "dense", rows: 100000, keys: "d=2000"},
	{layout: "sparse", rows: 677399, keys: "d=47236,nnz=73"},
	{layout: "sparse", rows: 1000000, keys: "d=1000000,nnz=39"},
}

func (s shape) spec() string { return fmt.Sprintf("%s:n=%d,%s", s.layout, s.rows>>s.halved, s.keys) }

// bytes is the memory taken in float64. Both precisions get the same rows.
func (s shape) bytes() int64 {
	size, _ := dataset.SizeOf[float64](s.spec()) // fails only for a malformed spec
	return int64(size.Bytes)
}

// notes says that the shape is scaled down, if it is.
func (s shape) notes() []string {
	if s.halved == 0 {
		return nil
	}
	return []string{fmt.Sprintf("scaled down to 1/%d of the standard %d rows", 1<<s.halved, s.rows)}
}

// shapesWithin returns the standard shapes, with the rows of the largest halved
// until all fit in so many bytes together. Halving keeps the sizes few, so that
// small machines can still be compared with each other.
func shapesWithin(budget int64) []shape {
	shapes := slices.Clone(standardShapes)
	for {
		largest, total := &shapes[0], int64(0)
		for i := range shapes {
			total += shapes[i].bytes()
			if shapes[i].bytes() > largest.bytes() {
				largest = &shapes[i]
			}
		}
		if total <= budget || largest.rows>>largest.halved < 100 {
			return shapes
		}
		largest.halved++
	}
}
