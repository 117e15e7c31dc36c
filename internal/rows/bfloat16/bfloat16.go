// Package bfloat16 converts between float32 and blocks of bfloat16, as package abi lays them out,
// and computes on those in pure Go.
package bfloat16

import (
	"math"
	"unsafe"

	"github.com/simdsgd/simdsgd/internal/finite"
	"github.com/simdsgd/simdsgd/internal/mem"
	"github.com/simdsgd/simdsgd/internal/pure"
)

const (
	columns = 32 // in a block
	pairs   = columns / 2
)

// block holds column j beside column j + pairs.
type block [pairs][2]uint16

// blocksAt returns the blocks at an address that hold n columns.
func blocksAt(address unsafe.Pointer, n int) []block {
	return mem.View[block](address, (n+columns-1)/columns)
}

// widen does without package math, whose functions Go does not inline where a distant package instantiates the loops.
func widen(half uint16) float32 {
	bits := uint32(half) << 16
	return *(*float32)(unsafe.Pointer(&bits))
}

// narrow rounds a finite x to the nearest bfloat16, the even one in a tie, but never up to infinity.
func narrow(x float32) uint16 {
	const exponent = 0x7f80
	bits := math.Float32bits(x)
	half := uint16((bits + 0x7fff + bits>>16&1) >> 16)
	if half&exponent == exponent {
		half--
	}
	return half
}

// Round returns the bfloat16 nearest to x. A finite x stays finite.
func Round(x float32) float32 {
	if !finite.Is(x) {
		return x
	}
	return widen(narrow(x))
}

// Exact reports whether Round would change none of the float32 in some whole cache lines.
func Exact(lines []byte) bool {
	const lowerHalves = 0xffff<<32 | 0xffff
	for _, w := range mem.View[[8]uint64](mem.Address(lines), len(lines)/64) {
		if (w[0]|w[1]|w[2]|w[3]|w[4]|w[5]|w[6]|w[7])&lowerHalves != 0 {
			return false
		}
	}
	return true
}

// Encode rounds values into the blocks at an address, and fills the last with zeros.
func Encode(address unsafe.Pointer, value []float32) {
	blocks := blocksAt(address, len(value))
	for i := range blocks {
		from := value[i*columns:]
		if len(from) < columns {
			var padded [columns]float32
			copy(padded[:], from)
			from = padded[:]
		}
		b, x := &blocks[i], (*[columns]float32)(from)
		for j := range pairs {
			b[j][0], b[j][1] = narrow(x[j]), narrow(x[j+pairs])
		}
	}
}

// Decode reads the first columns of the blocks at an address.
func Decode(address unsafe.Pointer, value []float32) {
	blocks := blocksAt(address, len(value))
	for j := range uint(len(value)) {
		value[j] = widen(blocks[j/columns][j%pairs][j/pairs%2])
	}
}

// Dot returns the product of x, which is padded to whole blocks, and the blocks at an address.
//
//go:norace
func Dot[W pure.Float](address unsafe.Pointer, x []W) W {
	var lower, upper W
	blocks := blocksAt(address, len(x))
	for i := range blocks {
		b, x := &blocks[i], (*[columns]W)(x[i*columns:])
		for j := range pairs {
			lower += W(widen(b[j][0])) * x[j]
			upper += W(widen(b[j][1])) * x[j+pairs]
		}
	}
	return lower + upper
}

// Axpy adds a times the blocks at an address to x, which is padded likewise.
//
//go:norace
func Axpy[W pure.Float](a W, address unsafe.Pointer, x []W) {
	blocks := blocksAt(address, len(x))
	for i := range blocks {
		b, x := &blocks[i], (*[columns]W)(x[i*columns:])
		for j := range pairs {
			x[j] += a * W(widen(b[j][0]))
			x[j+pairs] += a * W(widen(b[j][1]))
		}
	}
}
