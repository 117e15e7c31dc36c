package content

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"golang.org/x/perf/benchunit"

	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/internal/document"
	"github.com/simdsgd/simdsgd/internal/lists"
)

const none = document.None

// digits rounds to so many significant digits.
func digits[F ~float64](x F, n int) string {
	if !harness.Number(x).Known() {
		return none
	}
	return strconv.FormatFloat(float64(x), 'g', n, 64)
}

// number gives three digits, and no exponent between 0.001 and a million.
func number[F ~float64](x F) string {
	switch size := math.Abs(float64(x)); {
	case size >= 999.5 && size < 1e6:
		rounded, _ := strconv.ParseFloat(digits(x, 3), 64)
		return humanize.Commaf(rounded)
	case size > 0 && size < 1e-3:
		return fmt.Sprintf("%.2e", x)
	}
	return digits(x, 3)
}

// scaled gives a rate an SI suffix, as benchstat does: 41.20M.
func scaled(x float64) string { return benchunit.Scale(x, benchunit.Decimal) }

// rate gives a median and the spread of its interval.
func rate(r harness.Rate) string {
	if r.Median <= 0 {
		return none
	}
	return scaled(r.Median) + spread(r)
}

func spread(r harness.Rate) string {
	// Some files give an interval without its samples.
	share, known := r.Spread()
	return when((known || len(r.Samples) == 0) && share > 0, " ±"+percent(share))
}

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

func times(ratio float64) string { return number(ratio) + "×" }

func ratio(r float64) string { return fmt.Sprintf("%.2f×", r) }

// duration gives seconds to three digits in the unit that suits them: 1.9 µs.
func duration(seconds float64) string {
	unit := "s"
	for _, smaller := range []string{"ms", "µs", "ns"} {
		if seconds < 0.9995 {
			seconds, unit = 1000*seconds, smaller
		}
	}
	return number(seconds) + " " + unit
}

func size[N ~int | ~int64 | ~uint64](bytes N) string {
	return strings.Replace(humanize.IBytes(uint64(max(0, bytes))), ".0 ", " ", 1)
}

func count[N ~int | ~int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return humanize.Comma(int64(n)) + " " + noun
}

// when returns text if it applies, for [join] to keep.
func when(applies bool, text string) string {
	if applies {
		return text
	}
	return ""
}

// figureIf returns the text of a figure if it exists, and otherwise none.
func figureIf(exists bool, text string) string { return cmp.Or(when(exists, text), none) }

// join lists the parts that are not empty.
func join(separator string, parts ...string) string {
	return strings.Join(lists.Filter(parts, func(part string) bool { return part != "" }), separator)
}

// cellsUnder returns a cell for each of the headings: that of the item which has it, or none.
func cellsUnder[E any](headings []string, items []E, heading, cell func(E) string) []string {
	cells := slices.Repeat([]string{none}, len(headings))
	for _, item := range items {
		cells[slices.Index(headings, heading(item))] = cell(item)
	}
	return cells
}

var shellWord = regexp.MustCompile(`^[\w.,:=+@%/-]+$`)

// shellQuote quotes a word for a POSIX shell, if it needs that.
func shellQuote(word string) string {
	if shellWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
