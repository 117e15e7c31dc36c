package dataset

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"
)

// quote returns the start of a piece of the user's text, safe to print.
func quote[S string | []byte](text S) string {
	const most = 40
	if len(text) > most {
		return strconv.Quote(strings.ToValidUTF8(string(text[:most]), "") + "…")
	}
	return strconv.Quote(string(text))
}

// list joins the descriptions of n things, leaving out the middle of a long list.
func list(n int, describe func(i int) string) string {
	const most = 30
	var parts []string
	for i := 0; i < n; i++ {
		if i == most-1 && n > most {
			parts, i = append(parts, "…"), n-1
		}
		parts = append(parts, describe(i))
	}
	return strings.Join(parts, ", ")
}

// count returns a number with its noun, such as "1,200 rows".
func count(n int, noun string) string { return english.Plural(n, noun, "") }

func atLine(line int, err error) error { return fmt.Errorf("line %d: %w", line, err) }
