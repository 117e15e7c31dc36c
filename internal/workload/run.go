package workload

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"slices"
	"strings"
	"time"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/internal/machine"
	"github.com/simdsgd/simdsgd/internal/timing"
)

// sgdSampleFactor is how much longer a sample of SGD is than one of a kernel. There are fewer, and they matter more.
const sgdSampleFactor = 5

// matrixRun is the state of [Matrix.Run].
type matrixRun struct {
	file      *bench.File
	rounds    int
	sample    time.Duration // of a kernel
	busyCores float64       // the most during any group's timings

	progress    func(float64)
	done, total time.Duration // estimates, of which only the ratio matters
}

// Run times the matrix and adds the results to f. If it fails or ctx ends, f has what was finished.
func (m Matrix) Run(ctx context.Context, f *bench.File) error {
	r := matrixRun{file: f, rounds: 10, sample: 4 * time.Millisecond, progress: m.Progress}
	if m.Quick {
		r.rounds, r.sample = timing.MinSamples, 2*time.Millisecond
	}
	f.Method = &bench.Method{Rounds: r.rounds, Seconds: r.sample.Seconds()}
	groups := m.Groups()
	for _, g := range groups {
		r.total += time.Duration(r.rounds) * r.roundCost(g)
		for _, w := range slices.Concat(g.Shapes...) {
			r.total += experimentCost(w)
		}
	}
	for i := range groups {
		if err := r.runGroup(ctx, groups[i]); err != nil {
			return err
		}
		groups[i] = Group{} // lets go of its data
		debug.FreeOSMemory()
	}
	warnOfLoad(f, r.busyCores-1) // one is this program's
	return nil
}

// runGroup runs the experiments, and then times their steps and the kernels in the same rounds.
func (r *matrixRun) runGroup(ctx context.Context, g Group) error {
	var tasks []*timing.Task
	shapes := make([]shapeTimings, len(g.Shapes))
	defer func() {
		for _, s := range shapes {
			r.file.Runs = append(r.file.Runs, s.results()...)
		}
	}()
	for i, shape := range g.Shapes {
		for _, w := range shape {
			result, replica, err := w.Run(ctx)
			if err != nil {
				return err
			}
			shapes[i].add(result, replica, sgdSampleFactor*r.sample)
			r.advance(experimentCost(w))
		}
		tasks = append(append(tasks, shapes[i].steps...), shapes[i].floor)
	}

	var calls []*timing.Task
	for _, k := range g.Kernels {
		if err := ctx.Err(); err != nil {
			return err
		}
		workload, _, _ := strings.Cut(k.Name(), "/kernel=")
		labels := pprof.Labels("phase", "kernel", "data", workload, "isa", k.Kernel)
		calls = append(calls, &timing.Task{Labels: labels, Length: r.sample, Run: timing.Timed(k.Prepare())})
	}
	r.interleave(ctx, append(tasks, calls...), r.roundCost(g))
	for i, k := range g.Kernels {
		for _, rate := range calls[i].Rates {
			k.Nanoseconds = append(k.Nanoseconds, 1e9/rate)
		}
		if len(k.Nanoseconds) > 0 {
			r.file.Kernels = append(r.file.Kernels, k.KernelTiming)
		}
	}
	return ctx.Err()
}

// interleave samples the tasks on one CPU, until the rounds are done or ctx ends.
func (r *matrixRun) interleave(ctx context.Context, tasks []*timing.Task, roundCost time.Duration) {
	runtime.GC() // or a collection of the set-up's garbage would run beside the first samples
	sample := func() {
		for range r.rounds {
			if timing.Interleave(ctx, 1, tasks...) != nil {
				return
			}
			r.advance(roundCost)
		}
	}
	busy := machine.BusyCores(func() { r.file.Method.Pinned = machine.Pinned(machine.Allowed().CPUs[0], sample) })
	r.busyCores = max(r.busyCores, busy)
}

func experimentCost(w SGD) time.Duration {
	return 50*time.Millisecond + time.Duration(w.shape.bytes())*time.Nanosecond
}

func (r *matrixRun) roundCost(g Group) time.Duration {
	samples := len(g.Kernels)
	for _, shape := range g.Shapes {
		samples += sgdSampleFactor * (len(shape) + 1)
	}
	return time.Duration(samples) * r.sample * 3 / 2
}

func (r *matrixRun) advance(cost time.Duration) {
	r.done += cost
	if r.progress != nil {
		r.progress(float64(r.done) / float64(r.total))
	}
}

// warnOfLoad adds a warning to f if other programs kept that many cores busy
// enough to compete for the caches and the memory.
func warnOfLoad(f *bench.File, cores float64) {
	if cores > max(0.5, 0.1*float64(f.Machine.Cores)) {
		f.Warnings = append(f.Warnings, fmt.Sprintf("other programs kept %.1f cores busy during the timings: repeat them on an idle machine", cores))
	}
}

// shapeTimings is the runs on one shape while their steps are timed.
type shapeTimings struct {
	runs  []harness.Result
	steps []*timing.Task // one for each run
	floor *timing.Task   // only reads the rows, on the best instruction set
}

func (s *shapeTimings) add(r harness.Result, replica Replica, sample time.Duration) {
	labels := func(phase harness.Phase) pprof.LabelSet {
		return pprof.Labels("phase", string(phase), "data", r.Data.Name, "isa", r.Kernel)
	}
	read := func(steps int) time.Duration { return replica.Read(int64(steps)) }
	s.runs = append(s.runs, r)
	s.steps = append(s.steps, &timing.Task{Labels: labels(harness.Stepping), Length: sample, Run: timing.Timed(Stepper(replica))})
	s.floor = &timing.Task{Labels: labels(harness.Comparing), Length: sample, Run: read}
}

// results returns the runs with the interleaved timings in place of the experiments' own.
func (s shapeTimings) results() []harness.Result {
	for i, steps := range s.steps {
		if len(steps.Rates) == 0 {
			continue
		}
		r, rate := &s.runs[i], timing.Summarize(steps.Rates)
		r.StepsPerSecond, r.Throughput = rate, throughput(r.Data, rate.Median)
		if len(s.floor.Rates) > 0 {
			floor := timing.Summarize(s.floor.Rates)
			r.ReadFloor = &harness.ReadFloor{
				StepsPerSecond: floor, GBPerSecond: throughput(r.Data, floor.Median).GBPerSecond, Fraction: rate.Median / floor.Median,
			}
		}
		if first := s.runs[0]; i > 0 && first.Kernel == simdsgd.Go.String() {
			r.PureGo = &harness.Comparison{StepsPerSecond: first.StepsPerSecond, Ratio: rate.Median / first.StepsPerSecond.Median}
		}
	}
	return s.runs
}

// throughput is that of so many plain steps a second. Each is a dot and an axpy on the nonzeros of one row.
func throughput(d harness.Data, rate float64) harness.Throughput {
	passes := rate / float64(d.Rows)
	return harness.Throughput{RowsPerSecond: rate, GBPerSecond: passes * float64(d.Bytes) / 1e9, GFLOPsPerSecond: passes * 4 * float64(d.Nonzeros) / 1e9}
}
