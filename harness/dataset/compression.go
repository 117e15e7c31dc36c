package dataset

import (
	"bytes"
	"compress/bzip2"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

// compression is a compressed format, known by its first bytes when read and by its extension when written.
type compression struct {
	name, extension string
	magic           []string
	reader          func(io.Reader) (io.ReadCloser, error)
	writer          func(io.Writer) (io.WriteCloser, error) // nil if there is none
}

var compressions = []compression{
	{
		"gzip", ".gz", []string{"\x1f\x8b"},
		func(r io.Reader) (io.ReadCloser, error) { return gzip.NewReader(r) },
		func(w io.Writer) (io.WriteCloser, error) { return gzip.NewWriter(w), nil },
	},
	{
		"bzip2", ".bz2", []string{"BZh"},
		func(r io.Reader) (io.ReadCloser, error) { return io.NopCloser(bzip2.NewReader(r)), nil },
		nil,
	},
	{
		"xz", ".xz", []string{"\xfd7zXZ\x00"},
		func(r io.Reader) (io.ReadCloser, error) {
			plain, err := xz.NewReader(&xzFooter{Reader: r})
			return io.NopCloser(plain), err
		},
		func(w io.Writer) (io.WriteCloser, error) { return xz.NewWriter(w) },
	},
	{
		"zstd", ".zst", []string{"\x28\xb5\x2f\xfd", "\x50\x2a\x4d\x18"}, // pzstd starts with a skippable frame
		func(r io.Reader) (io.ReadCloser, error) {
			plain, err := zstd.NewReader(r)
			if err != nil {
				return nil, err
			}
			return plain.IOReadCloser(), nil
		},
		func(w io.Writer) (io.WriteCloser, error) { return zstd.NewWriter(w) },
	},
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
