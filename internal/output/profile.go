package output

import (
	"bytes"
	"io"
	"runtime"
	"runtime/pprof"
	"runtime/trace"
)

// Profiles records profiles of some work, and keeps them in memory until they are written.
type Profiles struct {
	CPU, Trace, Memory string // paths; "" if it is not asked for

	cpu, trace bytes.Buffer
}

// Record does the work under the profilers that have a path.
func (p *Profiles) Record(work func() error) error {
	if p.CPU != "" {
		if err := pprof.StartCPUProfile(&p.cpu); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	if p.Trace != "" {
		if err := trace.Start(&p.trace); err != nil {
			return err
		}
		defer trace.Stop()
	}
	return work()
}

// Outputs returns the outputs that write what [Profiles.Record] records.
func (p *Profiles) Outputs() []Output {
	return []Output{
		{"--cpuprofile", p.CPU, copyOf(&p.cpu)},
		{"--trace", p.Trace, copyOf(&p.trace)},
		{"--memprofile", p.Memory, writeAllocations},
	}
}

func copyOf(buffer *bytes.Buffer) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := buffer.WriteTo(w)
		return err
	}
}

func writeAllocations(w io.Writer) error {
	runtime.GC() // the profile is as of the last collection
	return pprof.Lookup("allocs").WriteTo(w, 0)
}
