// Package number reads and writes decimal numbers.
//
// Every number is read as a float64, so that it can be compared before it is
// rounded. Converting it to float32 then gives the bits that strconv gives.
package number

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/simdsgd/simdsgd/harness/dataset/internal/message"
	"github.com/simdsgd/simdsgd/internal/finite"
	"github.com/simdsgd/simdsgd/internal/mem"
)

// UseFloat64 is the advice for a number that float32 cannot hold.
const UseFloat64 = "use float64 (Config.Precision=f64)"

// Precision is the bits of the type that numbers are stored in: 32 or 64.
type Precision int

// PrecisionOf returns the precision of T.
func PrecisionOf[T float32 | float64]() Precision { return Precision(8 * mem.SizeOf[T]()) }

// NotNumber is the error for text that spells no number. It is cheap to make, since a label may be a word in every row.
type NotNumber []byte

func (e NotNumber) Error() string { return message.Quote([]byte(e)) + " is not a number" }

// IsNotNumber reports whether err is a [NotNumber].
func IsNotNumber(err error) bool {
	_, is := errors.AsType[NotNumber](err)
	return is
}

// Parse returns the number that is all of text, which must be finite in this precision.
func (p Precision) Parse(text []byte) (float64, error) {
	x, err := strconv.ParseFloat(string(text), 64)
	switch {
	case errors.Is(err, strconv.ErrSyntax):
		return 0, NotNumber(text)
	case err != nil:
		return 0, fmt.Errorf("%s is too large even for f64", message.Quote(text))
	case !finite.Is(x):
		return 0, fmt.Errorf("%s is not a finite number", message.Quote(text))
	case p == 32 && (IsMidpoint(x) || math.Abs(x) < 0x1p-126):
		// Rounding x may go the other way than rounding the text. One step puts it on the right side.
		if want, _ := strconv.ParseFloat(string(text), 32); want != float64(float32(x)) {
			x = math.Nextafter(x, want)
		}
	}
	return x, p.Check(x)
}

// Check returns an error unless x is finite in this precision.
func (p Precision) Check(x float64) error {
	switch {
	case !finite.Is(x):
		return fmt.Errorf("%g is not a finite number", x)
	case p == 32 && !finite.Is(float32(x)):
		return fmt.Errorf("%g is too large for f32; %s", x, UseFloat64)
	}
	return nil
}

// IsMidpoint reports whether x lies halfway between two normal float32.
func IsMidpoint(x float64) bool { return math.Float64bits(x)<<35 == 1<<63 }

// Append appends the fewest digits that read back as x.
func Append[T float32 | float64](text []byte, x T) []byte {
	format := byte('g')
	if magnitude := math.Abs(float64(x)); magnitude >= 1 && magnitude < 1e15 {
		format = 'f'
	}
	return strconv.AppendFloat(text, float64(x), format, -1, int(PrecisionOf[T]()))
}
