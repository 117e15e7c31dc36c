// Package finite tells numbers from infinities and NaN.
package finite

import "fmt"

// Is reports whether x is neither infinite nor NaN.
func Is[T float32 | float64](x T) bool { return x*0 == 0 }

// Check names the first value that is not finite.
func Check[T float32 | float64](value []T) error {
	for k, v := range value {
		if !Is(v) {
			return fmt.Errorf("value %d is %v, but must be finite", k, v)
		}
	}
	return nil
}
