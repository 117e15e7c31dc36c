// Package libsvm reads lines of the form: label [qid:n] index:value … [# comment].
package libsvm

import (
	"bytes"
	"errors"
	"regexp"
	"strconv"
	"unicode"
	"unicode/utf8"

	"github.com/simdsgd/simdsgd/harness/dataset/internal/number"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/parsed"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/text"
)

var (
	labelsToken = regexp.MustCompile(`^([^,;]*|[-+\d.,]*)$`)
	pairToken   = regexp.MustCompile(`^[-+.\w]*:[^:;]*$`)
	// loneIndex matches an index whose value comes after blanks, as printing to a fixed width leaves it.
	loneIndex = regexp.MustCompile(`^(\d+|qid):$`)
	// countsLine matches a first line of whole numbers alone, and the start of a row after it.
	countsLine = regexp.MustCompile(`^\s*(\d+)([ \t]+\d+)*\s*\n.*:`)
)

// Detect reports whether no more lines of a sample look like a table than like LIBSVM.
func Detect(sample []byte) bool {
	votes, lead := 0, 0
	for line := range bytes.Lines(sample) {
		line, _, _ = bytes.Cut(line[:min(len(line), 200)], []byte("#"))
		tokens := bytes.Fields(line)
		if len(tokens) == 0 || len(tokens) == 1 && !bytes.ContainsAny(line, ",;|") {
			continue // at most a label
		}
		pairs := 0
		for k, token := range tokens[1:] {
			if pairToken.Match(token) && bytes.Count(token, []byte(",")) < 2 || loneIndex.Match(tokens[k]) {
				pairs++
			}
		}
		// The last token may be cut short, or be the fault that the parser is to name.
		if isPairs := 2*pairs > len(tokens)-1 || len(tokens) == 3 && pairs == 1 && pairToken.Match(tokens[1]); isPairs && labelsToken.Match(tokens[0]) {
			lead++
		} else {
			lead--
		}
		votes++
		if votes == 100 {
			break
		}
	}
	if first := bytes.Fields(sample[:min(len(sample), 200)]); votes == 0 && len(first) > 0 {
		return !isWord(first[0]) || bytes.ContainsAny(first[0], "#:") // else a single column under its name
	}
	return lead >= 0
}

func isWord(token []byte) bool {
	_, err := number.Precision(64).Parse(token)
	first, _ := utf8.DecodeRune(token)
	return number.IsNotNumber(err) && !text.IsMissing(token) && (unicode.IsLetter(first) || first == '_')
}

var errCounts = errors.New("line 1: this is LIBSVM with a first line of counts, which is not read: delete that line")

// Open returns the format of the lines, which start with sample.
func Open(lines *text.Reader, sample []byte) (parsed.Format, error) {
	format := parsed.Format{Next: lines.Next, Parse: parse}
	counts := countsLine.FindSubmatch(sample)
	if counts == nil {
		return format, nil
	}
	if counts[2] != nil {
		return format, errCounts
	}
	// A number alone is a label without features, unless it counts the rows after it.
	format.Confirm = func(rows int, _ func(uint32) bool) error {
		if rows > 3 && string(counts[1]) == strconv.Itoa(rows-1) {
			return errCounts
		}
		return nil
	}
	return format, nil
}
