// Package finite tells numbers from infinities and NaN.
package finite

// Is reports whether x is neither infinite nor NaN.
func Is[T float32 | float64](x T) bool { return x*0 == 0 }
