package dataset

import (
	"strconv"
	"strings"
)

// span is the column numbers from first to last.
type span struct{ first, last uint32 }

func (s span) has(number uint32) bool { return s.first <= number && number <= s.last }

// parseSpan reads a number, or a range such as 3-7.
func parseSpan(text string) (span, bool) {
	from, to, isRange := strings.Cut(strings.TrimSpace(text), "-")
	if !isRange {
		to = from
	}
	first, errFirst := strconv.ParseUint(from, 10, 32)
	last, errLast := strconv.ParseUint(to, 10, 32)
	return span{uint32(first), uint32(last)}, errFirst == nil && errLast == nil && first <= last
}
