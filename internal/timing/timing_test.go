package timing

import (
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"time"
)

func TestTime(t *testing.T) {
	const nap = 20 * time.Millisecond
	if took := Time(func() { time.Sleep(nap) }); took < nap/2 || took > time.Minute {
		t.Errorf("a sleep of %v took %v", nap, took)
	}
	for range 1000 {
		if took := Time(func() {}); took <= 0 {
			t.Fatalf("no work took %v", took)
		}
	}
}

func TestSummarize(t *testing.T) {
	for _, c := range []struct {
		samples           []float64
		median, low, high float64
		interval          bool
	}{
		{nil, 0, 0, 0, false},
		{[]float64{3, 1}, 2, 1, 3, false},
		{[]float64{6, 1, 2, 5, 4, 3}, 3.5, 1, 6, true},
		{[]float64{100, 9, 8, 7, 6, 5, 4, 3, 2, 1}, 5.5, 2, 9, true}, // ranks 2 and 9 cover 97.9%
	} {
		before := slices.Clone(c.samples)
		r := Summarize(c.samples)
		if _, interval := r.Spread(); r.Median != c.median || r.Low != c.low || r.High != c.high || interval != c.interval || !slices.Equal(r.Samples, before) {
			t.Errorf("%v: got %+v, interval %v", before, r, interval)
		}
	}
}

func TestPValue(t *testing.T) {
	// Two of the 924 ways to split 12 values are as far apart as these.
	if p := PValue(Summarize([]float64{1, 2, 3, 4, 5, 6}), Summarize([]float64{7, 8, 9, 10, 11, 12})); math.Abs(p-2.0/924) > 1e-12 {
		t.Errorf("p = %g", p)
	}
}

func TestInterleave(t *testing.T) {
	// Each operation claims to take 1 µs, but the first call a whole second.
	var order []int // of the samples
	tasks := []*Task{{}, {}, {}}
	for i, task := range tasks {
		delay, want := time.Second, 1000
		task.Sample = sampler(time.Millisecond, func(n int) time.Duration {
			if n == want {
				order = append(order, i)
			}
			took := delay + time.Duration(n)*time.Microsecond
			delay = 0
			return took
		})
	}
	const rounds = 40
	if err := Interleave(t.Context(), rounds, tasks...); err != nil || len(order) != rounds*len(tasks) {
		t.Fatalf("error %v; %d samples had the right length", err, len(order))
	}
	first := map[int]bool{}
	for round := range slices.Chunk(order, len(tasks)) {
		first[round[0]] = true
		if !slices.Equal(slices.Sorted(slices.Values(round)), []int{0, 1, 2}) {
			t.Errorf("a round sampled %v", round)
		}
	}
	if len(first) == 1 {
		t.Error("every round began with the same task")
	}
	for _, task := range tasks {
		if !slices.Equal(task.Rates, slices.Repeat([]float64{1e6}, rounds)) {
			t.Errorf("rates %v", task.Rates)
		}
	}
}

func TestInterleaveStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	task := &Task{Sample: func() float64 { cancel(); return 1 }}
	if err := Interleave(ctx, 5, task); !errors.Is(err, context.Canceled) || len(task.Rates) != 1 {
		t.Errorf("error %v after %d samples", err, len(task.Rates))
	}
}

// A fast and a slow core each count at their own rate, and neither works alone meanwhile.
func TestTogether(t *testing.T) {
	var laps [2]atomic.Int64
	lapOf := func(thread int, took time.Duration) Lap {
		return func() (int64, time.Duration) {
			laps[thread].Add(1)
			runtime.Gosched()
			return 3, took
		}
	}
	const length = 400 * time.Microsecond
	total := Together(length, []Lap{lapOf(0, 100*time.Microsecond), lapOf(1, time.Microsecond)}, func(thread int, work func()) {
		work()
		if got := laps[1].Load(); got < 500 {
			t.Errorf("thread %d ended after only %d of the short laps", thread, got)
		}
	})
	if math.Abs(total/3.03e6-1) > 1e-9 {
		t.Errorf("the total is %v", total)
	}
}

// Each round must need the one before, or the rounds could overlap and overstate the clock.
func TestChain(t *testing.T) {
	a, b := uint(1), uint(2)
	for range 3 * chainCycles / 2 {
		a += b
		b ^= a
	}
	if got := chain(3, 1, 2); got != b {
		t.Errorf("three rounds give %d, and %d dependent instructions %d", got, 3*chainCycles, b)
	}
	if hertz := Hertz(time.Millisecond); !(hertz > 0) || math.IsInf(hertz, 0) {
		t.Errorf("the clock runs at %v", hertz)
	}
}

func TestGeometricMean(t *testing.T) {
	rising, falling := Summarize([]float64{1, 2, 4}), Summarize([]float64{32, 8, 8, 8})
	for _, c := range []struct {
		rates           []Rate
		low, mean, high float64
	}{
		{[]Rate{rising, rising.Times(4)}, 2, 4, 8},      // noise in common stays
		{[]Rate{rising, falling}, 4 / math.Sqrt2, 4, 4}, // other noise cancels in part
		{[]Rate{rising, {Median: 8}}, 4, 4, 4},
	} {
		if got := GeometricMean(c.rates); math.Abs(got.Low-c.low)+math.Abs(got.Median-c.mean)+math.Abs(got.High-c.high) > 1e-12 {
			t.Errorf("%v gave %v", c.rates, got)
		}
	}
}
