package dataset

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"strconv"
	"unicode"
	"unicode/utf8"

	"github.com/simdsgd/simdsgd"
)

func readLIBSVM[T simdsgd.Float](ctx context.Context, j *job, in *input, text *lineReader) (s *stage[T], err error) {
	s = &stage[T]{}
	if err := s.dropByIndex(j); err != nil {
		return nil, err
	}
	s.blocks, err = collect(ctx, j, in, text.next, func() parser[T] {
		return (&libsvmParser[T]{policy: j.Missing}).parse
	})
	return s, err
}

// libsvmParser reads lines of the form: label [qid:n] index:value … [# comment].
type libsvmParser[T simdsgd.Float] struct {
	indexedBatch[T]
	policy Missing
}

// endsToken marks the bytes that may follow a label or a value.
var endsToken = func() [256]bool {
	ends := blank
	ends['\n'], ends['#'] = true, true
	return ends
}()

func tokenAt(text []byte, i int) []byte {
	end := i
	for !endsToken[text[end]] {
		end++
	}
	return text[i:end]
}

func (p *libsvmParser[T]) parse(c chunk) (*block[T], error) {
	p.reset()
	text := c.data[:len(c.data)+slack]
	for i, line := 0, c.line; i < len(c.data); i, line = i+1, line+1 {
		if i = skipBlanks(text, i); !endsToken[text[i]] {
			var err error
			if i, err = p.row(text, i, line); err != nil {
				return nil, atLine(line, err)
			}
		}
		if text[i] == '#' {
			i = lineEnd(text, i)
		}
	}
	return p.pack(), nil
}

// row reads from the label at text[i], and returns the position of the line break or comment.
func (p *libsvmParser[T]) row(text []byte, i, line int) (int, error) {
	if text[i] == '+' && isDigit(text[i+1]) {
		i++
	}
	var word []byte
	label, end := scanNumber[T](text, i, '.')
	if end == 0 || !endsToken[text[end]] {
		var err error
		token := tokenAt(text, i)
		if label, word, err = libsvmLabel[T](token); err != nil {
			return 0, err
		}
		end = i + len(token)
	}

	start, tidy := len(p.index), true
	for i = end; ; {
		i, tidy = p.plainPairs(text, i, start, tidy)
		if i = skipBlanks(text, i); endsToken[text[i]] {
			break
		}
		token := tokenAt(text, i)
		if err := p.pair(token); err != nil {
			return 0, err
		}
		i += len(token)
		if n := len(p.index); n > start {
			tidy = tidy && math.Abs(float64(p.value[n-1])) > 0 && (n == start+1 || p.index[n-2] < p.index[n-1])
		}
	}
	if !tidy {
		if keep, err := p.tidyRow(start, p.policy); !keep {
			return i, err
		}
	} else if len(p.index) > start && p.index[start] == 0 {
		p.zeroBased = true
	}
	p.labels[0].add(label, word, line)
	p.endRow()
	return i, nil
}

// plainPairs reads pairs for as long as they have the commonest form, and returns where it
// stopped. tidy stays true while the row that begins at start ascends and has no zero.
func (p *libsvmParser[T]) plainPairs(text []byte, i, start int, tidy bool) (int, bool) {
	index, value := p.index, p.value
	least := uint64(0)
	if len(index) > start {
		least = uint64(index[len(index)-1]) + 1
	}
	for blank[text[i]] {
		number, n := leadingDigits(wordAt(text, i+1))
		colon := i + 1 + n
		if n == 8 {
			more, n := leadingDigits(wordAt(text, colon))
			number, colon = number*powersOf10[n&31]+more, colon+n
		}
		if n == 0 || text[colon] != ':' || number > maxIndex {
			break
		}
		v, end := T(1), colon+2
		if text[colon+1] != '1' || text[end] != ' ' {
			if v, end = scanNumber[T](text, colon+1, '.'); end == 0 || !endsToken[text[end]] {
				break
			}
		}
		if number < least || v == 0 {
			tidy = false
		}
		index, value = append(index, uint32(number)), append(value, v)
		i, least = end, number+1
	}
	p.index, p.value = index, value
	return i, tidy
}

// pair reads any index:value, and says what is wrong with it.
func (p *libsvmParser[T]) pair(token []byte) error {
	key, text, found := bytes.Cut(token, []byte(":"))
	if !found {
		return fmt.Errorf("%s is not of the form index:value", quote(token))
	}
	if k := string(key); k == "qid" || k == "sid" { // SVMlight's query and slack identifiers
		return nil
	}
	index, err := strconv.ParseUint(string(key), 10, 32)
	if err != nil {
		return fmt.Errorf("the index of %s is not a whole number from 0 to %d", quote(token), uint32(maxIndex))
	}
	if len(text) == 0 {
		return fmt.Errorf("index %d has no value", index)
	}
	value, err := parseNumber[T](text)
	if err != nil {
		if p.policy == MissingRefuse || !isMissing(text) {
			return fmt.Errorf("index %d: %w", index, err)
		}
		value = T(math.NaN())
	}
	p.index, p.value = append(p.index, uint32(index)), append(p.value, value)
	return nil
}

// libsvmLabel returns a label as a number or else as a word.
func libsvmLabel[T simdsgd.Float](token []byte) (number T, word []byte, err error) {
	number, err = parseNumber[T](token)
	first, _ := utf8.DecodeRune(token)
	switch {
	case err == nil:
		return number, nil, nil
	case bytes.ContainsRune(token, ':'):
		return 0, nil, fmt.Errorf("there is no label before %s", quote(token))
	case bytes.ContainsRune(token, ','):
		return 0, nil, fmt.Errorf("%s is several labels, or has a decimal comma; a row must have one label", quote(token))
	case isNotNumber(err) && !isMissing(token) && (unicode.IsLetter(first) || first == '_'):
		return 0, token, nil
	}
	return 0, nil, fmt.Errorf("the label %w", err)
}
