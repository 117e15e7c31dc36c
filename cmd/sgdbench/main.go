// Sgdbench runs stochastic gradient descent on SIMD kernels, and reports its
// steps per second beside its convergence against proven bounds.
//
// Run sgdbench --help for the commands and their flags.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"github.com/simdsgd/simdsgd/harness/loss"
	"github.com/simdsgd/simdsgd/internal/output"
	"github.com/simdsgd/simdsgd/internal/terminal"
	"github.com/simdsgd/simdsgd/internal/version"
)

type commands struct {
	Run      runCommand      `cmd:"" help:"Run SGD on each DATA, and show steps per second beside the bounds."`
	Bench    benchCommand    `cmd:"" help:"Time the standard matrix: kernels by size, and SGD by shape, kernel and precision."`
	Compare  compareCommand  `cmd:"" help:"Set result files side by side, with significance."`
	Report   reportCommand   `cmd:"" help:"Show a result file again, as a table, a page or Go benchmark lines."`
	Gen      genCommand      `cmd:"" help:"Write a generated data set as LIBSVM or CSV."`
	Selftest selftestCommand `cmd:"" help:"Check SGD against exact results, on every kernel that this CPU has."`
	CPU      cpuCommand      `cmd:"" help:"Show the machine, the kernels that it supports, and the one selected."`

	Version kong.VersionFlag `help:"Show the version and the commit."`
}

// The exit codes.
const (
	exitError       = 1
	exitUsage       = 2
	exitFailed      = 3 // a run diverged, a bound was violated or a check failed
	exitRegression  = 4
	exitInterrupted = 130
)

// exit is an error with its own exit code.
type exit struct {
	code    int
	message string
}

func (e exit) Error() string { return e.message }

func usage(format string, args ...any) error { return exit{exitUsage, fmt.Sprintf(format, args...)} }

// stopSignals end the work early. What is finished is still written.
var stopSignals = []os.Signal{os.Interrupt, syscall.SIGTERM}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), stopSignals...)
	// A later Ctrl-C ends the process at once. Not within the first second, since timeout(1) sends its signal twice.
	context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, stop) })
	err := execute(ctx, os.Args[1:])
	if err == nil {
		return
	}
	e := exitFor(err)
	say(asFlags(e.message))
	os.Exit(e.code)
}

func exitFor(err error) exit {
	if e, ok := errors.AsType[exit](err); ok {
		return e
	}
	if _, ok := errors.AsType[output.Conflict](err); ok {
		return exit{exitUsage, err.Error()}
	}
	if errors.Is(err, context.Canceled) {
		return exit{exitInterrupted, "interrupted"}
	}
	return exit{exitError, err.Error()}
}

func newParser() *kong.Kong {
	build := version.Current()
	return kong.Must(new(commands),
		kong.Name("sgdbench"),
		kong.Description("Runs SGD on SIMD kernels, and reports its speed beside its convergence against proven bounds."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.WithHyphenPrefixedParameters(true), // for --positive -1
		kong.Vars{"losses": strings.Join(loss.Names(), ", ")},
		kong.Vars{"version": fmt.Sprintf("sgdbench %s, commit %s, %s %s/%s", build.Version, build.Commit, runtime.Version(), runtime.GOOS, runtime.GOARCH)},
	)
}

func execute(ctx context.Context, args []string) error {
	if len(args) == 0 || args[0] == "help" {
		args = slices.Concat(args[min(1, len(args)):], []string{"--help"})
	}
	parsed, err := newParser().Parse(args)
	if err != nil {
		return usage("%v", err)
	}
	if err := checkValues(parsed); err != nil {
		return err
	}
	parsed.BindTo(ctx, (*context.Context)(nil))
	return parsed.Run()
}

// say prints one line on standard error.
func say(message string) { fmt.Fprintln(os.Stderr, "sgdbench:", terminal.Plain(message)) }

func warn(message string) { say("warning: " + message) }
