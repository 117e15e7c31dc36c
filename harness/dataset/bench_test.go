package dataset

import (
	"bytes"
	"fmt"
	"io"
	"testing"
)

// Each benchmark runs at two sizes, ten times apart, to show that time is linear.
var benchRows = []int{5000, 50_000}

const (
	benchDense  = "dense:n=%d,d=100"
	benchSparse = "sparse:n=%d,d=50000,nnz=70"
)

func BenchmarkGenerate(b *testing.B) {
	for _, c := range [][2]string{{"dense", benchDense}, {"sparse", benchSparse}} {
		for _, rows := range benchRows {
			b.Run(fmt.Sprintf("layout=%s/rows=%d", c[0], rows), func(b *testing.B) {
				for b.Loop() {
					b.SetBytes(must(Load[float32](b.Context(), fmt.Sprintf(c[1], rows), Options{})).Matrix.Bytes())
				}
			})
		}
	}
}

func eachFormat(b *testing.B, run func(b *testing.B, set *Set[float32], name string, file []byte)) {
	for _, c := range [][2]string{{"csv", benchDense}, {"svm", benchSparse}} {
		for _, rows := range benchRows {
			b.Run(fmt.Sprintf("format=%s/rows=%d", c[0], rows), func(b *testing.B) {
				set := must(Load[float32](b.Context(), fmt.Sprintf(c[1], rows), Options{}))
				var file bytes.Buffer
				must(0, set.Write(b.Context(), &file, "."+c[0]))
				b.SetBytes(int64(file.Len()))
				run(b, set, "."+c[0], file.Bytes())
			})
		}
	}
}

func BenchmarkRead(b *testing.B) {
	eachFormat(b, func(b *testing.B, _ *Set[float32], _ string, file []byte) {
		for b.Loop() {
			must(Load[float32](b.Context(), "-", Options{Stdin: bytes.NewReader(file)}))
		}
	})
}

func BenchmarkWrite(b *testing.B) {
	eachFormat(b, func(b *testing.B, set *Set[float32], name string, _ []byte) {
		for b.Loop() {
			must(0, set.Write(b.Context(), io.Discard, name))
		}
	})
}
