package dataset

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/simdsgd/simdsgd"
)

// Load returns the data that name stands for: a generator such as
// dense:n=60000,d=784, "-" for standard input, or a file. The content of a file
// tells its format. Errors start with the name, and give the line where there is one.
//
// Load returns soon after ctx ends, even if a read is blocked.
func Load[T simdsgd.Float](ctx context.Context, name string, options Options) (*Set[T], error) {
	if IsGenerator(name) {
		return named(name, options, func(j *job) (*Set[T], error) { return generate[T](ctx, j, name) })
	}
	shown := name
	if name == "-" {
		shown = "stdin"
	}
	set, err := named(shown, options, func(j *job) (*Set[T], error) {
		var set *Set[T]
		done := make(chan error, 1)
		go func() {
			var err error
			set, err = readFile[T](ctx, j, name)
			done <- err
		}()
		select {
		case err := <-done:
			return set, err
		case <-ctx.Done():
			j.reporter.Lock() // waits for a report of progress that has begun
			defer j.reporter.Unlock()
			return nil, ctx.Err()
		}
	})
	if err == nil {
		set.Name = filepath.Base(shown)
	}
	return set, err
}

// named runs a job, and puts a name on its set or its error.
func named[T simdsgd.Float](name string, options Options, run func(*job) (*Set[T], error)) (*Set[T], error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	set, err := run(&job{Options: options})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	set.Name, set.Reading = name, options.given()
	return set, nil
}
