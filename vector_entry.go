package simdsgd

import (
	"unsafe"

	"github.com/simdsgd/simdsgd/internal/mem"
	"github.com/simdsgd/simdsgd/internal/rows/abi"
)

// The kind of a call on vectors is ISA<<abi.ISAShift plus the size of its floats. An
// entry in assembly jumps to the kernel for that kind. It leaves the rest to the
// functions here: lengths that differ, long vectors, pure Go, and every call
// that the race detector has yet to hear of.
const unreported = 1 << 8

func kindOf(isa ISA) int {
	if mem.RaceEnabled {
		return int(isa)<<abi.ISAShift | unreported
	}
	return int(isa) << abi.ISAShift
}

func isaOf(kind int) ISA { return ISA(kind &^ unreported >> abi.ISAShift) }

// Only the assembly calls these, which a linter cannot see.
var _ = [...]any{
	dotInGo, axpyInGo, axpyDotInGo, scaleInGo, dotsInGo,
	sparseDotInGo, sparseAxpyInGo, indexedDotInGo, indexedAxpyInGo, indexRangeInGo, badIndexInGo,
}

func isFloat32(kind int) bool { return kind&4 != 0 }

func dotInGo(kind int, sum, x unsafe.Pointer, nx int, y unsafe.Pointer, ny int) {
	if isFloat32(kind) {
		*(*float32)(sum) = dotPieces(kind, mem.View[float32](x, nx), mem.View[float32](y, ny))
	} else {
		*(*float64)(sum) = dotPieces(kind, mem.View[float64](x, nx), mem.View[float64](y, ny))
	}
}

func axpyInGo(kind int, a, x unsafe.Pointer, nx int, y unsafe.Pointer, ny int) {
	if isFloat32(kind) {
		axpyPieces(kind, *(*float32)(a), mem.View[float32](x, nx), mem.View[float32](y, ny))
	} else {
		axpyPieces(kind, *(*float64)(a), mem.View[float64](x, nx), mem.View[float64](y, ny))
	}
}

func axpyDotInGo(kind int, a, x unsafe.Pointer, nx int, y unsafe.Pointer, ny int, z unsafe.Pointer, nz int) {
	if isFloat32(kind) {
		*(*float32)(a) = axpyDotPieces(kind, *(*float32)(a), mem.View[float32](x, nx), mem.View[float32](y, ny), mem.View[float32](z, nz))
	} else {
		*(*float64)(a) = axpyDotPieces(kind, *(*float64)(a), mem.View[float64](x, nx), mem.View[float64](y, ny), mem.View[float64](z, nz))
	}
}

func scaleInGo(kind int, a, x unsafe.Pointer, nx int) {
	if isFloat32(kind) {
		scalePieces(kind, *(*float32)(a), mem.View[float32](x, nx))
	} else {
		scalePieces(kind, *(*float64)(a), mem.View[float64](x, nx))
	}
}

func dotsInGo(kind int, out, rows unsafe.Pointer, nrows int, x unsafe.Pointer, nx, nout int) {
	if isFloat32(kind) {
		dotsPieces(kind, mem.View[float32](rows, nrows), mem.View[float32](x, nx), mem.View[float32](out, nout))
	} else {
		dotsPieces(kind, mem.View[float64](rows, nrows), mem.View[float64](x, nx), mem.View[float64](out, nout))
	}
}

func sparseDotInGo(kind int, sum, value unsafe.Pointer, count int, y unsafe.Pointer, ny int, index unsafe.Pointer, dim int) {
	checkLengths(dim, ny)
	if isFloat32(kind) {
		*(*float32)(sum) = indexedDotPieces(kind, mem.View[int32](index, count), mem.View[float32](value, count), mem.View[float32](y, ny))
	} else {
		*(*float64)(sum) = indexedDotPieces(kind, mem.View[int32](index, count), mem.View[float64](value, count), mem.View[float64](y, ny))
	}
}

func sparseAxpyInGo(kind int, a, value unsafe.Pointer, count int, y unsafe.Pointer, ny int, index unsafe.Pointer, dim int) {
	checkLengths(dim, ny)
	if isFloat32(kind) {
		sparseAxpyPieces(kind, *(*float32)(a), mem.View[int32](index, count), mem.View[float32](value, count), mem.View[float32](y, ny))
	} else {
		sparseAxpyPieces(kind, *(*float64)(a), mem.View[int32](index, count), mem.View[float64](value, count), mem.View[float64](y, ny))
	}
}

func indexedDotInGo(kind int, sum, value unsafe.Pointer, count int, y unsafe.Pointer, ny int, index unsafe.Pointer, nindex int) {
	checkLengths(nindex, count)
	sparseDotInGo(kind, sum, value, count, y, ny, index, ny) // which indexes y with checks
}

func indexedAxpyInGo(kind int, a, value unsafe.Pointer, count int, y unsafe.Pointer, ny int, index unsafe.Pointer, nindex int) {
	checkLengths(nindex, count)
	checkIndexPieces(kind, mem.View[int32](index, count), ny)
	sparseAxpyInGo(kind, a, value, count, y, ny, index, ny)
}

func indexRangeInGo(_ int, _, _ unsafe.Pointer, _ int, _ unsafe.Pointer, ny int, index unsafe.Pointer, nindex int) {
	checkIndices(mem.View[int32](index, nindex), ny)
}

// badIndexInGo is where an indexed kernel continues when it finds an index out of range.
func badIndexInGo(_ int, _, _ unsafe.Pointer, _ int, _ unsafe.Pointer, ny int, index unsafe.Pointer, nindex int) {
	checkIndices(mem.View[int32](index, nindex), ny)
	panic("simdsgd: the indices changed during the call")
}
