package dataset

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"

	"github.com/simdsgd/simdsgd/harness/dataset/internal/input"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/libsvm"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/message"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/numpy"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/parsed"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/table"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/text"
)

// rowLikeComment matches a line that is taken for a comment, but may be a row such as: #00aa55 1 0.
var rowLikeComment = regexp.MustCompile(`(?m)^#\S+[ \t]+\S`)

func (l *loader[T]) readFile(ctx context.Context, path string) error {
	return input.Read(ctx, path, cmp.Or(l.Stdin, io.Reader(os.Stdin)), &l.log, func(in *input.File) error {
		format, err := l.openFormat(in)
		if err == nil {
			err = l.collect(ctx, format)
		}
		if errors.Is(err, message.ErrNoRows) && rowLikeComment.Match(in.Head) {
			return fmt.Errorf("%w, since a line that starts with # is a comment; if these are rows, quote their first cells or separate the cells with commas", err)
		}
		if err != nil && ctx.Err() == nil && !errors.Is(err, ErrTooLarge) {
			return input.Explain(in.Head, err)
		}
		return err
	})
}

// openFormat tells the format of a file from its start.
func (l *loader[T]) openFormat(in *input.File) (format parsed.Format, err error) {
	options := readOptions[T](l.Options)
	if bytes.HasPrefix(in.Head, []byte(numpy.Signature)) {
		l.warnOfUnused("a NumPy matrix", "Header", "Decimal")
		return numpy.Open(in, options, &l.log)
	}
	if err := input.RefuseForeign(in.Head); err != nil {
		return format, err
	}
	lines := text.NewReader(in)
	sample, err := lines.Sample()
	if err != nil {
		return format, err
	}
	if !libsvm.Detect(sample) {
		return table.Open(lines, sample, options, &l.log)
	}
	format, err = libsvm.Open(lines, sample)
	if err == nil {
		format.Drop, err = l.indicesToDrop("LIBSVM")
	}
	return format, err
}

// indicesToDrop applies the options to a source whose rows come with their labels and indices.
func (l *loader[T]) indicesToDrop(source string) (spans []parsed.Span, err error) {
	if l.Label != "" {
		return nil, errors.New("these rows come with their labels, but Options.Label picks a column of a table")
	}
	l.warnOfUnused(source, "Header", "Decimal")
	for _, item := range l.Drop {
		span, ok := parsed.ParseSpan(item)
		if !ok {
			return nil, fmt.Errorf("these columns have no names such as %s; give Options.Drop an index, or a range such as 3-7", message.Quote(item))
		}
		spans = append(spans, span)
	}
	return spans, nil
}
