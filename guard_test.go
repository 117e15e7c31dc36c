//go:build linux || darwin

package simdsgd

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/simdsgd/simdsgd/internal/mem"
)

// guarded returns a page of floats between two that fault when touched.
func guarded[E any](t *testing.T) []E {
	page := os.Getpagesize()
	all := must(unix.Mmap(-1, 0, 3*page, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE))
	t.Cleanup(func() { must(0, unix.Munmap(all)) })
	must(0, unix.Mprotect(all[page:2*page], unix.PROT_READ|unix.PROT_WRITE))
	return mem.View[E](mem.Address(all[page:]), page/mem.SizeOf[E]())
}

// against copies x to the start of the page, or to its end.
func against[E any](page []E, end bool, x []E) []E {
	if end {
		page = page[len(page)-len(x):]
	}
	return page[:copy(page, x)]
}

func TestGuardPages(t *testing.T) { onAll(t, guardPages[float32], guardPages[float64]) }

func guardPages[T Float](t *testing.T, k Kernels[T]) {
	r := seeded()
	x, y, z, index := guarded[T](t), guarded[T](t), guarded[T](t), guarded[int32](t)
	for n := range 301 {
		for ends := range 4 {
			xEnd, yEnd := ends&1 != 0, ends&2 != 0
			x, y := against(x, xEnd, integers[T](r, n)), against(y, yEnd, integers[T](r, n))
			checkDense(t, k, 2, x, y, against(z, xEnd, integers[T](r, n)))
			checkSparseKernels(t, k, 2, sparseOf(n, against(index, xEnd, distinct(r, n, n)), x), y)
			checkIndexed(t, k, 2, against(index, yEnd, repeating(r, n, n)), against(z, xEnd, integers[T](r, n)), y)
		}
	}
	for columns := range 100 {
		for count := range min(10, len(x)/max(1, columns)+1) {
			for _, end := range []bool{false, true} {
				checkDots(t, k, against(x, end, integers[T](r, count*columns)), against(y, end, integers[T](r, columns)), against(z, end, make([]T, count)))
			}
		}
	}
}

func TestDrawsAtAGuardPage(t *testing.T) {
	onAll(t, drawsAtAGuardPage[float32], drawsAtAGuardPage[float64])
}

// The kernels on rows look ahead in the draws, and must stop at their end.
func drawsAtAGuardPage[T Float](t *testing.T, k Kernels[T]) {
	r := seeded()
	data := randomTable(r, 5, 37)
	page, vector, perRow := guarded[int32](t), guarded[float64](t), guarded[float64](t)
	for _, m := range matrices[T](data) {
		for _, n := range []int{0, 2, 6, 70} {
			draws := against(page, true, data.draws(r, n))
			x, out := against(vector, true, make([]float64, m.Width())), against(perRow, true, make([]float64, n))
			k.ReadRows(m, draws)
			k.Margins(m, draws, x, out)
			k.AddRows(m, draws, out, x)
			for batch := 1; batch <= 2; batch++ {
				checkSGD(t, k, m, data, trial{loss: testLosses[0], batch: batch, schemes: []Scheme{{Step: 0.1}}}, draws)
			}
		}
	}
}
