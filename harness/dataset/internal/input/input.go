// Package input opens a file or standard input, and unpacks it if it is compressed.
// It refuses the formats that are not read by their names, and says how to convert them.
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

	"github.com/simdsgd/simdsgd/harness/dataset/internal/message"
)

// File is the bytes of a file, unpacked.
type File struct {
	*bufio.Reader
	// Head is the first few thousand of them.
	Head []byte
	// RandomAccess reads the same bytes at any offset. It is nil for a stream.
	RandomAccess io.ReaderAt
}

const bufferBytes = 64 << 10

// Read opens the file at path, or stdin for "-", and lets use read it. The bytes as they are stored count as progress.
func Read(ctx context.Context, path string, stdin io.Reader, log *message.Log, use func(*File) error) error {
	stored := meteredReader{ctx, stdin, log}
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return withoutPath(err)
		}
		defer file.Close()
		stored.source = file
	}
	var size int64 // 0 if unknown
	if file, ok := stored.source.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.IsDir() {
			return errors.New("it is a directory")
		} else if err == nil && info.Mode().IsRegular() {
			size = info.Size()
		}
	}
	log.Begin("reading", size)
	f := &File{Reader: bufio.NewReaderSize(stored, bufferBytes)}
	plain, err := unpack(f.Reader)
	switch {
	case err != nil:
		return message.AtLine(1, err)
	case plain != nil:
		defer plain.Close()
		f.Reader = bufio.NewReaderSize(plain, bufferBytes)
	case path != "-" && size > 0:
		f.RandomAccess = stored
	}
	head, err := f.Peek(bufferBytes / 4)
	if err != nil && !errors.Is(err, io.EOF) {
		return message.AtLine(1+bytes.Count(head, []byte("\n")), err)
	}
	f.Head = slices.Clone(head)
	return use(f)
}

// meteredReader reports the bytes that are read, and stops with its context.
type meteredReader struct {
	ctx    context.Context
	source io.Reader
	log    *message.Log
}

func (r meteredReader) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := r.source.Read(p)
	r.log.Advance(n)
	return n, withoutPath(err)
}

func (r meteredReader) ReadAt(p []byte, offset int64) (int, error) {
	n, err := r.source.(io.ReaderAt).ReadAt(p, offset)
	r.log.Advance(n)
	return n, withoutPath(err)
}

// withoutPath leaves only the cause of an error, since the caller names the file.
func withoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
