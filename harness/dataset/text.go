package dataset

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/simdsgd/simdsgd"
)

// maxLineBytes is the length of the longest line.
const maxLineBytes = 256 << 20

// readText reads LIBSVM or a table, whichever the first lines show it to be.
func readText[T simdsgd.Float](ctx context.Context, j *job, in *input) (*stage[T], error) {
	text := &lineReader{source: transform.NewReader(in, unicode.BOMOverride(transform.Nop)), line: 1}
	sample, err := text.sample()
	if err != nil {
		return nil, err
	}
	if isLIBSVM(sample) {
		return readLIBSVM[T](ctx, j, in, text)
	}
	return readTable[T](ctx, j, in, text, sample)
}

// lineReader cuts text into chunks of whole lines.
type lineReader struct {
	source  io.Reader
	pending []byte // read, but in no chunk yet
	line    int    // the number of the first pending line
	err     error  // what ended the source
	// bareReturns is set if lines end in a carriage return alone.
	bareReturns bool
	// quoted is set if a line break between quotes does not end a row.
	quoted bool
}

// fill appends up to n more bytes to text.
func (r *lineReader) fill(text []byte, n int) []byte {
	start := len(text)
	text = slices.Grow(text, n+1+slack)
	for len(text) < start+n && r.err == nil {
		var got int
		got, r.err = r.source.Read(text[len(text) : start+n])
		text = text[:len(text)+got]
	}
	if start == 0 && r.line == 1 {
		r.bareReturns = bytes.Count(text, []byte("\r")) > 2*bytes.Count(text, []byte("\n"))
	}
	if r.bareReturns {
		for i, c := range text[start:] {
			if c == '\r' {
				text[start+i] = '\n'
			}
		}
	}
	return text
}

// next returns the next chunk, in buffer if that is large enough.
func (r *lineReader) next(buffer []byte) (chunk, error) {
	text, end := buffer[:0], 0
	text = append(text, r.pending...)
	for end == 0 {
		switch searched := len(text); {
		case r.err == nil && searched > maxLineBytes && bytes.IndexByte(text, '\n') < 0:
			return chunk{}, atLine(r.line, fmt.Errorf("it is longer than the limit of %d MiB", maxLineBytes>>20))
		case r.err == nil:
			if text = r.fill(text, max(chunkBytes, searched/4)); r.err == nil {
				end = r.lastRowEnd(text)
			}
		case !errors.Is(r.err, io.EOF):
			return chunk{}, atLine(r.line+bytes.Count(text, []byte("\n")), r.err)
		case len(text) == 0:
			return chunk{}, io.EOF
		default:
			if text[len(text)-1] != '\n' {
				text = append(text, '\n')
			}
			end = len(text)
		}
	}
	r.pending = append(r.pending[:0], text[end:]...)
	c := chunk{slices.Grow(text[:end], slack), r.line}
	r.line += bytes.Count(c.data, []byte("\n"))
	return c, nil
}

// lastRowEnd returns the length of the whole rows that start text.
func (r *lineReader) lastRowEnd(text []byte) int {
	if bytes.IndexByte(text, '\n') < 0 {
		return 0
	}
	last := bytes.LastIndexByte(text, '\n') + 1
	if !r.quoted {
		return last
	}
	quotes := bytes.Count(text[:last], []byte(`"`))
	for end := last; end > 0; {
		if quotes%2 == 0 {
			return end
		}
		previous := bytes.LastIndexByte(text[:end-1], '\n') + 1
		quotes -= bytes.Count(text[previous:end], []byte(`"`))
		end = previous
	}
	return last // the odd quote opens nothing, as in 5" disk
}

// sample returns the first lines, and leaves them to be read again.
func (r *lineReader) sample() ([]byte, error) {
	const enoughLines, enoughBytes = 20, 16 << 20
	var sample []byte
	for r.line <= enoughLines && len(sample) < enoughBytes {
		c, err := r.next(nil)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		if at := bytes.IndexByte(c.data, 0); at >= 0 {
			return nil, atLine(c.line+bytes.Count(c.data[:at], []byte("\n")), errors.New("it holds a zero byte, so this is no NumPy matrix and no text in UTF-8, or in UTF-16 with a byte-order mark"))
		}
		sample = append(sample, c.data...)
	}
	r.pending, r.line = slices.Concat(sample, r.pending), 1
	return sample, nil
}

// skipTo passes over the sample up to an offset in it, which starts that line.
func (r *lineReader) skipTo(offset, line int) { r.pending, r.line = r.pending[offset:], line }

// blank marks the bytes that only separate: spaces, tabs, a return before a line break, and the end-of-file mark of DOS.
var blank = [256]bool{' ': true, '\t': true, '\r': true, '\v': true, '\f': true, 0x1a: true}

func skipBlanks(text []byte, i int) int {
	for blank[text[i]] {
		i++
	}
	return i
}

// lineEnd returns the position of the first line break from i.
func lineEnd(text []byte, i int) int { return i + bytes.IndexByte(text[i:], '\n') }
