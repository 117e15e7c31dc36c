package content

import (
	"slices"

	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/harness/bound"
	"github.com/simdsgd/simdsgd/harness/dataset"
	"github.com/simdsgd/simdsgd/internal/document"
)

func statusFacts(file *bench.File) (f document.Facts) {
	f.Add("interrupted", when(file.Status == harness.Interrupted, "the command was stopped early; this is what it had finished"))
	return f
}

// cautions is what a reader must know before trusting the file.
func cautions(file *bench.File) document.Facts {
	f := statusFacts(file)
	f.Add("warning", Warnings(file)...)
	return f
}

// Warnings returns those about a file's data, each once, and then those about its timings.
func Warnings(f *bench.File) []string {
	return append(aboutData(f, func(d harness.Data) []string { return d.Warnings }), f.Warnings...)
}

// Notes returns what [Table] says of how each data set was read, for when the table is not shown.
func Notes(f *bench.File) []string {
	return aboutData(f, func(d harness.Data) []string {
		return append(slices.Clip(d.Notes), when(!dataset.IsGenerator(d.Name), d.Signs))
	})
}

// aboutData returns the texts of each data set after its name, each once.
func aboutData(f *bench.File, texts func(harness.Data) []string) (lines []string) {
	for _, r := range f.Runs {
		for _, text := range texts(r.Data) {
			if line := r.Data.Name + ": " + text; text != "" && !slices.Contains(lines, line) {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

// Failure says in one line how the first run that failed did so. It is empty if none did.
func Failure(f *bench.File) string {
	for _, r := range f.Runs {
		if r.Status == harness.Diverged {
			return r.Data.Name + ": diverged with step " + digits(r.Step, 4) + ": " + statusText(r)
		}
		for _, b := range r.Bounds {
			if b.Verdict == bound.Violated {
				return r.Data.Name + ": the bound " + b.Name + " is violated: " + b.Reason
			}
		}
	}
	return ""
}
