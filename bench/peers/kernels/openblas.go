//go:build openblas

package main

/*
#cgo pkg-config: openblas
#include <cblas.h>

// The loop over the calls is here so that only one of them pays for cgo.
static double run(int axpy, int size, void *x, void *y, int *places, int calls, double a) {
	double sum = 0;
	for (int *p = places; p < places + 3*calls; p += 3) {
		void *xs = (char *)x + (long)size*p[0], *ys = (char *)y + (long)size*p[1];
		if (!axpy) sum += size == 4 ? cblas_sdot(p[2], xs, 1, ys, 1) : cblas_ddot(p[2], xs, 1, ys, 1);
		else if (size == 4) cblas_saxpy(p[2], a, xs, 1, ys, 1);
		else cblas_daxpy(p[2], a, xs, 1, ys, 1);
	}
	return sum;
}
*/
import "C"

import (
	"unsafe"

	"github.com/simdsgd/simdsgd"
)

func openBLASVersion() string { return "beside " + C.GoString(C.openblas_get_config()) }

func openBLAS[T simdsgd.Float]() entrant[T] {
	C.openblas_set_num_threads(1)
	loop := func(axpy C.int) func(*work[T]) {
		return func(w *work[T]) {
			w.sink = T(C.run(axpy, C.int(unsafe.Sizeof(w.sink)), unsafe.Pointer(&w.x[0]), unsafe.Pointer(&w.y[0]),
				(*C.int)(&w.places[0]), C.int(len(w.calls)), factor))
		}
	}
	return entrant[T]{name: "OpenBLAS", loops: loops[T]{dot: loop(0), axpy: loop(1)}}
}
