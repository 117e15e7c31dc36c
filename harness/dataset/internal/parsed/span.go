package parsed

import (
	"fmt"
	"strconv"
	"strings"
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
