// Package baseline times what explains the speed of SGD: the same steps on many threads, with
// their rows and weights in the cache, with other prefetch distances, and only reading the rows.
package baseline

import (
	"context"
	"runtime/pprof"
	"sync"
	"time"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/sgd"
	"github.com/simdsgd/simdsgd/internal/machine"
	"github.com/simdsgd/simdsgd/internal/timing"
)

// Team is independent replicas that run at once. They share the rows, and each has its own
// weights. Its tasks give the steps per second of all together.
type Team struct {
	// CPUs, if set, has the CPU to pin each thread to. Otherwise the first thread is the caller's.
	CPUs []int
	// Labels mark its tasks in a CPU profile.
	Labels pprof.LabelSet
	// Advance takes steps on one of the replicas, for a caller that has its own clock.
	Advance func(ctx context.Context, steps int64) error

	steps, inCache, reads []timing.Lap
	setPrefetch           func(scale float64)
	bytes                 int64
}

// NewTeam returns that many replicas of a plan, numbered from first. Replicas of one
// number draw the same rows, and so would find them in the cache where the other left them.
func NewTeam[T simdsgd.Float](plan sgd.Plan[T], first, threads int) (*Team, error) {
	t := &Team{setPrefetch: plan.Matrix.SetPrefetch, bytes: plan.Matrix.Bytes()}
	plan.Progress = nil
	few := sync.OnceValue(func() *[256]int32 { return fewRows(plan.Matrix) }) // most teams never need them
	for thread := range threads {
		r, err := plan.NewReplica(first + thread)
		if err != nil {
			return nil, err
		}
		t.Advance = r.Advance
		lap := r.Lap()
		t.steps = append(t.steps, func() (int64, time.Duration) {
			before := r.Elapsed()
			_ = r.Advance(context.Background(), lap) // fails only if cancelled, or for labels that NewReplica refuses
			return lap, max(r.Elapsed()-before, time.Nanosecond)
		})
		t.reads = append(t.reads, func() (int64, time.Duration) { return lap, r.Read(lap) })
		t.inCache = append(t.inCache, func() (int64, time.Duration) { return lap, r.StepOn(few()) })
	}
	return t, nil
}

// Steps returns the task of taking steps, in samples of that length.
func (t *Team) Steps(length time.Duration) *timing.Task { return t.task(t.steps, length) }

// InCache is [Team.Steps] on so few rows that they and their weights stay in the cache.
func (t *Team) InCache(length time.Duration) *timing.Task { return t.task(t.inCache, length) }

// Floor is [Team.Steps] with the rows only read.
func (t *Team) Floor(length time.Duration) *timing.Task { return t.task(t.reads, length) }

func (t *Team) task(laps []timing.Lap, length time.Duration) *timing.Task {
	return &timing.Task{Sample: func() float64 { return timing.Together(length, laps, t.start) }, Labels: t.Labels}
}

func (t *Team) start(thread int, work func()) {
	if t.CPUs == nil {
		work()
		return
	}
	machine.Pinned(t.CPUs[thread], work)
}
