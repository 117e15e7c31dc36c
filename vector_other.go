//go:build purego || !(amd64 || arm64)

package simdsgd

import "unsafe"

func detect() []ISA { return nil }

func dotEntry(kind int, sum, x unsafe.Pointer, nx int, y unsafe.Pointer, ny int) {
	dotInGo(kind, sum, x, nx, y, ny)
}

func axpyEntry(kind int, a, x unsafe.Pointer, nx int, y unsafe.Pointer, ny int) {
	axpyInGo(kind, a, x, nx, y, ny)
}

func axpyDotEntry(kind int, a, x unsafe.Pointer, nx int, y unsafe.Pointer, ny int, z unsafe.Pointer, nz int) {
	axpyDotInGo(kind, a, x, nx, y, ny, z, nz)
}

func scaleEntry(kind int, a, x unsafe.Pointer, nx int) { scaleInGo(kind, a, x, nx) }

func sparseDotEntry(kind int, sum, value unsafe.Pointer, count int, y unsafe.Pointer, ny int, index unsafe.Pointer, dim int) {
	sparseDotInGo(kind, sum, value, count, y, ny, index, dim)
}

func sparseAxpyEntry(kind int, a, value unsafe.Pointer, count int, y unsafe.Pointer, ny int, index unsafe.Pointer, dim int) {
	sparseAxpyInGo(kind, a, value, count, y, ny, index, dim)
}

func dotsEntry(kind int, out, rows unsafe.Pointer, nrows int, x unsafe.Pointer, nx, nout int) {
	dotsInGo(kind, out, rows, nrows, x, nx, nout)
}

func indexedDotEntry(kind int, sum, value unsafe.Pointer, count int, y unsafe.Pointer, ny int, index unsafe.Pointer, nindex int) {
	indexedDotInGo(kind, sum, value, count, y, ny, index, nindex)
}

func indexedAxpyEntry(kind int, a, value unsafe.Pointer, count int, y unsafe.Pointer, ny int, index unsafe.Pointer, nindex int) {
	indexedAxpyInGo(kind, a, value, count, y, ny, index, nindex)
}

func indexRangeEntry(kind int, scalar, value unsafe.Pointer, count int, y unsafe.Pointer, ny int, index unsafe.Pointer, nindex int) {
	indexRangeInGo(kind, scalar, value, count, y, ny, index, nindex)
}
