package harness

import (
	"encoding/json"
	"math"

	"github.com/simdsgd/simdsgd/internal/finite"
)

// Number is a float that may be missing. JSON has no infinity or NaN, so it
// writes them as null, and reads null as NaN.
type Number float64

// Known reports whether n is finite.
func (n Number) Known() bool { return finite.Is(float64(n)) }

// MarshalJSON implements [json.Marshaler].
func (n Number) MarshalJSON() ([]byte, error) {
	if !n.Known() {
		return []byte("null"), nil
	}
	return json.Marshal(float64(n))
}

// UnmarshalJSON implements [json.Unmarshaler].
func (n *Number) UnmarshalJSON(text []byte) error {
	*n = unknown()
	return json.Unmarshal(text, (*float64)(n))
}

func unknown() Number { return Number(math.NaN()) }
