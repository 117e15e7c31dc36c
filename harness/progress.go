package harness

import (
	"math"
	"sync"
	"time"

	"github.com/simdsgd/simdsgd/internal/phase"
)

// Phase is a part of an experiment. It also labels that part in a CPU profile.
type Phase string

// The phases that a [Progress] can have.
const (
	Loading   Phase = phase.Load
	Solving   Phase = phase.Optimum
	Stepping  Phase = phase.SGD
	Comparing Phase = phase.Baseline
	Targeting Phase = phase.Target
)

// Progress is how far an experiment has come.
type Progress struct {
	Data  string
	Phase Phase
	// Done and Total count the work of the phase: for Stepping, the steps of all
	// replicas and runs. Total is 0 if it is not known.
	Done, Total int64
}

// monitor passes the progress of an experiment to the caller's callback.
type monitor struct {
	callback func(Progress)
	data     string

	mutex       sync.Mutex
	done, total int64
	told        time.Time
}

const progressEvery = 100 * time.Millisecond

func (m *monitor) report(name string, done, total int64) {
	if m.callback != nil {
		m.callback(Progress{m.data, Phase(name), done, total})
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
		m.report(phase.SGD, m.done, m.total)
	}
}
