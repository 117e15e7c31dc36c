package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/simdsgd/simdsgd/harness/dataset"
	"github.com/simdsgd/simdsgd/internal/output"
	"github.com/simdsgd/simdsgd/internal/terminal"
)

type genCommand struct {
	Data   string `arg:"" help:"A generator, such as dense:n=1000,d=20."`
	Output string `short:"o" required:"" placeholder:"FILE" help:"A table if it ends in .csv or .tsv, else LIBSVM; compressed if .gz, .xz or .zst follows. - is LIBSVM on standard output."`
}

func (c *genCommand) Run(ctx context.Context) error {
	if !dataset.IsGenerator(c.Data) {
		return usage("%q is not a generator, such as dense:n=1000,d=20 or sparse:n=1000,d=500,nnz=10", c.Data)
	}
	if err := dataset.CheckWritable(c.Output); err != nil {
		return usage("%v", err)
	}
	bar := terminal.NewProgress(os.Stderr)
	defer bar.Clear()
	var set *dataset.Set[float64] // its file reads back exactly in both precisions
	outputs := []output.Output{{Flag: "--output", Path: c.Output, Write: func(w io.Writer) error { return set.Write(ctx, w, c.Output) }}}
	if err := output.Check(outputs); err != nil {
		return err
	}
	set, err := dataset.Load[float64](ctx, c.Data, dataset.Options{Progress: bar.Show})
	if err != nil {
		return err
	}
	bar.Clear()
	if !outputs[0].OnStdout() {
		bar.Show("writing", 0, 0)
	}
	if err := write(ctx, outputs); err != nil {
		return err
	}
	bar.Clear()
	say(fmt.Sprintf("wrote %d rows of %d columns, with %d nonzeros", set.Matrix.Rows(), set.SourceColumns, set.Nonzeros))
	return nil
}
