package optimum

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// linger is how long a goroutine polls before it gives up its core. Waking a core
// takes about as long as a pass over a small data set, and a solve is many passes.
const linger = 200 * time.Microsecond

// A crew runs one parallel loop after another. Its helpers end by themselves
// once no loop follows. The zero value is ready.
type crew struct {
	current atomic.Pointer[loop]
	helpers atomic.Int32
}

type loop struct {
	do              func(int)
	count           int32
	taken, finished atomic.Int32
	pending         sync.WaitGroup
}

// run calls do(0) … do(count−1), on every core.
func (c *crew) run(count int, do func(int)) {
	l := &loop{do: do, count: int32(count)}
	l.pending.Add(count)
	c.current.Store(l)
	for range min(count, runtime.GOMAXPROCS(0)) - 1 - int(c.helpers.Load()) {
		c.helpers.Add(1)
		go c.help()
	}
	l.work()
	poll(func() bool { return l.finished.Load() == l.count })
	l.pending.Wait()
}

func (c *crew) help() {
	for busy := true; busy; {
		busy = poll(func() bool { return c.current.Load().work() })
	}
	c.helpers.Add(-1)
	c.current.Load().work() // a loop that has just begun may be counting on this helper
}

// work takes iterations until none is left, and reports whether it got any.
func (l *loop) work() (worked bool) {
	for l.taken.Load() < l.count {
		if k := l.taken.Add(1); k <= l.count {
			l.do(int(k - 1))
			l.finished.Add(1)
			l.pending.Done()
			worked = true
		}
	}
	return worked
}

// poll reports whether ready returns true within the time to linger.
func poll(ready func() bool) bool {
	for start := time.Now(); !ready(); runtime.Gosched() {
		if time.Since(start) > linger {
			return false
		}
	}
	return true
}
