package parsed

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/simdsgd/simdsgd/harness/dataset/internal/number"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/store"
)

// Options say how to read a file. Missing, Header and Decimal are empty, or one of the constants below.
type Options struct {
	Label                    string
	Drop                     []string
	Missing, Header, Decimal string
	Precision                number.Precision
	MixedLabels              bool // allows both words and numbers as labels
	Limit                    store.Limit
}

// The ways to treat missing values, the choices of header, and the decimal marks.
const (
	MissingDrop  = "drop"
	MissingZero  = "zero"
	MissingMean  = "mean"
	HeaderYes    = "yes"
	HeaderNo     = "no"
	DecimalPoint = "point"
	DecimalComma = "comma"
)

// Span is the column numbers from First to Last.
type Span struct{ First, Last uint32 }

// Has reports whether a column lies in the span.
func (s Span) Has(column uint32) bool { return s.First <= column && column <= s.Last }

func (s Span) String() string {
	if s.First == s.Last {
		return fmt.Sprint(s.First)
	}
	return fmt.Sprintf("%d-%d", s.First, s.Last)
}

// ParseSpan reads a number, or a range such as 3-7.
func ParseSpan(text string) (Span, bool) {
	from, to, isRange := strings.Cut(strings.TrimSpace(text), "-")
	if !isRange {
		to = from
	}
	first, errFirst := strconv.ParseUint(from, 10, 32)
	last, errLast := strconv.ParseUint(to, 10, 32)
	return Span{uint32(first), uint32(last)}, errFirst == nil && errLast == nil && first <= last
}
