package text

import (
	"bytes"
	"strings"
)

// Blank marks the bytes that only separate: spaces, tabs, a return before a line break, and the end-of-file mark of DOS.
var Blank = [256]bool{' ': true, '\t': true, '\r': true, '\v': true, '\f': true, 0x1a: true}

// EndsToken marks the bytes that may follow a value where blanks separate the values.
var EndsToken = func() [256]bool {
	ends := Blank
	ends['\n'], ends['#'] = true, true
	return ends
}()

// SkipBlanks returns the position of the first byte from i that is not blank.
func SkipBlanks(data []byte, i int) int {
	for Blank[data[i]] {
		i++
	}
	return i
}

// LineEnd returns the position of the first line break from i.
func LineEnd(data []byte, i int) int { return i + bytes.IndexByte(data[i:], '\n') }

// IsMissing reports whether a token is one of the ways to write that there is no value.
func IsMissing(token []byte) bool {
	for _, mark := range [...]string{"", "?", "NA", "N/A", "NaN", "-NaN", "<NA>", "null", "#N/A", `\N`} {
		if Spells(token, mark) {
			return true
		}
	}
	return false
}

// Spells reports whether a token is an ASCII word, in any case.
func Spells(token []byte, word string) bool {
	return len(token) == len(word) && strings.EqualFold(string(token), word)
}
