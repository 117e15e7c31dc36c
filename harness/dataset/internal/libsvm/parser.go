package libsvm

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/simdsgd/simdsgd/harness/dataset/internal/message"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/number"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/parsed"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/text"
)

type parser struct{ *parsed.Batch }

func tokenAt(data []byte, i int) []byte {
	end := i
	for !text.EndsToken[data[end]] {
		end++
	}
	return data[i:end]
}

func parse(b *parsed.Batch, lines []byte) (err error) {
	p, data := parser{b}, lines[:len(lines)+number.Slack]
	for i := 0; i < len(lines); i, p.Line = i+1, p.Line+1 {
		i = text.SkipBlanks(data, i)
		if data[i] == '#' {
			p.Skip("comment line")
		} else if data[i] != '\n' {
			i, err = p.row(data, i)
			if err != nil {
				return message.AtLine(p.Line, err)
			}
		}
		if data[i] == '#' {
			i = text.LineEnd(data, i)
		}
	}
	return nil
}

// row reads from the label at data[i], and returns the position of the line break or comment.
func (p parser) row(data []byte, i int) (end int, err error) {
	p.Label, i, err = p.label(data, i)
	canonical := true // while the indices ascend and no value is zero or missing
	for err == nil {
		i, canonical = p.plainPairs(data, i, canonical)
		i = text.SkipBlanks(data, i)
		if text.EndsToken[data[i]] {
			if !canonical {
				return i, p.EndUnsortedRow()
			}
			p.EndRow()
			return i, nil
		}
		i, err = p.anyPair(data, i)
		if n := len(p.Index); n > p.RowStart {
			canonical = canonical && math.Abs(p.Value[n-1]) > 0 && (n == p.RowStart+1 || p.Index[n-2] < p.Index[n-1])
		}
	}
	return 0, err
}

// label reads the number or word at data[i], and returns where it ends.
func (p parser) label(data []byte, i int) (label parsed.Label, end int, err error) {
	if data[i] == '+' && number.IsDigit(data[i+1]) {
		i++
	}
	label.Number, end = number.Scan(data, i, '.')
	if end != 0 && text.EndsToken[data[end]] {
		return label, end, nil
	}
	token := tokenAt(data, i)
	if p.KnowsWord(token) {
		return parsed.Label{Word: token}, i + len(token), nil
	}
	label.Number, err = p.Precision.Parse(token)
	switch {
	case err == nil:
	case bytes.ContainsRune(token, ':'):
		err = fmt.Errorf("there is no label before %s, or this is LIBSVM with label:weight, which is not read: remove the weights", message.Quote(token))
	case bytes.ContainsRune(token, ','):
		err = fmt.Errorf("%s is several labels, or has a decimal comma; a row must have one label", message.Quote(token))
	case isWord(token):
		label.Word, err = token, nil
	default:
		err = fmt.Errorf("the label %w", err)
	}
	return label, i + len(token), err
}

// plainPairs reads pairs for as long as they have the commonest form, and returns where it
// stopped. canonical stays true while the row ascends and has no zero.
func (p parser) plainPairs(data []byte, i int, canonical bool) (int, bool) {
	index, value := p.Index, p.Value
	least := uint64(0)
	if len(index) > p.RowStart {
		least = uint64(index[len(index)-1]) + 1
	}
	for text.Blank[data[i]] {
		column, n := number.Digits(data, i+1)
		colon := i + 1 + n
		if n == 8 {
			more, n := number.Digits(data, colon)
			column, colon = column*number.PowerOf10(n)+more, colon+n
		}
		if n == 0 || data[colon] != ':' || column > math.MaxUint32 {
			break
		}
		v, end := 1.0, colon+2
		if data[colon+1] != '1' || !text.EndsToken[data[end]] {
			v, end = number.Scan(data, colon+1, '.')
			if end == 0 || !text.EndsToken[data[end]] {
				break
			}
		}
		if column < least || v == 0 {
			canonical = false
		}
		index, value = append(index, uint32(column)), append(value, v)
		i, least = end, column+1
	}
	p.Index, p.Value = index, value
	return i, canonical
}

// anyPair reads the index:value at data[i] in any form, and returns where it ends or what is wrong with it.
func (p parser) anyPair(data []byte, i int) (end int, err error) {
	token := tokenAt(data, i)
	end = i + len(token)
	key, written, found := bytes.Cut(token, []byte(":"))
	if !found {
		return 0, fmt.Errorf("%s is not of the form index:value", message.Quote(token))
	}
	if len(written) == 0 { // as in LIBLINEAR, blanks may come before the value
		end = text.SkipBlanks(data, end)
		written = tokenAt(data, end)
		end += len(written)
	}
	if len(written) == 0 || bytes.ContainsRune(written, ':') && end > i+len(token) {
		return 0, fmt.Errorf("index %s has no value", strings.Trim(message.Quote(key), `"`))
	}
	switch string(key) {
	case "qid", "sid": // SVMlight's query and slack identifiers
		p.Skip("qid or sid field")
		return end, nil
	case "cost":
		return 0, errors.New("this is SVMlight with cost: weights, which is not read: remove those fields")
	}
	index, err := strconv.ParseUint(string(key), 10, 32)
	if err != nil {
		return 0, fmt.Errorf("the index of %s is not a whole number from 0 to %d", message.Quote(token), uint32(math.MaxUint32))
	}
	value, err := p.Precision.Parse(written)
	if err != nil {
		if p.Missing == "" || !text.IsMissing(written) {
			return 0, fmt.Errorf("index %d: %w", index, err)
		}
		value = math.NaN()
	}
	p.Index, p.Value = append(p.Index, uint32(index)), append(p.Value, value)
	return end, nil
}
