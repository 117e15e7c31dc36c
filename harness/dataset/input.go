package dataset

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync/atomic"

	"github.com/simdsgd/simdsgd"
)

// input is the bytes of a file, unpacked.
type input struct {
	*bufio.Reader
	raw *meteredReader
	// anywhere reads the same bytes at any offset. It is nil for a stream.
	anywhere io.ReaderAt
}

// meteredReader counts the bytes of a file as it is stored, and stops with its context.
type meteredReader struct {
	ctx     context.Context
	file    io.Reader
	size    int64 // 0 if unknown
	done    atomic.Int64
	advance func(int)
}

func (r *meteredReader) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := r.file.Read(p)
	r.count(n)
	return n, withoutPath(err)
}

func (r *meteredReader) count(n int) {
	r.done.Add(int64(n))
	r.advance(n)
}

// withoutPath leaves only the cause of an error, since [Load] names the file.
func withoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

// unpacker names its format in its errors.
type unpacker struct {
	io.Reader
	format string
}

func (u unpacker) Read(p []byte) (int, error) {
	n, err := u.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = damaged(u.format, err)
	}
	return n, err
}

func damaged(format string, err error) error {
	return fmt.Errorf("the %s data is cut off or damaged: %w", format, err)
}

func buffered(r io.Reader) *bufio.Reader { return bufio.NewReaderSize(r, 64<<10) }

func (in *input) startsWith(magic string) bool {
	head, _ := in.Peek(len(magic)) // an error comes back with the next read
	return string(head) == magic
}

func readFile[T simdsgd.Float](ctx context.Context, j *job, path string) (*Set[T], error) {
	raw := &meteredReader{ctx: ctx, file: j.Stdin}
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, withoutPath(err)
		}
		defer file.Close()
		raw.file = file
	} else if raw.file == nil {
		raw.file = os.Stdin
	}
	if file, ok := raw.file.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.IsDir() {
			return nil, errors.New("it is a directory")
		} else if err == nil && info.Mode().IsRegular() {
			raw.size = info.Size()
		}
	}
	raw.advance = j.meter(ctx, "reading", raw.size)

	in := &input{Reader: buffered(raw), raw: raw}
	if path != "-" && raw.size > 0 {
		in.anywhere, _ = raw.file.(io.ReaderAt)
	}
	if k := slices.IndexFunc(compressions, func(c compression) bool { return slices.ContainsFunc(c.magic, in.startsWith) }); k >= 0 {
		plain, err := compressions[k].reader(in.Reader)
		if err != nil {
			return nil, atLine(1, damaged(compressions[k].name, err))
		}
		defer plain.Close()
		in.Reader, in.anywhere = buffered(unpacker{plain, compressions[k].name}), nil
	}
	read := readText[T]
	switch {
	case in.startsWith("\x93NUMPY"):
		read = readNumPy[T]
	case in.startsWith("PK\x03\x04"):
		return nil, errors.New("this is a zip archive, such as .zip, .xlsx or .npz: unpack it, or save the sheet as CSV")
	}
	s, err := read(ctx, j, in)
	if err != nil {
		return nil, err
	}
	return s.store(ctx, j)
}
