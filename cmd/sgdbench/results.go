package main

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"os"
	"runtime"
	"runtime/pprof"
	"runtime/trace"
	"slices"

	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/bench/report"
	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/internal/terminal"
)

// formatFlags choose how a result file is shown.
type formatFlags struct {
	JSON     string `group:"Output" placeholder:"FILE" help:"Write the result file; - is standard output, in place of the table."`
	HTML     string `group:"Output" placeholder:"FILE" help:"Write a self-contained page with charts."`
	Benchfmt string `group:"Output" placeholder:"FILE" help:"Write the Go benchmark format, for benchstat."`
	Full     bool   `group:"Output" help:"Show every bound at every checkpoint in the table."`
}

func (flags formatFlags) outputs(f *bench.File) outputs {
	return outputs{
		{"--json", flags.JSON, func(w io.Writer) error { return report.JSON(w, f) }},
		{"--html", flags.HTML, func(w io.Writer) error { return report.HTML(w, f) }},
		{"--benchfmt", flags.Benchfmt, func(w io.Writer) error { return report.Benchfmt(w, f) }},
	}
}

func (flags formatFlags) table(f *bench.File) func(io.Writer) error {
	return func(w io.Writer) error { return report.Table(w, f, flags.Full) }
}

// measureFlags are those of the commands that make a result file.
type measureFlags struct {
	formatFlags
	CPUProfile string `group:"Output" name:"cpuprofile" placeholder:"FILE" help:"Write a CPU profile, for go tool pprof."`
	MemProfile string `group:"Output" name:"memprofile" placeholder:"FILE" help:"Write a profile of allocations."`
	Trace      string `group:"Output" placeholder:"FILE" help:"Write an execution trace, for go tool trace."`
}

// measurement is a command's work, which adds to its file as it goes.
type measurement struct {
	file   *bench.File
	inputs []string
	extra  outputs // written only if the work ends well
	work   func(*terminal.Progress) error
}

// measure checks the outputs, does the work, and writes whatever it finished.
func (flags measureFlags) measure(ctx context.Context, m measurement) error {
	var cpuProfile, execution bytes.Buffer
	all := append(flags.outputs(m.file),
		output{"--cpuprofile", flags.CPUProfile, writerOf(&cpuProfile)},
		output{"--trace", flags.Trace, writerOf(&execution)},
		output{"--memprofile", flags.MemProfile, func(w io.Writer) error { runtime.GC(); return pprof.Lookup("allocs").WriteTo(w, 0) }},
	)
	if err := slices.Concat(all, m.extra).check(m.inputs...); err != nil {
		return err
	}
	err := flags.profiled(&cpuProfile, &execution, func() error {
		bar := terminal.NewProgress(os.Stderr)
		defer bar.Clear()
		return m.work(bar)
	})
	if err != nil {
		if ctx.Err() == nil && len(m.file.Measurements()) == 0 {
			return err
		}
		m.file.Status = harness.Interrupted
	}
	m.file.WarnOfNoise()
	defer sayWarnings(m.file) // below the table, where they are seen
	for _, o := range m.extra {
		if err == nil && m.file.Runs[0].Status == harness.OK {
			all = append(all, o)
		} else if o.path != "" {
			say(o.flag + " is not written, since the run did not end well")
		}
	}
	if err := cmp.Or(all.write(flags.table(m.file)), err); err != nil {
		return err
	}
	if failure := report.Failure(m.file); failure != "" {
		return exit{exitFailed, failure}
	}
	return nil
}

func (flags measureFlags) profiled(cpuProfile, execution io.Writer, work func() error) error {
	if flags.CPUProfile != "" {
		if err := pprof.StartCPUProfile(cpuProfile); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	if flags.Trace != "" {
		if err := trace.Start(execution); err != nil {
			return err
		}
		defer trace.Stop()
	}
	return work()
}

func sayWarnings(f *bench.File) {
	for _, warning := range report.Warnings(f) {
		say("warning: " + warning)
	}
}

func writerOf(buffer *bytes.Buffer) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := buffer.WriteTo(w)
		return err
	}
}
