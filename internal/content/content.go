// Package content is what the reports say of results: their sentences, tables and
// charts. The terminal and the page share its sections, which package document lays out.
package content

import (
	"slices"
	"strings"

	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/internal/document"
	"github.com/simdsgd/simdsgd/internal/lists"
)

// Table returns the report of a result file for a terminal.
func Table(f *bench.File, full bool) []document.Section {
	sections := []document.Section{{Title: machineLine(f.Machine), Facts: slices.Concat(statusFacts(f), methodFacts(f))}}
	if f.Method != nil {
		sections = slices.Concat(sections, sgdSections(f), []document.Section{sizeSection(f), kernelSection(f)})
	}
	detailed := f.Method == nil || full
	if detailed {
		sections = append(sections, runSections(f.Runs, full)...)
	}
	return slices.Concat(sections, lawSections(f.Runs), []document.Section{glossary(f.Runs, full, detailed)})
}

// Page returns the report of a result file, with charts.
func Page(f *bench.File) []document.Section {
	file := bench.Named{File: f}
	sections := []document.Section{{Title: machineLine(f.Machine), Facts: slices.Concat(cautions(f), repeatFacts(f), methodFacts(f))}}
	if f.Method != nil {
		sections = append(sections, sgdSections(f)...)
	}
	sections = slices.Concat(sections, speedSections([]bench.Named{file}), []document.Section{kernelSection(f)}, convergenceSections(file))
	return append(sections, glossary(f.Runs, true, true), document.Section{Title: "Machine", Facts: machineFacts(f.Machine)})
}

// CompareTable returns the report of comparisons against one base for a terminal.
func CompareTable(comparisons []bench.Comparison, full bool) []document.Section {
	sections := answerSections(comparisons, full)
	if full {
		sections = append(sections, detailSections(comparisons)...)
	}
	return append(sections, comparisonGlossary())
}

// ComparePage returns the report of comparisons against one base, with charts and each file's own runs.
func ComparePage(comparisons []bench.Comparison) []document.Section {
	files := filesOf(comparisons)
	sections := slices.Concat(answerSections(comparisons, true), []document.Section{comparisonGlossary()}, speedSections(files), detailSections(comparisons))
	var runs []harness.Result
	for _, f := range files {
		sections = append(sections, document.Section{Title: f.Title() + ": " + f.Machine.CPU, Facts: slices.Concat(repeatFacts(f.File), machineFacts(f.Machine))})
		sections = append(sections, convergenceSections(f)...)
		runs = append(runs, f.Runs...)
	}
	return append(sections, glossary(runs, true, true))
}

func repeatFacts(file *bench.File) (f document.Facts) {
	f.Add("to repeat", strings.Join(lists.Map(file.Command, shellQuote), " "))
	return f
}
