package main

import (
	"fmt"
	"os"
	"os/signal"

	"github.com/simdsgd/simdsgd/bench"
)

type reportCommand struct {
	File string `arg:"" help:"A result file, or - for standard input."`
	formatFlags
}

func (c *reportCommand) Run() error {
	f, err := readResults(c.File)
	if err != nil {
		return err
	}
	all := c.outputs(f)
	if err := all.check(c.File); err != nil {
		return err
	}
	defer sayWarnings(f)
	return all.write(c.table(f))
}

func readResults(path string) (*bench.File, error) {
	signal.Reset() // there is nothing to save, and a read may block
	in := os.Stdin
	if path != "-" {
		var err error
		if in, err = os.Open(path); err != nil {
			return nil, err
		}
		defer in.Close()
	}
	f, err := bench.ReadFile(in)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}
