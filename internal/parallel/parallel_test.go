package parallel_test

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/simdsgd/simdsgd/internal/parallel"
)

func TestEveryTaskIsDoneOnce(t *testing.T) {
	for _, c := range []struct{ tasks, workers, wantWorkers int }{
		{0, 4, 0}, {1, 4, 1}, {3, 8, 3}, {1000, 4, 4}, {5, 1, 1}, {5, 0, 1},
	} {
		var byWorker []*[]int
		err := parallel.For(t.Context(), c.tasks, c.workers, func() func(int) error {
			own := new([]int)
			byWorker = append(byWorker, own)
			return func(task int) error {
				*own = append(*own, task)
				return nil
			}
		})
		var done []int
		for _, own := range byWorker {
			done = append(done, *own...)
		}
		slices.Sort(done)
		if err != nil || len(byWorker) != c.wantWorkers || len(done) != c.tasks {
			t.Fatalf("%+v: %d workers did %d tasks, error %v", c, len(byWorker), len(done), err)
		}
		for i, task := range done {
			if task != i {
				t.Fatalf("%+v: did tasks %v", c, done)
			}
		}
	}
}

// The three tasks can only end if they run at once. The first ends last.
func TestLowestFailedTaskIsReported(t *testing.T) {
	errs := []error{errors.New("first"), errors.New("second"), errors.New("third")}
	var started, laterEnded sync.WaitGroup
	started.Add(3)
	laterEnded.Add(2)
	err := parallel.Each(t.Context(), 3, 3, func(task int) error {
		started.Done()
		started.Wait()
		if task == 0 {
			laterEnded.Wait()
		} else {
			defer laterEnded.Done()
		}
		return errs[task]
	})
	if !errors.Is(err, errs[0]) {
		t.Errorf("got error %v, want %v", err, errs[0])
	}
}

func TestNoTaskStartsAfterAFailure(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var started atomic.Int32
		err := parallel.Each(t.Context(), 100, 2, func(task int) error {
			started.Add(1)
			time.Sleep(time.Duration(task+1) * time.Second)
			if task == 0 {
				return io.EOF
			}
			return nil
		})
		if !errors.Is(err, io.EOF) || started.Load() != 2 {
			t.Errorf("%d tasks started, error %v", started.Load(), err)
		}
	})
}

func TestNoTaskStartsAfterCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	last := -1
	err := parallel.Each(ctx, 10, 1, func(task int) error {
		last = task
		if task == 3 {
			cancel()
		}
		return nil
	})
	if !errors.Is(err, context.Canceled) || last != 3 {
		t.Errorf("last task %d, error %v", last, err)
	}
}
