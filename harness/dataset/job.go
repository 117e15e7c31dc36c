package dataset

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// job is one load: its options, and what it has to tell the user.
type job struct {
	Options
	notes    []string
	reporter sync.Mutex
}

func (j *job) note(format string, args ...any) {
	j.notes = append(j.notes, fmt.Sprintf(format, args...))
}

// meter returns a function that adds to the work done in a phase, and reports it.
func (j *job) meter(ctx context.Context, phase string, total int64) func(more int) {
	progress := Progress{Phase: phase, Total: total}
	return func(more int) {
		j.reporter.Lock()
		defer j.reporter.Unlock()
		progress.Done += int64(more)
		if j.Progress != nil && ctx.Err() == nil {
			j.Progress(progress)
		}
	}
}

func cores() int { return runtime.GOMAXPROCS(0) }

// inParallel does tasks 0 to n−1 on up to that many goroutines. Each gets its own
// function from newWorker, whose calls do not overlap.
func inParallel(ctx context.Context, n, workers int, newWorker func() func(task int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	for range min(n, workers) {
		work := newWorker()
		group.Go(func() error {
			for ctx.Err() == nil {
				task := int(next.Add(1) - 1)
				if task >= n {
					return nil
				}
				if err := work(task); err != nil {
					return err
				}
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}
