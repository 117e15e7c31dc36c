package main

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/internal/terminal"
	"github.com/simdsgd/simdsgd/internal/workload"
)

type benchCommand struct {
	Quick  bool   `help:"Take fewer and shorter samples, on smaller data."`
	Filter string `placeholder:"REGEXP" help:"Time only the benchmarks whose names match, such as ^SGD.*f32."`
	List   bool   `help:"Print the names of the benchmarks, and time nothing."`
	measureFlags
}

func (c *benchCommand) Run(ctx context.Context, parsed *kong.Context) error {
	filter, err := regexp.Compile(c.Filter)
	if err != nil {
		return usage("--filter: %v", err)
	}
	matrix := workload.Matrix{Quick: c.Quick, Filter: filter}
	names := matrix.Names()
	if len(names) == 0 {
		return usage("--filter %q matches no benchmark: --list prints their names", c.Filter)
	}
	if c.List {
		for _, flag := range givenFlags(parsed) {
			if isOutput(flag) {
				return usage("--list times nothing, so it cannot be used with --%s", flag.Name)
			}
		}
		_, err := fmt.Println(strings.Join(names, "\n"))
		return err
	}
	f := bench.NewFile()
	f.Command = repeatCommand(parsed, nil)
	return c.measure(ctx, f, nil, "", func(bar *terminal.Progress) error {
		matrix.Progress = func(share float64) { bar.Show("standard matrix", int64(1000*share), 1000) }
		matrix.Progress(0)
		return matrix.Run(ctx, f)
	})
}
