package main

import (
	"context"
	"io"
	"slices"

	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/bench/report"
	"github.com/simdsgd/simdsgd/internal/content"
	"github.com/simdsgd/simdsgd/internal/output"
)

// formatFlags choose how a result file is shown.
type formatFlags struct {
	JSON     string   `group:"Output" placeholder:"FILE" help:"Write the result file; - is standard output, in place of the table."`
	HTML     string   `group:"Output" placeholder:"FILE" help:"Write a self-contained page with charts."`
	Benchfmt string   `group:"Output" placeholder:"FILE" help:"Write the Go benchmark format, for benchstat."`
	CSV      string   `group:"Output" placeholder:"FILE" help:"Write every curve and bound as one table."`
	Plot     plotPath `group:"Output" placeholder:"FILE" help:"Draw the convergence figure, as SVG, PDF or PNG by the file's name."`
	Full     bool     `group:"Output" help:"Show every bound at every checkpoint in the table."`
}

func (flags formatFlags) outputs(f *bench.File) []output.Output {
	return []output.Output{
		{Flag: "--json", Path: flags.JSON, Write: func(w io.Writer) error { return report.JSON(w, f) }},
		{Flag: "--html", Path: flags.HTML, Write: func(w io.Writer) error { return report.HTML(w, f) }},
		{Flag: "--benchfmt", Path: flags.Benchfmt, Write: func(w io.Writer) error { return report.Benchfmt(w, f) }},
		{Flag: "--csv", Path: flags.CSV, Write: func(w io.Writer) error { return report.CSV(w, f) }},
		{Flag: "--plot", Path: string(flags.Plot), Write: func(w io.Writer) error { return report.Plot(w, f, flags.Plot.format()) }},
	}
}

// show writes the outputs and the table of f, and then its warnings, where they are seen.
// If an output takes the table's place, the notes on the data go to standard error.
func (flags formatFlags) show(ctx context.Context, f *bench.File, outputs []output.Output) error {
	err := write(ctx, orTable(outputs, func(w io.Writer) error { return report.Table(w, f, flags.Full) }))
	if slices.ContainsFunc(outputs, output.Output.OnStdout) {
		for _, note := range content.Notes(f) {
			say(note)
		}
	}
	warnIfFullIsLost(flags.Full, outputs)
	for _, warning := range content.Warnings(f) {
		warn(warning)
	}
	return err
}

func warnIfFullIsLost(full bool, outputs []output.Output) {
	if i := slices.IndexFunc(outputs, output.Output.OnStdout); full && i >= 0 {
		warn("--full has no effect: " + outputs[i].Flag + " takes the place of the table")
	}
}

// orTable adds the table to the outputs, unless one of them has standard output.
func orTable(outputs []output.Output, table func(io.Writer) error) []output.Output {
	if slices.ContainsFunc(outputs, output.Output.OnStdout) {
		return outputs
	}
	return append(outputs, output.Output{Flag: "the table", Path: "-", Write: table})
}

func write(ctx context.Context, outputs []output.Output) error {
	return output.Write(ctx, outputs, func(o output.Output) { say(o.Flag + ": waiting for a program to read " + o.Path) })
}
