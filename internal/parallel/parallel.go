// Package parallel runs the iterations of a loop on several goroutines.
package parallel

import (
	"context"
	"sync"
	"sync/atomic"
)

// For does tasks 0 to tasks−1 on at most that many workers, one of which is the
// calling goroutine. Tasks start in order.
//
// Each worker gets its own function from newWorker, which can therefore hold
// state such as a buffer. The calls of newWorker do not overlap.
//
// No task starts after one has failed or ctx is done. For waits for the tasks
// that have started, and returns the error of the lowest-numbered task that
// failed. A task that ctx kept from starting fails with ctx's error.
func For(ctx context.Context, tasks, workers int, newWorker func() func(task int) error) error {
	if tasks <= 0 {
		return nil
	}
	l := &loop{tasks: tasks}
	var others sync.WaitGroup
	for range min(tasks, workers) - 1 {
		do := newWorker()
		others.Go(func() { l.work(ctx, do) })
	}
	l.work(ctx, newWorker())
	others.Wait()
	return l.err
}

// Each is [For] for workers that need no state of their own.
func Each(ctx context.Context, tasks, workers int, do func(task int) error) error {
	return For(ctx, tasks, workers, func() func(int) error { return do })
}

// loop is what the workers of one call share.
type loop struct {
	tasks int
	next  atomic.Int64 // the first task that no worker has taken

	mutex      sync.Mutex // guards the fields below
	err        error
	failedTask int
}

// work takes one task after another until none is left.
func (l *loop) work(ctx context.Context, do func(task int) error) {
	for {
		task := int(l.next.Add(1) - 1)
		if task >= l.tasks {
			return
		}
		err := ctx.Err()
		if err == nil {
			err = do(task)
		}
		if err != nil {
			l.fail(task, err)
			return
		}
	}
}

// fail records a task's error and gives up the tasks that have not started.
func (l *loop) fail(task int, err error) {
	l.next.Store(int64(l.tasks))
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.err == nil || task < l.failedTask {
		l.err, l.failedTask = err, task
	}
}
