package simdsgd

import (
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// On one thread, another goroutine runs during a long call only if the call lets it.
func TestLongCallsCanBePreempted(t *testing.T) {
	if Selected() == Go {
		t.Skip("Go code can be preempted anywhere")
	}
	// The runtime's signals can also stop a call, in the Go between two pieces, but only by luck.
	if !strings.Contains(os.Getenv("GODEBUG"), "asyncpreemptoff=1") {
		if testing.Short() {
			t.Skip("runs itself again")
		}
		cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		cmd.Env = append(os.Environ(), "GODEBUG=asyncpreemptoff=1", "GOMAXPROCS=1")
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, out)
		}
		return
	}
	const n = 1 << 24
	x, index := slices.Repeat([]float32{1}, n), make([]int32, n)
	for k := range index {
		index[k] = int32(k)
	}
	// Each call leaves all of y equal, and different from what it was.
	for name, call := range map[string]func(y []float32){
		"Axpy":        func(y []float32) { Axpy(1, x, y) },
		"IndexedAxpy": func(y []float32) { IndexedAxpy(1, index, x, y) },
		"Dots":        func(y []float32) { Dots(x, []float32{y[0] + 1}, y) },
	} {
		if !isStoppedPartWay(call, make([]float32, n)) {
			t.Errorf("no call of %s was ever stopped part of the way", name)
		}
	}
}

func isStoppedPartWay(call func(y []float32), y []float32) bool {
	var done atomic.Bool
	var group sync.WaitGroup
	defer group.Wait()
	defer done.Store(true)
	group.Go(func() {
		for !done.Load() {
			call(y)
		}
	})
	for range 50 {
		runtime.Gosched()
		if firstAndLastDiffer(y) {
			return true
		}
	}
	return false
}

//go:norace
func firstAndLastDiffer(y []float32) bool { return y[0] != y[len(y)-1] }

// BenchmarkStopTheWorld times how long the runtime takes to stop every goroutine,
// as a garbage collection must, while one is in a call on 10⁸ elements.
func BenchmarkStopTheWorld(b *testing.B) {
	x := slices.Repeat([]float32{1}, 1e8)
	var done atomic.Bool
	var group sync.WaitGroup
	group.Go(func() {
		for !done.Load() {
			Axpy(0, x, x)
		}
	})
	var pauses []time.Duration
	var stats runtime.MemStats
	for b.Loop() {
		time.Sleep(time.Millisecond) // lets the call resume
		start := time.Now()
		runtime.ReadMemStats(&stats)
		pauses = append(pauses, time.Since(start))
	}
	done.Store(true)
	group.Wait()
	slices.Sort(pauses)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(pauses[len(pauses)/2]), "median-ns")
	b.ReportMetric(float64(pauses[len(pauses)*99/100]), "p99-ns")
	b.ReportMetric(float64(pauses[len(pauses)-1]), "worst-ns")
}
