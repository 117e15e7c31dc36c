// Package input opens a file or standard input, and unpacks it if it is compressed.
package input

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync/atomic"

	"github.com/simdsgd/simdsgd/harness/dataset/internal/compression"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/message"
)

// File is the bytes of a file, unpacked.
type File struct {
	*bufio.Reader
	// Head is the first few thousand of them.
	Head []byte
	// Anywhere reads the same bytes at any offset. It is nil for a stream.
	Anywhere io.ReaderAt

	stored  *meteredReader
	closers []io.Closer
}

// Open opens the file at path, or stdin for "-". It calls meter once with the size,
// or 0 if that is unknown, and tells the function that it gets of all bytes read.
// The caller must close the file, even after an error.
func (f *File) Open(ctx context.Context, path string, stdin io.Reader, meter func(size int64) func(more int)) error {
	f.stored = &meteredReader{ctx: ctx, source: stdin}
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return withoutPath(err)
		}
		f.stored.source, f.closers = file, []io.Closer{file}
	}
	if file, ok := f.stored.source.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.IsDir() {
			return errors.New("it is a directory")
		} else if err == nil && info.Mode().IsRegular() {
			f.stored.size = info.Size()
		}
	}
	f.stored.advance = meter(f.stored.size)
	f.Reader = bufio.NewReaderSize(f.stored, bufferBytes)
	plain, err := compression.Unpack(f.Reader)
	switch {
	case err != nil:
		return message.AtLine(1, err)
	case plain != nil:
		f.Reader, f.closers = bufio.NewReaderSize(plain, bufferBytes), append(f.closers, plain)
	case path != "-" && f.stored.size > 0:
		f.Anywhere = meteredReaderAt{f.stored}
	}
	head, err := f.Peek(bufferBytes / 4)
	if err != nil && !errors.Is(err, io.EOF) {
		return message.AtLine(1+bytes.Count(head, []byte("\n")), err)
	}
	f.Head = slices.Clone(head)
	return nil
}

const bufferBytes = 64 << 10

// Close frees what Open took.
func (f *File) Close() {
	for _, c := range slices.Backward(f.closers) {
		c.Close()
	}
}

// Done returns the share of the file that has been read, or 1 if its size is unknown.
func (f *File) Done() float64 {
	if f.stored.size == 0 {
		return 1
	}
	return float64(f.stored.done.Load()) / float64(f.stored.size)
}

// meteredReader counts the bytes of a file as it is stored, and stops with its context.
type meteredReader struct {
	ctx     context.Context
	source  io.Reader
	size    int64 // 0 if unknown
	done    atomic.Int64
	advance func(int)
}

func (r *meteredReader) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := r.source.Read(p)
	r.count(n)
	return n, withoutPath(err)
}

func (r *meteredReader) count(n int) {
	r.done.Add(int64(n))
	r.advance(n)
}

type meteredReaderAt struct{ *meteredReader }

func (r meteredReaderAt) ReadAt(p []byte, offset int64) (int, error) {
	n, err := r.source.(io.ReaderAt).ReadAt(p, offset)
	r.count(int(min(int64(n), r.size-r.done.Load()))) // the head was counted when it was buffered
	return n, withoutPath(err)
}

// withoutPath leaves only the cause of an error, since the caller names the file.
func withoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
