package input

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"

	"github.com/simdsgd/simdsgd/internal/machine"
)

// Compression is a compressed format, known by its first bytes when read and by its extension when written.
type Compression struct {
	Name, Extension string
	NewWriter       func(io.Writer) (io.WriteCloser, error) // nil if there is none

	signatures []string
	newReader  func(*bufio.Reader) (io.ReadCloser, error)
}

// Compressions lists them all.
var Compressions = []Compression{
	{"gzip", ".gz", func(w io.Writer) (io.WriteCloser, error) { return gzip.NewWriter(w), nil }, []string{"\x1f\x8b"}, newGzipReader},
	{"bzip2", ".bz2", nil, []string{"BZh"}, func(r *bufio.Reader) (io.ReadCloser, error) { return io.NopCloser(bzip2.NewReader(r)), nil }},
	{"xz", ".xz", func(w io.Writer) (io.WriteCloser, error) { return xz.NewWriter(w) }, []string{"\xfd7zXZ\x00"}, newXZReader},
	// pzstd starts with a skippable frame.
	{"zstd", ".zst", func(w io.Writer) (io.WriteCloser, error) { return zstd.NewWriter(w) }, []string{"\x28\xb5\x2f\xfd", "\x50\x2a\x4d\x18"}, newZstdReader},
}

// unpack returns the unpacked bytes of r, or nil if r is not compressed.
func unpack(r *bufio.Reader) (io.ReadCloser, error) {
	head, _ := r.Peek(8) // an error comes back with the next read
	for _, f := range Compressions {
		if slices.ContainsFunc(f.signatures, func(s string) bool { return bytes.HasPrefix(head, []byte(s)) }) {
			plain, err := f.newReader(r)
			if err != nil {
				return nil, explainUnpacking(f.Name, err)
			}
			return unpacker{plain, f.Name}, nil
		}
	}
	return nil, nil
}

// unpacker explains the errors of a format's reader.
type unpacker struct {
	io.ReadCloser
	format string
}

func (u unpacker) Read(p []byte) (int, error) {
	n, err := u.ReadCloser.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = explainUnpacking(u.format, err)
	}
	return n, err
}

// explainUnpacking tells a file that is damaged from a sound one that the library cannot unpack.
func explainUnpacking(format string, err error) error {
	var needs string
	switch {
	case errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded):
		needs = "a window larger than the memory allows"
	case errors.Is(err, zstd.ErrUnknownDictionary):
		needs = "a dictionary"
	case format == "xz" && strings.Contains(err.Error(), "filter"): // the library has no value for this error
		needs = "a filter other than LZMA2, such as delta"
	default:
		return fmt.Errorf("the %s data is cut off or damaged: %w", format, err)
	}
	return fmt.Errorf("the %s data needs %s; unpack it with %[1]s -d first", format, needs)
}

func newZstdReader(r *bufio.Reader) (io.ReadCloser, error) {
	const usualWindow, largestWindow = 8 << 20, 1 << 31 // the latter is that of zstd --long=31
	window := min(max(machine.AvailableMemory()/2, usualWindow), largestWindow)
	plain, err := zstd.NewReader(r, zstd.WithDecoderMaxWindow(uint64(window)))
	if err != nil {
		return nil, err
	}
	return plain.IOReadCloser(), nil
}

// gzipReader reads one member after another. Like gzip itself, and unlike the
// library, it passes over the zeros with which tapes and dd pad a file.
type gzipReader struct {
	*gzip.Reader
	packed *bufio.Reader
}

func newGzipReader(r *bufio.Reader) (io.ReadCloser, error) {
	member, err := gzip.NewReader(r)
	return gzipReader{member, r}, err
}

func (g gzipReader) Read(p []byte) (int, error) {
	g.Multistream(false)
	n, err := g.Reader.Read(p)
	if !errors.Is(err, io.EOF) {
		return n, err
	}
	for {
		next, err := g.packed.Peek(1)
		if err != nil {
			return n, err
		}
		if next[0] != 0 {
			return n, g.Reset(g.packed)
		}
		_, _ = g.packed.Discard(1)
	}
}

func newXZReader(r *bufio.Reader) (io.ReadCloser, error) {
	plain, err := xz.NewReader(&xzFooter{Reader: r})
	return io.NopCloser(plain), err
}

// xzFooter fails at the end of a file that lacks the last bytes of an xz stream.
// The library takes a file that is cut off between two blocks for a whole one.
type xzFooter struct {
	io.Reader
	last [2]byte // before any padding of zeros
}

func (f *xzFooter) Read(p []byte) (int, error) {
	n, err := f.Reader.Read(p)
	data := bytes.TrimRight(p[:n], "\x00")
	for _, c := range data[max(0, len(data)-2):] {
		f.last = [2]byte{f.last[1], c}
	}
	if errors.Is(err, io.EOF) && string(f.last[:]) != "YZ" {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}
