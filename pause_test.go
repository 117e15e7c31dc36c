package simdsgd

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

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
