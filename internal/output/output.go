// Package output writes what a command produces to the paths that the user gave.
// A path that cannot work is refused before the work, and a fault in one output
// does not cost the others.
package output

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/simdsgd/simdsgd/internal/lists"
)

// Output is one thing that a command writes, and where.
type Output struct {
	Flag  string // names it in messages
	Path  string // "-" for standard output; "" if it is not asked for
	Write func(io.Writer) error
}

// Conflict is the error for an output that would replace an input or another output.
type Conflict string

func (c Conflict) Error() string { return string(c) }

// Check refuses outputs that cannot be written, or that are in [Conflict].
func Check(outputs []Output, inputs ...string) error {
	outputs = wanted(outputs)
	for i, o := range outputs {
		for _, earlier := range outputs[:i] {
			if sameFile(o.Path, earlier.Path, os.Stdout) {
				return Conflict(fmt.Sprintf("%s and %s cannot both write to %s", earlier.Flag, o.Flag, o.Path))
			}
		}
		if isRegular(o.Path) && slices.ContainsFunc(inputs, func(input string) bool { return sameFile(o.Path, input, os.Stdin) }) {
			return Conflict(fmt.Sprintf("%s %s would overwrite the input", o.Flag, o.Path))
		}
		if isStream(o.Path) {
			continue
		}
		if err := checkWritable(o.Path); err != nil {
			return o.failure(err)
		}
	}
	return nil
}

// OnStdout reports whether o goes to standard output, under any of its names.
func (o Output) OnStdout() bool { return o.Path != "" && sameFile(o.Path, "-", os.Stdout) }

// readerWait is how long a named pipe may lack a reader before the other outputs go on without it.
const readerWait = time.Second

// Write writes every output, even if some fail. It waits for the reader of a
// named pipe until ctx ends, and tells waiting of any output that keeps it long.
//
// Files come first, since a stream may block. Standard output comes last, since
// the process ends if that is a closed pipe.
func Write(ctx context.Context, outputs []Output, waiting func(Output)) error {
	outputs = wanted(outputs)
	errs := make([]error, len(outputs))
	for i, o := range outputs {
		if !isStream(o.Path) {
			errs[i] = o.failure(writeFile(o.Path, o.Write))
		}
	}

	var streams, unblocked sync.WaitGroup
	for i, o := range outputs {
		if isStream(o.Path) && !o.OnStdout() {
			unblocked.Add(1)
			done := sync.OnceFunc(unblocked.Done)
			streams.Go(func() {
				defer done()
				errs[i] = o.failure(o.writeStream(ctx, func() { waiting(o); done() }))
			})
		}
	}
	unblocked.Wait()

	if i := slices.IndexFunc(outputs, Output.OnStdout); i >= 0 {
		errs[i] = outputs[i].failure(buffered(os.Stdout, outputs[i].Write))
	}
	streams.Wait()
	return cmp.Or(errs...)
}

// writeStream appends o to its path. If opening that takes longer than readerWait,
// it calls waiting, and from then on gives up when ctx ends.
func (o Output) writeStream(ctx context.Context, waiting func()) error {
	if sameFile(o.Path, "-", os.Stderr) { // which may be a socket, and so cannot be opened again
		return buffered(os.Stderr, o.Write)
	}
	var stream *os.File
	var err error
	opened := make(chan struct{})
	go func() {
		stream, err = os.OpenFile(o.Path, os.O_WRONLY|os.O_APPEND, 0)
		close(opened)
	}()
	select {
	case <-opened:
	case <-time.After(readerWait):
		waiting()
		select {
		case <-opened:
		case <-ctx.Done():
			return errors.New("no program reads it")
		}
	}
	if err != nil {
		return err
	}
	return cmp.Or(buffered(stream, o.Write), stream.Close())
}

func wanted(outputs []Output) []Output {
	return lists.Filter(outputs, func(o Output) bool { return o.Path != "" })
}

// failure names the output, and not the temporary file on which err may have happened.
func (o Output) failure(err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if o.Path == "-" {
		o.Path = "to standard output"
	}
	return fmt.Errorf("%s: cannot write %s: %w", o.Flag, o.Path, err)
}

func buffered(w io.Writer, write func(io.Writer) error) error {
	buffer := bufio.NewWriter(w)
	return cmp.Or(write(buffer), buffer.Flush())
}
