package main

import (
	"cmp"
	"context"
	"os"
	"slices"

	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/harness/selftest"
	"github.com/simdsgd/simdsgd/internal/content"
	"github.com/simdsgd/simdsgd/internal/document"
	"github.com/simdsgd/simdsgd/internal/terminal"
)

type cpuCommand struct{}

func (cpuCommand) Run() error {
	return document.WriteText(os.Stdout, content.Machine(bench.NewFile().Machine))
}

type selftestCommand struct{}

func (selftestCommand) Run(ctx context.Context) error {
	bar := terminal.NewProgress(os.Stderr)
	bar.Show("checking", 0, 0)
	outcomes, err := selftest.Run(ctx)
	bar.Clear()
	table := content.Selftest(bench.NewFile().Machine, outcomes)
	if err := cmp.Or(document.WriteText(os.Stdout, table), err); err != nil {
		return err
	}
	if slices.ContainsFunc(outcomes, func(o selftest.Outcome) bool { return !o.Passed }) {
		return exit{exitFailed, "a check failed: do not trust figures from this build on this CPU"}
	}
	return nil
}
