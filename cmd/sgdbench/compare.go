package main

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/bench/report"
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
	var files []bench.Named
	for i, path := range paths {
		f, err := readResults(path)
		if err != nil {
			return err
		}
		files = append(files, bench.Named{Name: shortName(paths, i), File: f})
	}
	tellMachinesApart(files)
	var comparisons []bench.Comparison
	for _, other := range files[1:] {
		comparisons = append(comparisons, bench.Compare(files[0], other))
	}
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

// shortName names paths[i] without its directory, which is private, and with its position if another has the same name.
func shortName(paths []string, i int) string {
	name := filepath.Base(paths[i])
	if slices.ContainsFunc(slices.Concat(paths[:i], paths[i+1:]), func(other string) bool { return filepath.Base(other) == name }) {
		return fmt.Sprintf("%s #%d", name, i+1)
	}
	return name
}

// tellMachinesApart adds the file's name to that of a machine which is in several files.
func tellMachinesApart(files []bench.Named) {
	uses := map[string]int{}
	for _, f := range files {
		uses[f.Machine.Name]++
	}
	for _, f := range files {
		if f.Machine.Name != "" && uses[f.Machine.Name] > 1 {
			f.Machine.Name += " (" + f.Name + ")"
		}
	}
}
