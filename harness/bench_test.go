package harness

import (
	"fmt"
	"testing"

	"github.com/simdsgd/simdsgd/harness/dataset"
)

// BenchmarkRun times whole default experiments, loading included, each beside ten times the rows.
func BenchmarkRun(b *testing.B) {
	for _, shape := range [][2]string{{"dense", "d=128"}, {"sparse", "d=20000,nnz=30"}} {
		for _, rows := range []int{20_000, 200_000} {
			b.Run(fmt.Sprintf("layout=%s/n=%d", shape[0], rows), func(b *testing.B) {
				stepping := 0.0
				for b.Loop() {
					results, err := RunSpec(b.Context(), fmt.Sprintf("%s:n=%d,%s", shape[0], rows, shape[1]), dataset.Options{}, DefaultConfig())
					if err != nil {
						b.Fatal(err)
					}
					for _, seconds := range results[0].Seconds {
						stepping += seconds
					}
				}
				b.ReportMetric(stepping/b.Elapsed().Seconds(), "stepping/total")
			})
		}
	}
}
