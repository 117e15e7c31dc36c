package workload

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/internal/baseline"
	"github.com/simdsgd/simdsgd/internal/lists"
	"github.com/simdsgd/simdsgd/internal/machine"
	"github.com/simdsgd/simdsgd/internal/phase"
	"github.com/simdsgd/simdsgd/internal/timing"
)

// A sample of SGD is sgdSampleFactor times as long as one of a kernel, since there are fewer and they matter
// more. So is one in the cache, which other programs must disturb alike. The read floor and the steps by size lie between.
const sgdSampleFactor, baselineSampleFactor = 5, 2

// matrixRun is the state of [Matrix.Run].
type matrixRun struct {
	file        *bench.File
	runs        []harness.Result
	cpus        []int // the fastest first
	weightBytes int64 // for the replicas on all cores
	rounds      int
	sample      time.Duration // of a kernel
	busyCores   float64       // the most that other programs kept busy during any rounds

	progress    func(float64)
	done, total time.Duration // estimates, of which only the ratio matters
}

// Run times the matrix and adds the results to f. If it fails or ctx ends, f has what was finished.
func (m Matrix) Run(ctx context.Context, f *bench.File) error {
	r := matrixRun{file: f, cpus: machine.Allowed().CPUs, weightBytes: m.budget() / 4, rounds: 10, sample: 3 * time.Millisecond, progress: m.Progress}
	if m.Quick {
		r.rounds, r.sample = timing.MinSamples, time.Millisecond
	}
	f.Method = &bench.Method{Rounds: r.rounds, Seconds: r.sample.Seconds()}
	defer func() { f.AddRuns(r.runs) }() // at once, so that a shape keeps its name in every precision
	groups := m.Groups()
	for _, g := range groups {
		r.total += time.Duration(r.rounds) * (r.oneCoreCost(g) + time.Duration(len(g.Shapes))*r.allCoresCost())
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
	warnOfLoad(f, r.busyCores)
	return nil
}

// runGroup runs the experiments, and then times their steps and the kernels in the same rounds.
// All cores have rounds of their own afterwards, so that their heat and load slow no timing of one.
func (r *matrixRun) runGroup(ctx context.Context, g Group) error {
	var tasks []*timing.Task
	shapes := make([]shapeTimings, len(g.Shapes))
	defer func() {
		for _, s := range shapes {
			r.runs = append(r.runs, s.results()...)
		}
	}()
	for i, shape := range g.Shapes {
		if err := r.runExperiments(ctx, shape, &shapes[i]); err != nil {
			return err
		}
		tasks = append(append(tasks, shapes[i].steps...), shapes[i].floor, shapes[i].inCache)
	}
	calls, err := r.kernelTasks(ctx, g.Kernels)
	if err != nil {
		return err
	}
	r.interleave(ctx, append(tasks, calls...), r.oneCoreCost(g))
	for i, k := range g.Kernels {
		k.Nanoseconds = lists.Map(calls[i].Rates, func(rate float64) float64 { return 1e9 / rate })
		if len(k.Nanoseconds) > 0 {
			r.file.Kernels = append(r.file.Kernels, k.KernelTiming)
		}
	}
	return cmp.Or(r.timeAllCores(ctx, shapes), ctx.Err())
}

// runExperiments runs a shape on each instruction set, chooses its prefetch distance on the best, and sets up its timings.
func (r *matrixRun) runExperiments(ctx context.Context, shape []SGD, s *shapeTimings) error {
	var team *baseline.Team
	for _, w := range shape {
		var err error
		s.best, err = w.Run(ctx)
		if err != nil {
			return err
		}
		team, err = s.newTeam(1, phase.SGD)
		if err != nil {
			return err
		}
		s.runs, s.steps = append(s.runs, s.best.Result), append(s.steps, team.Steps(sgdSampleFactor*r.sample))
		r.advance(experimentCost(w))
	}
	team.Labels = s.labels(phase.Baseline)
	s.floor, s.inCache = team.Floor(baselineSampleFactor*r.sample), team.InCache(sgdSampleFactor*r.sample)
	var err error
	machine.Pinned(r.cpus[0], func() { s.prefetch, err = team.TunePrefetch(ctx) })
	return err
}

func (r *matrixRun) kernelTasks(ctx context.Context, kernels []Kernel) (tasks []*timing.Task, err error) {
	for _, k := range kernels {
		call, err := k.Prepare(ctx)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		length := r.sample
		if k.IsStep() {
			length *= baselineSampleFactor
		}
		task := timing.NewTask(length, call)
		workload, _, _ := strings.Cut(k.Name(), "/kernel=")
		task.Labels = phase.Labels("kernel", workload, k.Kernel)
		tasks = append(tasks, task)
	}
	return tasks, nil
}

// timeAllCores times each shape on every CPU at once, as many shapes in the same rounds as have room for their weights.
func (r *matrixRun) timeAllCores(ctx context.Context, shapes []shapeTimings) error {
	var tasks []*timing.Task
	room, count := r.weightBytes, time.Duration(0)
	for i := range shapes {
		s := &shapes[i]
		need := int64(len(r.cpus)) * 8 * int64(s.best.Result.Data.StoredColumns) // float32 weights may be widened
		if need > r.weightBytes {
			r.file.Warnings = append(r.file.Warnings, fmt.Sprintf("%s in %s is not timed on all cores: that needs --memory %s",
				s.best.Result.Data.Name, s.best.Result.Precision, strings.ReplaceAll(humanize.IBytes(uint64(5*need)), " ", "")))
			continue
		}
		if need > room {
			r.interleave(ctx, tasks, count*r.allCoresCost())
			tasks, room, count = nil, r.weightBytes, 0
		}
		team, err := s.newTeam(len(r.cpus), "all-cores")
		if err != nil {
			return err
		}
		team.CPUs, s.threads = r.cpus, len(r.cpus)
		s.allSteps = team.Steps(sgdSampleFactor * r.sample)
		s.allFloor, s.allInCache = team.Floor(baselineSampleFactor*r.sample), team.InCache(sgdSampleFactor*r.sample)
		tasks, room, count = append(tasks, s.allSteps, s.allFloor, s.allInCache), room-need, count+1
	}
	r.interleave(ctx, tasks, count*r.allCoresCost())
	return nil
}

// interleave samples the tasks from the fastest CPU, until the rounds are done or ctx ends. Then it lets go of all but their rates.
func (r *matrixRun) interleave(ctx context.Context, tasks []*timing.Task, roundCost time.Duration) {
	runtime.GC() // or a collection of the set-up's garbage would run beside the first samples
	sample := func() {
		for range r.rounds {
			if err := timing.Interleave(ctx, 1, tasks...); err != nil {
				return
			}
			r.advance(roundCost)
		}
	}
	busy := machine.OthersBusy(func() { r.file.Method.Pinned = machine.Pinned(r.cpus[0], sample) })
	r.busyCores = max(r.busyCores, busy)
	for _, task := range tasks {
		task.Sample = nil
	}
}

func experimentCost(w SGD) time.Duration {
	return 100*time.Millisecond + time.Duration(w.shape.size())*time.Nanosecond
}

// oneCoreCost is that of one round of a group.
func (r *matrixRun) oneCoreCost(g Group) time.Duration {
	samples := len(g.Kernels)
	for _, shape := range g.Shapes {
		samples += sgdSampleFactor*(len(shape)+1) + baselineSampleFactor
	}
	return time.Duration(samples) * r.sample * 3 / 2
}

// allCoresCost is that of one round of a shape.
func (r *matrixRun) allCoresCost() time.Duration {
	return (2*sgdSampleFactor + baselineSampleFactor) * r.sample * 3 / 2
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
