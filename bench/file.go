package bench

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/harness/bound"
)

// Format is the version of the result file that this package writes. Fields may
// be added within a format, and every earlier format stays readable.
const Format = 1

// File is a result file: what one command measured on one machine.
type File struct {
	Format   int              `json:"format"`
	Command  []string         `json:"command"` // repeats the work; data files are named without their directories
	Status   harness.Status   `json:"status"`  // ok or interrupted
	Machine  Machine          `json:"machine"`
	Method   *Method          `json:"method,omitempty"`   // only for the standard matrix
	Warnings []string         `json:"warnings,omitempty"` // reasons not to trust the timings
	Runs     []harness.Result `json:"runs"`
	Kernels  []KernelTiming   `json:"kernels,omitempty"`
}

// Method is how the timings of the standard matrix were taken.
type Method struct {
	Rounds  int     `json:"rounds"`
	Seconds float64 `json:"seconds"` // of one sample of a kernel
	Pinned  bool    `json:"pinned"`
}

// KernelTiming is the time of one call of one kernel at one length.
type KernelTiming struct {
	Op          string    `json:"op"`
	Length      int       `json:"length"` // elements, or nonzeros of a sparse vector
	Precision   string    `json:"precision"`
	Kernel      string    `json:"kernel"`
	Bytes       int64     `json:"bytes"`       // of all the operands
	Nanoseconds []float64 `json:"nanoseconds"` // one sample for each round
}

// IsStep reports whether k is a point on a curve of SGD speed against the size of the data.
// A call is then one step, and the length is the rows that it draws from.
func (k KernelTiming) IsStep() bool { return k.Op == "DenseStep" || k.Op == "SparseStep" }

// NewFile returns a file with no results yet, for this machine.
func NewFile() *File {
	return &File{Format: Format, Status: harness.OK, Machine: thisMachine(), Runs: []harness.Result{}}
}

// AddRuns appends runs, with the cycles of a step at the clock of the machine. Names have no directories,
// so if f already has the name of their data, the new runs get a number after it: train.svm#2.
func (f *File) AddRuns(runs []harness.Result) {
	used := map[string]bool{}
	for _, r := range f.Runs {
		used[r.Data.Name] = true
	}
	for _, r := range runs {
		name := r.Data.Name
		for n := 2; used[r.Data.Name]; n++ {
			r.Data.Name = numbered(name, n)
		}
		if r.StepsPerSecond.Median > 0 {
			r.Cycles = 1e9 * f.Machine.GHz / r.StepsPerSecond.Median
		}
		f.Runs = append(f.Runs, r)
	}
}

// ReadFile reads a result file of this format or an earlier one.
func ReadFile(r io.Reader) (*File, error) {
	// Windows shells save what a command prints with a byte-order mark, often as UTF-16.
	decoder := json.NewDecoder(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	var f File
	err := decoder.Decode(&f) // goes on past a field of the wrong type, which a newer format may have
	switch {
	case f.Format > Format:
		return nil, fmt.Errorf("the result file has format %d, and this version reads up to format %d: use a newer sgdbench", f.Format, Format)
	case errors.Is(err, io.EOF):
		return nil, errors.New("not a result file: it is empty")
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, errors.New("the result file is damaged: it is cut short")
	case err != nil:
		return nil, fmt.Errorf("not a result file, or a damaged one: %w", err)
	case f.Format < 1 || f.Runs == nil:
		return nil, errors.New(`not a result file: it lacks "format" or "runs"`)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, errors.New("the result file is damaged: more text follows its end")
	}
	if err := f.check(); err != nil {
		return nil, fmt.Errorf("the result file is damaged: %w", err)
	}
	return &f, nil
}

// check finds what decodes without error but is no result, such as a null in place of one.
func (f *File) check() error {
	for i, r := range f.Runs {
		switch {
		case r.Loss == "" || r.Precision == "" || r.Kernel == "" || r.Status == "":
			return fmt.Errorf("run %d lacks its loss, precision, kernel or status", i+1)
		case slices.ContainsFunc(r.Bounds, func(b bound.Report) bool { return b.Name == "" || b.Verdict == "" }):
			return fmt.Errorf("run %d has a bound with no name or no verdict", i+1)
		case slices.ContainsFunc(r.Curve, func(c harness.Checkpoint) bool { return c.Errors == nil }):
			return fmt.Errorf("run %d has a checkpoint with no errors", i+1)
		}
	}
	for i, k := range f.Kernels {
		if k.Op == "" || k.Precision == "" || k.Kernel == "" || k.Length < 1 {
			return fmt.Errorf("kernel timing %d lacks its op, precision, kernel or length", i+1)
		}
	}
	for _, m := range f.Measurements() {
		rates := m.Rates
		if r := m.Run; r != nil {
			rates = slices.Concat(rates, r.TotalStepsPerSecond.Samples)
			if all := r.AllCores; all != nil {
				total := all.TotalStepsPerSecond
				rates = slices.Concat(rates, total.Samples, []float64{total.Median, total.Low, total.High})
			}
		}
		if slices.ContainsFunc(rates, func(rate float64) bool { return !(rate > 0 && harness.Number(rate).Known()) }) {
			return fmt.Errorf("%q has a timing that is not above 0", m.Name())
		}
	}
	return nil
}
