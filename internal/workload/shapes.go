package workload

import (
	"fmt"

	"github.com/simdsgd/simdsgd/harness/dataset"
)

// shape is a generated data set of the standard matrix.
type shape struct {
	layout     string
	rows       int
	keys       string // the generator's other keys
	lambda     float64
	precisions string // the names of those in which it is timed
	halved     int    // how many times the rows are halved to fit the machine
}

var standardShapes = []shape{
	{layout: "dense", rows: 581012, keys: "d=54", lambda: 0.01, precisions: "f32 f64"},
	{layout: "dense", rows: 2000, keys: "d=128", lambda: 0.01, precisions: "f32 f64"},
	{layout: "dense", rows: 60000, keys: "d=784", lambda: 0.01, precisions: "f32 f64 bf16"},
	{layout: "dense", rows: 100000, keys: "d=2000", lambda: 0.01, precisions: "f32 f64"},
	{layout: "sparse", rows: 677399, keys: "d=47236,nnz=73", lambda: 0.01, precisions: "f32 f64"},
	{layout: "sparse", rows: 1000000, keys: "d=1000000,nnz=39", lambda: 0.01, precisions: "f32 f64"},
	{layout: "sparse", rows: 677399, keys: "d=47236,nnz=73,spread=0.8", lambda: 0.01, precisions: "f32"},
	// The other rows have a squared norm of 1, and these of 12, so λ grows alike.
	{layout: "sparse", rows: 1000000, keys: "d=300,nnz=12,values=ones", lambda: 0.12, precisions: "f32"},
}

func (s shape) spec() string { return fmt.Sprintf("%s:n=%d,%s", s.layout, s.rows>>s.halved, s.keys) }

// size is the bytes in float64. Every precision gets the same rows.
func (s shape) size() float64 {
	size, _ := dataset.SizeOf[float64](s.spec()) // fails only for a malformed spec
	return size
}

// notes says that the shape is scaled down, if it is.
func (s shape) notes() []string {
	if s.halved == 0 {
		return nil
	}
	return []string{fmt.Sprintf("scaled down to 1/%d of the standard %d rows", 1<<s.halved, s.rows)}
}

// within returns s with its rows halved until they fit in so many bytes. Halving keeps
// the sizes few, so that small machines can still be compared with each other.
func (s shape) within(bytes int64) shape {
	for s.size() > float64(bytes) && s.rows>>s.halved >= 100 {
		s.halved++
	}
	return s
}
