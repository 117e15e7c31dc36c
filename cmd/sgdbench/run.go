package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/harness/dataset"
	"github.com/simdsgd/simdsgd/harness/sgd"
	"github.com/simdsgd/simdsgd/internal/lists"
	"github.com/simdsgd/simdsgd/internal/terminal"
)

type runCommand struct {
	Data []string `arg:"" optional:"" help:"A file, - for standard input, or a generator: dense:n=60000,d=784 or sparse:n=677399,d=47236,nnz=73. Default: a built-in dense and sparse pair."`

	Loss   string   `group:"Problem" placeholder:"NAME" help:"One of ${losses}. Default: logistic for two label values, else squared."`
	Delta  positive `group:"Problem" default:"1" help:"Where the huber loss turns linear."`
	Lambda float64  `group:"Problem" default:"0.01" help:"The L2 weight."`

	Step     []harness.Step `group:"SGD" default:"auto" help:"A number, auto, horizon, decay or weighted. A comma list gives one run each."`
	Steps    []count        `group:"SGD" placeholder:"N" help:"The length of a replica. A comma list gives one run each. Default: enough to show the fall and the floor."`
	Epochs   positive       `group:"SGD" placeholder:"N" help:"The length in passes over the rows."`
	Target   positive       `group:"SGD" placeholder:"GAP" help:"Find the steps and seconds until the gap falls to this, and rank the runs by them."`
	Replicas count          `group:"SGD" default:"8" help:"Independent repeats."`
	Seed     uint64         `group:"SGD" default:"1" help:"Decides the rows that are drawn."`
	Order    sgd.Order      `group:"SGD" default:"random" help:"random (with replacement), shuffle or file."`
	Batch    count          `group:"SGD" default:"1" help:"Rows in a minibatch."`
	Average  bool           `group:"SGD" help:"Report the averaged iterate."`

	Precision string `group:"Speed" default:"f32" help:"f32, f64, or bf16: values rounded to bfloat16, with the arithmetic of f32."`
	Kernel    string `group:"Speed" default:"auto" help:"auto, go, avx2, avx512 or neon."`
	Threads   count  `group:"Speed" placeholder:"N" help:"Replicas that run at once (default 1), or with --hogwild the threads on each (default all)."`
	Hogwild   bool   `group:"Speed" help:"Put all threads on one model, without locks. No bound covers this."`
	RateOnly  bool   `group:"Speed" help:"Time the steps, and skip the optimum and the bounds."`

	readFlags
	measureFlags
	Weights string `group:"Output" placeholder:"FILE" help:"Write the first replica's answer as CSV: column,weight."`
}

// readFlags say how to read a file.
type readFlags struct {
	Label     string          `group:"Reading" placeholder:"COLUMN" help:"A table's label column, by name or by number from 1."`
	Drop      []string        `group:"Reading" placeholder:"COLUMN" help:"Columns to leave out, by name, number or range such as 3-7."`
	Positive  string          `group:"Reading" placeholder:"LABEL" help:"The label that is +1, against all the others."`
	Missing   dataset.Missing `group:"Reading" placeholder:"HOW" help:"For a cell that is empty, ? or NA: drop (its row), zero or mean. Default: refuse."`
	Scale     dataset.Scale   `group:"Reading" placeholder:"WHAT" help:"rows (to unit norm) or columns (to a greatest magnitude of 1)."`
	Intercept bool            `group:"Reading" help:"Add a column of ones."`
	Header    dataset.Header  `group:"Reading" placeholder:"yes|no" help:"Whether a table's first row names its columns. Default: by its content."`
	Decimal   dataset.Decimal `group:"Reading" placeholder:"point|comma" help:"A table's decimal mark. Default: by its content."`
	Storage   dataset.Storage `group:"Reading" placeholder:"dense|sparse" help:"How to store the rows. Default: whichever is faster."`
}

func (r readFlags) options() dataset.Options {
	return dataset.Options{
		Label: r.Label, Drop: r.Drop, Positive: r.Positive, Missing: r.Missing, Scale: r.Scale,
		Intercept: r.Intercept, Header: r.Header, Decimal: r.Decimal, Storage: r.Storage,
	}
}

func (c *runCommand) config() harness.Config {
	config := harness.Config{
		Loss: c.Loss, Delta: float64(c.Delta), Lambda: c.Lambda, Step: c.Step, Epochs: float64(c.Epochs), Target: float64(c.Target),
		Replicas: c.Replicas.int(), Seed: c.Seed, Order: c.Order, Batch: c.Batch.int(), Average: c.Average,
		Precision: c.Precision, Kernel: c.Kernel, Threads: c.Threads.int(), Hogwild: c.Hogwild, RateOnly: c.RateOnly,
	}
	config.Steps = lists.Map(c.Steps, func(steps count) int64 { return int64(steps) })
	return config
}

func (c *runCommand) Run(ctx context.Context, parsed *kong.Context) error {
	config, options, data := c.config(), c.options(), c.Data
	if len(data) == 0 {
		data = harness.DefaultData()
	}
	if err := cmp.Or(config.Validate(), options.Validate()); err != nil {
		return usage("%v", err)
	}
	if c.Weights != "" && (len(data) > 1 || len(c.Step) > 1 || len(c.Steps) > 1) {
		return usage("--weights needs one run: one DATA, one --step and one --steps")
	}
	if c.RateOnly && (c.Plot != "" || c.CSV != "") {
		return usage("--plot and --csv need the curves, which --rate-only skips")
	}
	if err := checkData(data); err != nil {
		return err
	}
	f := bench.NewFile()
	f.Command = repeatCommand(parsed, c.Data)
	c.warnOfIgnoredFlags(parsed)
	return c.measure(ctx, f, data, c.Weights, func(bar *terminal.Progress) error {
		for _, name := range data {
			options.Progress = func(phase string, done, total int64) { bar.Show(filepath.Base(name)+": "+phase, done, total) }
			config.Progress = func(p harness.Progress) { bar.Show(filepath.Base(name)+": "+string(p.Phase), p.Done, p.Total) }
			results, err := harness.RunSpec(ctx, name, options, config)
			wordAsFlags(results)
			f.AddRuns(results)
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// warnOfIgnoredFlags names each flag that was given, but that the others leave without effect.
func (c *runCommand) warnOfIgnoredFlags(parsed *kong.Context) {
	for _, flag := range givenFlags(parsed) {
		switch {
		case flag.Name == "delta" && c.Loss != "huber":
			warn("--delta has no effect without --loss huber")
		case flag.Name == "seed" && c.Order == sgd.File:
			warn("--seed has no effect on the steps: with --order file no rows are drawn")
		case flag.Name == "threads" && !c.Hogwild && c.Threads > c.Replicas:
			warn(fmt.Sprintf("--threads has no effect above %d: without --hogwild each thread runs one of the --replicas", c.Replicas))
		case flag.Name == "full" && c.Full && c.RateOnly:
			warn("--full has no effect: --rate-only skips the bounds")
		}
	}
}

// checkData finds a mistyped name before the work on the names ahead of it.
func checkData(data []string) error {
	for i, name := range data {
		var err error
		switch {
		case name == "-" && slices.Contains(data[:i], "-"):
			err = usage("standard input can be read only once")
		case dataset.IsGenerator(name):
			_, err = dataset.SizeOf[float32](name)
		case name != "-" && i > 0:
			_, err = os.Stat(name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
