package main

import (
	"cmp"
	"context"
	"os"
	"slices"

	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/bench/report"
	"github.com/simdsgd/simdsgd/harness/selftest"
	"github.com/simdsgd/simdsgd/internal/terminal"
)

type cpuCommand struct{}

func (cpuCommand) Run() error { return report.Machine(os.Stdout, bench.NewFile().Machine) }

type selftestCommand struct{}

func (selftestCommand) Run(ctx context.Context) error {
	bar := terminal.NewProgress(os.Stderr)
	bar.Show("checking", 0, 0)
	outcomes, err := selftest.Run(ctx)
	bar.Clear()
	if err := cmp.Or(report.Selftest(os.Stdout, bench.NewFile().Machine, outcomes), err); err != nil {
		return err
	}
	if slices.ContainsFunc(outcomes, func(o selftest.Outcome) bool { return !o.Passed }) {
		return exit{exitFailed, "a check failed: do not trust figures from this build on this CPU"}
	}
	return nil
}
