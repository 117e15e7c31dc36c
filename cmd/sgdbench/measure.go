package main

import (
	"cmp"
	"context"
	"encoding/csv"
	"io"
	"os"
	"slices"

	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/internal/content"
	"github.com/simdsgd/simdsgd/internal/output"
	"github.com/simdsgd/simdsgd/internal/terminal"
)

// measureFlags are those of the commands that make a result file.
type measureFlags struct {
	formatFlags
	CPUProfile string `group:"Output" name:"cpuprofile" placeholder:"FILE" help:"Write a CPU profile, for go tool pprof."`
	MemProfile string `group:"Output" name:"memprofile" placeholder:"FILE" help:"Write a profile of allocations."`
	Trace      string `group:"Output" placeholder:"FILE" help:"Write an execution trace, for go tool trace."`
}

// measure checks the outputs, does the work, which adds to f as it goes, and writes
// whatever it finished. The weights, if they have a path, are written only after a run that ended well.
func (flags measureFlags) measure(ctx context.Context, f *bench.File, inputs []string, weightsPath string, work func(*terminal.Progress) error) error {
	profiles := output.Profiles{CPU: flags.CPUProfile, Trace: flags.Trace, Memory: flags.MemProfile}
	outputs := append(flags.outputs(f), profiles.Outputs()...)
	weights := output.Output{Flag: "--weights", Path: weightsPath, Write: func(w io.Writer) error {
		return csv.NewWriter(w).WriteAll(content.WeightRecords(f.Runs[0].Weights))
	}}
	if err := output.Check(append(outputs, weights), inputs...); err != nil {
		return err
	}
	workErr := profiles.Record(func() error {
		bar := terminal.NewProgress(os.Stderr)
		defer bar.Clear()
		return work(bar)
	})
	if workErr != nil {
		if ctx.Err() == nil && len(f.Measurements()) == 0 {
			return workErr
		}
		f.Status = harness.Interrupted
		if len(f.Runs) == 0 { // there are no curves, which is no further error
			outputs = slices.DeleteFunc(outputs, func(o output.Output) bool { return o.Flag == "--plot" || o.Flag == "--csv" })
		}
	}
	f.WarnOfNoise()
	if weightsPath != "" {
		if workErr == nil && f.Runs[0].Status == harness.OK {
			outputs = append(outputs, weights)
		} else {
			defer say("--weights is not written, since the run did not end well")
		}
	}
	if err := cmp.Or(flags.show(ctx, f, outputs), workErr); err != nil {
		return err
	}
	if failure := content.Failure(f); failure != "" {
		return exit{exitFailed, failure}
	}
	return nil
}
