package main

import (
	"context"
	"fmt"
	"io"

	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/bench/report"
	"github.com/simdsgd/simdsgd/internal/content"
	"github.com/simdsgd/simdsgd/internal/lists"
	"github.com/simdsgd/simdsgd/internal/output"
)

type compareCommand struct {
	Base      string   `arg:"" help:"The result file to compare against."`
	Others    []string `arg:"" help:"The result files to compare with it."`
	FailBelow positive `placeholder:"RATIO" help:"Exit with code 4 if a file is slower than RATIO times the base, lacks one of its workloads, or fails to converge."`
	HTML      string   `placeholder:"FILE" help:"Write a self-contained page with charts; - is standard output, in place of the table."`
	JSON      string   `placeholder:"FILE" help:"Write the summary and every row as JSON; - is standard output, in place of the table."`
	Full      bool     `help:"Show every timing in the table, on every instruction set."`
}

func (c *compareCommand) Run(ctx context.Context) error {
	paths := append([]string{c.Base}, c.Others...)
	var files []*bench.File
	for _, path := range paths {
		f, err := readResults(path)
		if err != nil {
			return err
		}
		files = append(files, f)
	}
	named := content.NameFiles(paths, files)
	comparisons := lists.Map(named[1:], func(other bench.Named) bench.Comparison { return bench.Compare(named[0], other) })
	outputs := []output.Output{
		{Flag: "--html", Path: c.HTML, Write: func(w io.Writer) error { return report.CompareHTML(w, comparisons) }},
		{Flag: "--json", Path: c.JSON, Write: func(w io.Writer) error { return report.CompareJSON(w, comparisons) }},
	}
	if err := output.Check(outputs, paths...); err != nil {
		return err
	}
	warnIfFullIsLost(c.Full, outputs)
	table := func(w io.Writer) error { return report.CompareTable(w, comparisons, c.Full) }
	if err := write(ctx, orTable(outputs, table)); err != nil || c.FailBelow == 0 {
		return err
	}
	var failure error
	for _, comparison := range comparisons {
		for _, reason := range comparison.Regressions(float64(c.FailBelow)) {
			say(comparison.Other.Name + ": " + reason)
			failure = exit{exitRegression, fmt.Sprint("failed --fail-below ", c.FailBelow)}
		}
	}
	return failure
}
