package harness

import (
	"context"
	"math"
	"runtime/pprof"
	"runtime/trace"
	"sync"
	"time"

	"github.com/simdsgd/simdsgd"
)

// Phase is a part of an experiment. It is also the value of the pprof label
// "phase", beside the labels "data" and "isa", and the name of a trace region.
type Phase string

// The phases.
const (
	Loading   Phase = "load"
	Solving   Phase = "optimum"
	Stepping  Phase = "sgd"
	Measuring Phase = "measure" // between checkpoints, so Progress counts it as Stepping
	Comparing Phase = "baseline"
	Targeting Phase = "target"
)

// Progress is how far an experiment has come.
type Progress struct {
	Data  string
	Phase Phase
	// Done and Total count the work of the phase: for Stepping, the steps of all
	// replicas and runs. Total is 0 if it is not known.
	Done, Total int64
}

// monitor tells the caller and the profiler what an experiment is doing.
type monitor struct {
	callback func(Progress)
	data     string

	mutex       sync.Mutex
	done, total int64
	told        time.Time
}

const progressEvery = 100 * time.Millisecond

func (m *monitor) report(phase Phase, done, total int64) {
	if m.callback != nil {
		m.callback(Progress{m.data, phase, done, total})
	}
}

// expect adds to the total of steps, which stops short of overflow.
func (m *monitor) expect(steps int64, replicas int) {
	m.total += min(steps, (math.MaxInt64-m.total)/int64(replicas)) * int64(replicas)
}

// stepped reports that many more steps.
func (m *monitor) stepped(steps int64) {
	if m.callback == nil {
		return
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.done += steps
	if time.Since(m.told) >= progressEvery || steps > 0 && m.done == m.total {
		m.told = time.Now()
		m.report(Stepping, m.done, m.total)
	}
}

// labelled runs work under the profiler's labels.
func (m *monitor) labelled(ctx context.Context, phase Phase, isa simdsgd.ISA, work func(context.Context) error) (err error) {
	pprof.Do(ctx, pprof.Labels("phase", string(phase), "data", m.data, "isa", isa.String()), func(ctx context.Context) {
		defer trace.StartRegion(ctx, string(phase)).End()
		err = work(ctx)
	})
	return err
}
