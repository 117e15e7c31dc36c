package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/dustin/go-humanize"

	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/harness/dataset"
	"github.com/simdsgd/simdsgd/internal/terminal"
	"github.com/simdsgd/simdsgd/internal/workload"
)

type benchCommand struct {
	Quick  bool     `help:"Take fewer and shorter samples, on smaller data."`
	Filter string   `placeholder:"REGEXP" help:"Time only the benchmarks whose names match, such as ^SGD.*f32."`
	List   bool     `help:"Print the names of the benchmarks, and time nothing."`
	Memory byteSize `placeholder:"SIZE" help:"The memory to stay within, such as 2GiB. Default: half of what is installed; from 3GiB up the shapes are whole."`
	Name   string   `placeholder:"TEXT" help:"What reports call this machine."`
	measureFlags
}

func (c *benchCommand) Run(ctx context.Context, parsed *kong.Context) error {
	filter, err := regexp.Compile(c.Filter)
	if err != nil {
		return usage("--filter: %v", err)
	}
	matrix := workload.Matrix{Quick: c.Quick, Filter: filter, Memory: c.Memory.bytes}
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
	f.Command, f.Machine.Name = repeatCommand(parsed, nil), c.Name
	return c.measure(ctx, f, nil, "", func(bar *terminal.Progress) error {
		matrix.Progress = func(share float64) { bar.Show("standard matrix", int64(1000*share), 1000) }
		matrix.Progress(0)
		err := matrix.Run(ctx, f)
		if errors.Is(err, dataset.ErrTooLarge) {
			return fmt.Errorf("%w; close other programs, or give a smaller --memory", err)
		}
		return err
	})
}

// byteSize is an amount of memory with its unit. A flag that is not given leaves it 0.
type byteSize struct {
	bytes int64
	text  string
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (s *byteSize) UnmarshalText(text []byte) error {
	bytes, err := humanize.ParseBytes(string(text))
	if err != nil || bytes < 16<<20 {
		return fmt.Errorf("%q is not a size of at least 16MiB", text)
	}
	*s = byteSize{int64(min(bytes, math.MaxInt64)), string(text)}
	return nil
}

func (s byteSize) String() string { return s.text }
