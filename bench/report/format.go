package report

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"golang.org/x/perf/benchunit"

	"github.com/simdsgd/simdsgd/harness"
)

// none stands for a figure that does not exist.
const none = "-"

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

// join lists the parts that are not empty.
func join(separator string, parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, separator)
}

var shellWord = regexp.MustCompile(`^[\w.,:=+@%/-]+$`)

// shellCommand quotes the words for a POSIX shell.
func shellCommand(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if !shellWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
