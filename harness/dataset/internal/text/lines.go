// Package text cuts a text file into chunks of whole lines, and knows the bytes and words that all text formats share.
package text

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/simdsgd/simdsgd/harness/dataset/internal/message"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/number"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/parsed"
)

// maxLineBytes is the length of the longest line.
const maxLineBytes = 256 << 20

// Reader cuts text into chunks of whole lines.
type Reader struct {
	source  io.Reader
	pending []byte // read, but in no chunk yet
	line    int    // the number of the first pending line
	err     error  // what ended the source
	// bareReturns is set if lines end in a carriage return alone.
	bareReturns bool
	// Quoted is set if a line break between quotes does not end a row.
	Quoted bool
}

// NewReader reads UTF-8, or UTF-16 with a byte-order mark.
func NewReader(source io.Reader) *Reader {
	return &Reader{source: transform.NewReader(source, unicode.BOMOverride(transform.Nop)), line: 1}
}

// fill appends up to n more bytes to text.
func (r *Reader) fill(text []byte, n int) []byte {
	start := len(text)
	text = slices.Grow(text, n+1+number.Slack)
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

// Next returns the next chunk, in buffer if that is large enough.
func (r *Reader) Next(buffer []byte) (parsed.Chunk, error) {
	text, end := buffer[:0], 0
	text = append(text, r.pending...)
	for end == 0 {
		switch searched := len(text); {
		case r.err == nil && searched > maxLineBytes && bytes.IndexByte(text, '\n') < 0:
			return parsed.Chunk{}, message.AtLine(r.line, fmt.Errorf("it is longer than the limit of %d MiB", maxLineBytes>>20))
		case r.err == nil:
			text = r.fill(text, max(parsed.ChunkBytes, searched/4))
			if r.err == nil {
				end = r.lastRowEnd(text)
			}
		case !errors.Is(r.err, io.EOF):
			return parsed.Chunk{}, message.AtLine(r.line+bytes.Count(text, []byte("\n")), r.err)
		case len(text) == 0:
			return parsed.Chunk{}, io.EOF
		default:
			if text[len(text)-1] != '\n' {
				text = append(text, '\n')
			}
			end = len(text)
		}
	}
	r.pending = append(r.pending[:0], text[end:]...)
	c := parsed.Chunk{Data: slices.Grow(text[:end], number.Slack), Line: r.line}
	r.line += bytes.Count(c.Data, []byte("\n"))
	return c, nil
}

// lastRowEnd returns the length of the whole rows that start text.
func (r *Reader) lastRowEnd(text []byte) int {
	if bytes.IndexByte(text, '\n') < 0 { // much faster than searching a long line backwards
		return 0
	}
	last := bytes.LastIndexByte(text, '\n') + 1
	if !r.Quoted {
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

// Sample returns the first lines, and leaves them to be read again.
func (r *Reader) Sample() ([]byte, error) {
	const enoughLines, enoughBytes = 20, 16 << 20
	var sample []byte
	for r.line <= enoughLines && len(sample) < enoughBytes {
		c, err := r.Next(nil)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		if at := bytes.IndexByte(c.Data, 0); at >= 0 {
			return nil, message.AtLine(c.Line+bytes.Count(c.Data[:at], []byte("\n")), errors.New("it holds a zero byte, so this is no NumPy matrix and no text in UTF-8, or in UTF-16 with a byte-order mark"))
		}
		sample = append(sample, c.Data...)
	}
	r.pending, r.line = slices.Concat(sample, r.pending), 1
	return sample, nil
}

// SkipTo passes over the sample up to an offset in it, which starts that line.
func (r *Reader) SkipTo(offset, line int) { r.pending, r.line = r.pending[offset:], line }
