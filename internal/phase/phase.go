// Package phase names the parts of an experiment, for reports of progress, profiles and traces.
package phase

import (
	"context"
	"runtime/pprof"
	"runtime/trace"
)

// The phases.
const (
	Load     = "load"
	Optimum  = "optimum"
	SGD      = "sgd"
	Measure  = "measure" // between checkpoints, so progress counts it as SGD
	Baseline = "baseline"
	Target   = "target"
)

// Labels returns what marks a phase in a CPU profile.
func Labels(phase, data, isa string) pprof.LabelSet {
	return pprof.Labels("phase", phase, "data", data, "isa", isa)
}

// Do runs work under the labels of a phase, and in a trace region of its name.
func Do(ctx context.Context, phase, data, isa string, work func(context.Context) error) (err error) {
	pprof.Do(ctx, Labels(phase, data, isa), func(ctx context.Context) {
		defer trace.StartRegion(ctx, phase).End()
		err = work(ctx)
	})
	return err
}
