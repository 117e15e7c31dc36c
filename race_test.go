//go:build race

package simdsgd

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Each case races a kernel with plain Go, in a process of its own.
func TestRaceDetectorSeesKernels(t *testing.T) {
	x, y, z := make([]float64, 40), make([]float64, 40), make([]float64, 40)
	index := []int32{33}
	sparse := must(NewSparse(40, index, []float64{1}))
	m := must(NewDenseMatrix[float64](1, 40))
	write, read := func() { y[33] = 1 }, func() { z[0] = y[33] }
	cases := map[string][2]func(){
		"Dot":         {func() { Dot(x, y) }, write},
		"Axpy":        {func() { Axpy(1, x, y) }, read},
		"AxpyDot":     {func() { AxpyDot(1, x, z, y) }, write},
		"Scale":       {func() { Scale(1, y) }, read},
		"Dots":        {func() { Dots(y, x[:8], x[8:13]) }, write},
		"Dots' out":   {func() { Dots(x, x[:1], y) }, read},
		"IndexedDot":  {func() { IndexedDot(index, x[:1], y) }, write},
		"IndexedAxpy": {func() { IndexedAxpy(1, index, x[:1], y) }, read},
		"indices":     {func() { IndexedDot(index, x[:1], y) }, func() { index[0] = 33 }},
		"SparseDot":   {func() { SparseDot(sparse, y) }, write},
		"SparseAxpy":  {func() { SparseAxpy(1, sparse, y) }, read},
		"AddRows":     {func() { Best[float64]().AddRows(m, []int32{0}, x[:1], y) }, read},
		"Steps": {
			func() { must(NewSGD(m, Config{Loss: Squared()}, Scheme{Step: 1})).Steps([]int32{0}) },
			func() { m.SetRow(0, x, 1) },
		},
	}
	if pair, ok := cases[os.Getenv("SIMDSGD_RACE")]; ok {
		done := make(chan struct{})
		go func() {
			pair[0]()
			close(done)
		}()
		pair[1]()
		<-done
		return
	}
	for name := range cases {
		cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		cmd.Env = append(os.Environ(), "SIMDSGD_RACE="+name, "GORACE=atexit_sleep_ms=0")
		if out, _ := cmd.CombinedOutput(); !strings.Contains(string(out), "DATA RACE") {
			t.Errorf("%s: no race reported\n%s", name, out)
		}
	}
}
