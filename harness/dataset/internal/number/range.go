package number

import (
	"bytes"
	"fmt"
	"math"
)

// Range is the least and the greatest of some numbers. The zero Range has none.
type Range struct {
	least, greatest float64
	filled          bool
	inexact         bool // float32 changes one of the numbers
}

// RangeOf returns the range of x alone. That of NaN is empty.
func RangeOf(x float64) Range { return Range{x, x, !math.IsNaN(x), float64(float32(x)) != x} }

// Union returns the range of the numbers of both.
func (r Range) Union(other Range) Range {
	switch {
	case !other.filled:
		return r
	case !r.filled:
		return other
	}
	return Range{min(r.least, other.least), max(r.greatest, other.greatest), true, r.inexact || other.inexact}
}

// Narrow reports whether float32 has at most about 32 values in the range.
func (r Range) Narrow() bool {
	return !r.filled || r.greatest-r.least < max(0x1p-19*r.magnitude(), 0x1p-144)
}

func (r Range) magnitude() float64 { return max(-r.least, r.greatest) }

// CheckFloat32 returns an error if rounding to float32 would erase most of what varies among the numbers.
func (r Range) CheckFloat32() error {
	onlyNoise := r.greatest-r.least <= 0x1p-48*r.magnitude() // such as 0.3 and 0.30000000000000004
	wereFloat32 := !r.inexact || r.magnitude() < 1<<24 && isPrintedFloat32(r.least) && isPrintedFloat32(r.greatest)
	if !r.filled || !r.Narrow() || onlyNoise || wereFloat32 {
		return nil
	}
	return fmt.Errorf("all lie between %s and %s, which f32 can hardly tell apart; %s", Append(nil, r.least), Append(nil, r.greatest), UseFloat64)
}

// isPrintedFloat32 reports whether x is what a float32 reads as after it is printed.
func isPrintedFloat32(x float64) bool { return bytes.Equal(Append(nil, x), Append(nil, float32(x))) }
