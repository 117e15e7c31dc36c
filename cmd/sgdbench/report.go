package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"

	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/internal/output"
)

type reportCommand struct {
	File string `arg:"" help:"A result file, or - for standard input."`
	formatFlags
}

func (c *reportCommand) Run(ctx context.Context) error {
	f, err := readResults(c.File)
	if err != nil {
		return err
	}
	outputs := c.outputs(f)
	if err := output.Check(outputs, c.File); err != nil {
		return err
	}
	return c.show(ctx, f, outputs)
}

func readResults(path string) (*bench.File, error) {
	signal.Reset() // there is nothing to save, and a read may block
	in := os.Stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		in = file
	}
	f, err := bench.ReadFile(in)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}
