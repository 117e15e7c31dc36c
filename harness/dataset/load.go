package dataset

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/generate"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/message"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/number"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/parsed"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/store"
)

// Load returns the data that name stands for: a generator such as
// dense:n=60000,d=784, "-" for standard input, or a file. The content of a file
// tells its format. Errors start with the name, and give the line where there is one.
//
// Load returns soon after ctx ends, even if a read is blocked.
func Load[T simdsgd.Float](ctx context.Context, name string, options Options) (*Set[T], error) {
	if IsGenerator(name) {
		return load(name, options, func(l *loader[T]) error { return l.generate(ctx, name) })
	}
	shown := name
	if name == "-" {
		shown = "stdin"
	}
	set, err := load(shown, options, func(l *loader[T]) error {
		done := make(chan error, 1)
		go func() { done <- l.readFile(ctx, name) }()
		select {
		case err := <-done:
			return err
		case <-ctx.Done():
			return ctx.Err()
		}
	})
	if err == nil {
		set.Name = filepath.Base(shown)
	}
	return set, err
}

// IsGenerator reports whether [Load] takes name for a generator and not for a file.
func IsGenerator(name string) bool { return generate.IsSpec(name) }

// SizeOf returns the bytes that a generator's rows would take, without making them. For a sparse
// one it is an estimate, since columns that are never drawn are not stored and rows may be uneven.
func SizeOf[T simdsgd.Float](generator string) (float64, error) {
	spec, err := generate.Parse(generator)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", generator, err)
	}
	plan, err := generate.Plan[T](spec, store.Options{Limit: math.MaxInt64, ISA: simdsgd.Selected()})
	return plan.Bytes, err
}

// ErrTooLarge is in the chain of every refusal for want of memory.
var ErrTooLarge = store.ErrTooLarge

// loader fills a set. It hands each package below its part of the options.
type loader[T simdsgd.Float] struct {
	Options
	set Set[T]
	log message.Log
}

// load lets fill make a set, and puts a name on that or on its error.
func load[T simdsgd.Float](name string, options Options, fill func(*loader[T]) error) (*Set[T], error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	if options.BFloat16 && number.PrecisionOf[T]() == 64 {
		return nil, errors.New("bfloat16 values need a set of float32")
	}
	l := &loader[T]{Options: options}
	l.log.ReportTo(options.Progress)
	defer l.log.ReportTo(nil) // a read that is blocked may outlast this call
	if err := fill(l); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	set := l.set
	set.Name, set.Reading, set.Notes, set.Warnings = name, options.given(), l.log.Notes, l.log.Warnings
	set.BFloat16 = options.BFloat16
	return &set, nil
}

// warnOfUnused warns of those among some options that are given, since they do not apply to the source.
func (l *loader[T]) warnOfUnused(source string, options ...string) {
	for _, option := range options {
		if l.given()[strings.ToLower(option)] != "" {
			l.log.Warn("Options.%s has no effect on %s", option, source)
		}
	}
}

func (l *loader[T]) generate(ctx context.Context, name string) error {
	spec, err := generate.Parse(name)
	if err != nil {
		return err
	}
	if l.Label != "" || len(l.Drop) > 0 {
		return errors.New("a generator takes neither Options.Label nor Options.Drop")
	}
	l.warnOfUnused("a generator", "Header", "Decimal", "Missing")
	if _, err := generate.Plan[T](spec, l.storeOptions()); err != nil {
		return err
	}
	src, err := generate.Source[T](ctx, spec)
	if err != nil {
		return err
	}
	if err := l.store(ctx, src, "generating"); err != nil {
		return err
	}
	l.set.Labels, err = settleLabels[T](l.set.mapLabels, nil, l.Positive)
	return err
}

// collect parses the rows of a format and stores them.
func (l *loader[T]) collect(ctx context.Context, format parsed.Format) error {
	rows, err := parsed.Collect[T](ctx, format, readOptions[T](l.Options), &l.log)
	if err != nil {
		return err
	}
	l.set.Labels, err = settleLabels[T](rows.MapLabels, rows.Words, l.Positive)
	if err != nil {
		return err
	}
	src, err := rows.Source(ctx, &l.log)
	if err != nil {
		return err
	}
	return l.store(ctx, src, "storing")
}

func (l *loader[T]) store(ctx context.Context, src *store.Source[T], phase string) error {
	l.log.Begin(phase, int64(len(src.Lengths)))
	stored, err := store.Store(ctx, src, l.storeOptions(), &l.log)
	l.set.Matrix, l.set.Nonzeros, l.set.columns, l.set.divisors = stored.Matrix, stored.Nonzeros, stored.Numbers, stored.Divisors
	l.set.SourceColumns, l.set.listed = src.Columns, src.Listed
	return err
}
