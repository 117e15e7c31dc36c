package rows

import (
	"unsafe"

	"github.com/simdsgd/simdsgd/internal/mem"
	"github.com/simdsgd/simdsgd/internal/rows/abi"
)

// Floats is a vector of float32 that can be widened to float64 where it lies, or one of float64.
type Floats struct {
	narrow []float32 // nil once it is wide
	wide   []float64 // the same memory; its second half is untouched until then
}

func newFloats(n int, wide bool) Floats {
	f := Floats{wide: mem.Aligned[float64](n)}
	if !wide {
		f.narrow = mem.View[float32](mem.Address(f.wide), n)
	}
	return f
}

// Wide reports whether the floats are float64.
func (f *Floats) Wide() bool { return f.narrow == nil }

// Len returns how many floats there are.
func (f *Floats) Len() int { return len(f.wide) }

// Slices returns the floats as whichever of the two they are, and nil for the other.
func (f *Floats) Slices() ([]float32, []float64) {
	if f.Wide() {
		return nil, f.wide
	}
	return f.narrow, nil
}

// At returns float i.
func (f *Floats) At(i int) float64 {
	if f.narrow == nil {
		return f.wide[i]
	}
	return float64(f.narrow[i])
}

// Set rounds x into float i.
func (f *Floats) Set(i int, x float64) {
	if f.narrow == nil {
		f.wide[i] = x
	} else {
		f.narrow[i] = float32(x)
	}
}

// Widen makes the floats float64. It goes from the last to the first, so as to overwrite none that it has yet to read.
func (f *Floats) Widen() {
	for i := len(f.narrow) - 1; i >= 0; i-- {
		f.wide[i] = float64(f.narrow[i])
	}
	f.narrow = nil
}

func (f *Floats) number() abi.Number {
	if f.Wide() {
		return abi.Float64
	}
	return abi.Float32
}

func (f *Floats) address(i int) unsafe.Pointer {
	if f.Wide() {
		return unsafe.Pointer(&f.wide[i])
	}
	return unsafe.Pointer(&f.narrow[i])
}

// view returns the floats as W, which must be what they are.
func view[W Float](f *Floats) []W { return mem.View[W](mem.Address(f.wide), len(f.wide)) }
