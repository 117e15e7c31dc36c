package bench

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"runtime/debug"
	"runtime/pprof"
	"slices"
	"time"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/internal/machine"
)

// Matrix is the standard matrix: each kernel by length, and SGD by shape, on
// every instruction set and in both precisions.
type Matrix struct {
	Quick  bool           // fewer and shorter samples, on smaller data
	Filter *regexp.Regexp // keeps the benchmarks whose names it matches; nil keeps all
	Memory int64          // the bytes to stay within; 0 means half of what is available

	// Progress, if set, is told the share of the work that is done.
	Progress func(share float64)
}

// Method is how the timings of the standard matrix were taken.
type Method struct {
	Rounds  int     `json:"rounds"`
	Seconds float64 `json:"seconds"` // of one sample of a kernel
	Pinned  bool    `json:"pinned"`
}

const (
	quickBytes = 448 << 20
	// sgdSlices is how much longer a sample of SGD is than one of a kernel. There are fewer, and they matter more.
	sgdSlices = 5
)

// stage is the part of the matrix in one precision, which is in memory and timed together.
type stage struct {
	kernels []kernelWorkload
	shapes  []sgdShape
}

func (m Matrix) stages() (stages []stage) {
	budget, steps := cmp.Or(m.Memory, machine.AvailableMemory()/2), int64(rowSteps)
	if m.Quick {
		budget, steps = min(budget, quickBytes), quickSteps
	}
	keep := func(name string) bool { return m.Filter == nil || m.Filter.MatchString(name) }
	for _, precision := range []string{"f32", "f64"} {
		var s stage
		s.kernels = slices.DeleteFunc(kernelWorkloads(precision, budget/4), func(k kernelWorkload) bool { return !keep(k.workload().On(k.Kernel)) })
		for _, shape := range shapesWithin(budget / 4 * 3) {
			rows := sgdShape{shape: shape, precision: precision, steps: steps}
			rows.isas = slices.DeleteFunc(simdsgd.Supported(), func(isa simdsgd.ISA) bool { return !keep(rows.workload().On(isa.String())) })
			if len(rows.isas) > 0 {
				s.shapes = append(s.shapes, rows)
			}
		}
		if len(s.kernels)+len(s.shapes) > 0 {
			stages = append(stages, s)
		}
	}
	return stages
}

// Names lists the benchmarks that [Matrix.Run] would time.
func (m Matrix) Names() (names []string) {
	for _, s := range m.stages() {
		for _, k := range s.kernels {
			names = append(names, k.workload().On(k.Kernel))
		}
		for _, shape := range s.shapes {
			for _, isa := range shape.isas {
				names = append(names, shape.workload().On(isa.String()))
			}
		}
	}
	return names
}

// Run times the matrix and adds the results to f. If it fails or ctx ends, f has what was finished.
func (m Matrix) Run(ctx context.Context, f *File) error {
	stages := m.stages()
	if len(stages) == 0 {
		return fmt.Errorf("the filter %q matches no benchmark", m.Filter)
	}
	run := matrixRun{file: f, rounds: 10, slice: 4 * time.Millisecond, progress: m.Progress}
	if m.Quick {
		run.rounds, run.slice = minSamples, 2*time.Millisecond
	}
	f.Method = &Method{Rounds: run.rounds, Seconds: run.slice.Seconds()}
	for _, s := range stages {
		run.total += time.Duration(run.rounds) * run.roundCost(s)
		for _, shape := range s.shapes {
			run.total += time.Duration(len(shape.isas)) * rowCost(shape.shape)
		}
	}
	for i := range stages {
		if err := run.stage(ctx, stages[i]); err != nil {
			return err
		}
		stages[i] = stage{} // with its operands
		debug.FreeOSMemory()
	}
	f.warnOfLoad(run.load)
	return nil
}

// matrixRun is the state of [Matrix.Run].
type matrixRun struct {
	file   *File
	rounds int
	slice  time.Duration
	load   float64 // the most that any stage saw

	progress    func(float64)
	done, total time.Duration // guesses, of which only the ratio matters
}

func rowCost(s shape) time.Duration { return 50*time.Millisecond + time.Duration(s.bytes()) }

func (r *matrixRun) roundCost(s stage) time.Duration {
	samples := len(s.kernels)
	for _, shape := range s.shapes {
		samples += sgdSlices * (len(shape.isas) + 1)
	}
	return time.Duration(samples) * r.slice * 3 / 2
}

func (r *matrixRun) advance(cost time.Duration) {
	if r.done += cost; r.progress != nil {
		r.progress(float64(r.done) / float64(r.total))
	}
}

// stage runs the experiments, and then times their steps and the kernels in the same rounds.
func (r *matrixRun) stage(ctx context.Context, s stage) error {
	var tasks, kernelTasks []*task
	var shapes []*timedShape
	defer func() {
		for _, shape := range shapes {
			r.file.Runs = append(r.file.Runs, shape.results()...)
		}
		for i, t := range kernelTasks {
			timing := s.kernels[i].KernelTiming
			for _, rate := range t.rates {
				timing.Nanoseconds = append(timing.Nanoseconds, 1e9/rate)
			}
			if len(t.rates) > 0 {
				r.file.Kernels = append(r.file.Kernels, timing)
			}
		}
	}()
	for _, shape := range s.shapes {
		p, err := shape.load(ctx)
		if err != nil {
			return err
		}
		timed := new(timedShape)
		shapes = append(shapes, timed)
		for _, isa := range shape.isas {
			row, err := p.row(ctx, isa)
			if err != nil {
				return err
			}
			timed.add(row, sgdSlices*r.slice)
			r.advance(rowCost(shape.shape))
		}
		tasks = append(append(tasks, timed.steps...), timed.read)
	}
	for _, k := range s.kernels {
		if err := ctx.Err(); err != nil {
			return err
		}
		labels := pprof.Labels("phase", "kernel", "data", k.workload().String(), "isa", k.Kernel)
		kernelTasks = append(kernelTasks, &task{labels: labels, slice: r.slice, run: clocked(k.prepare())})
	}
	r.load = max(r.load, loadDuring(func() {
		r.file.Method.Pinned = measure(ctx, append(tasks, kernelTasks...), r.rounds, func() { r.advance(r.roundCost(s)) })
	}))
	return ctx.Err()
}
