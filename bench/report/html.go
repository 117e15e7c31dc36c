package report

import (
	"cmp"
	_ "embed" // for the page's template
	"html/template"
	"io"
	"slices"

	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/internal/terminal"
)

//go:embed page.html
var pageText string

// HTML writes a result file as one page that needs no network and runs no script.
func HTML(w io.Writer, f *bench.File) error {
	files := []bench.Named{{File: f}}
	sections := []section{{Title: machineLine(f.Machine), Facts: slices.Concat(cautions(f), repeatFacts(f), methodFacts(f))}}
	if f.Method != nil {
		sections = append(sections, sgdSections(f)...)
	}
	sections = append(append(sections, speedSections(files)...), kernelSection(f))
	sections = slices.Concat(sections, convergenceSections(files[0]))
	return writePage(w, "SGD on "+cmp.Or(f.Machine.Name, f.Machine.CPU), append(sections, glossary(f.Runs, true, true), section{Title: "Machine", Facts: machineFacts(f.Machine)}))
}

// CompareHTML writes comparisons against one base as a page like that of [HTML].
func CompareHTML(w io.Writer, comparisons []bench.Comparison) error {
	files := filesOf(comparisons)
	sections := slices.Concat(answerSections(comparisons, true), []section{comparisonGlossary()}, speedSections(files))
	for _, c := range comparisons {
		sections = append(sections, comparisonSections(c)...)
	}
	var runs []harness.Result
	for _, f := range files {
		sections = append(sections, section{Title: f.Title() + ": " + f.Machine.CPU, Facts: slices.Concat(repeatFacts(f.File), machineFacts(f.Machine))})
		sections = slices.Concat(sections, convergenceSections(f))
		runs = append(runs, f.Runs...)
	}
	return writePage(w, "SGD compared", append(sections, glossary(runs, true, true)))
}

func repeatFacts(file *bench.File) (f facts) {
	f.add("to repeat", shellCommand(file.Command))
	return f
}

func speedSections(files []bench.Named) (sections []section) {
	caches := []fact{{Text: "Vertical lines mark the sizes of the caches." + when(len(files) > 1, " Each file has its own dashes, and the first has the labels.")}}
	if charts := sizeCharts(files, true); len(charts) > 0 {
		sections = append(sections, section{Title: "SGD from the L1 cache to memory", Facts: caches, Charts: charts})
	}
	if bars := speedBars(files); len(bars) > 0 {
		sections = append(sections, section{Title: "Steps per second", Bars: bars})
	}
	if charts := sizeCharts(files, false); len(charts) > 0 {
		sections = append(sections, section{Title: "Kernel throughput", Facts: caches, Charts: charts})
	}
	return sections
}

func writePage(w io.Writer, title string, sections []section) error {
	page, err := template.New("page").Funcs(template.FuncMap{"plain": terminal.Plain}).Parse(pageText)
	if err != nil {
		return err
	}
	return page.Execute(w, struct {
		Title    string
		Sections []section
	}{title, sections})
}
