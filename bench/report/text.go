package report

import (
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/harness/selftest"
	"github.com/simdsgd/simdsgd/internal/terminal"
)

// Table writes a result file for a terminal. With full it shows every bound at
// every checkpoint, for the runs of the standard matrix too. The file's [Warnings]
// are left to the caller, for standard error.
func Table(w io.Writer, f *bench.File, full bool) error {
	sections := []section{{Title: machineLine(f.Machine), Facts: slices.Concat(statusFacts(f), methodFacts(f))}}
	if f.Method != nil {
		sections = append(append(sections, sgdSections(f)...), sizeSection(f), kernelSection(f))
	}
	detailed := f.Method == nil || full
	if detailed {
		sections = append(sections, runSections(f.Runs, full)...)
	}
	return writeText(w, slices.Concat(sections, lawSections(f.Runs), []section{glossary(f.Runs, full, detailed)}))
}

// CompareTable writes comparisons against one base for a terminal: the answer, and
// a line for each workload of SGD, or for each of many files. With full it shows every timing.
func CompareTable(w io.Writer, comparisons []bench.Comparison, full bool) error {
	sections := answerSections(comparisons, full)
	if full {
		for _, c := range comparisons {
			sections = append(sections, comparisonSections(c)...)
		}
	}
	return writeText(w, append(sections, comparisonGlossary()))
}

// Machine writes all that a result file records of a machine.
func Machine(w io.Writer, m bench.Machine) error {
	return writeText(w, []section{{Title: m.CPU, Facts: machineFacts(m)}})
}

// Selftest writes the outcome of each check on each instruction set.
func Selftest(w io.Writer, m bench.Machine, outcomes []selftest.Outcome) error {
	return writeText(w, []section{selftestSection(m, outcomes)})
}

const (
	indent    = "  "
	textWidth = 100
)

func writeText(w io.Writer, sections []section) error {
	var blocks []string
	for _, s := range sections {
		parts := []string{when(s.Lead != "", strings.Join(terminal.Wrap(terminal.Plain(s.Lead), textWidth), "\n")+"\n"), factsText(s.Facts), gridText(s.Grid), factsText(s.Notes)}
		if block := when(s.Title != "", terminal.Plain(s.Title)+"\n") + join("\n", parts...); block != "" {
			blocks = append(blocks, block)
		}
	}
	_, err := io.WriteString(w, strings.Join(blocks, "\n"))
	return err
}

func factsText(facts []fact) string {
	margin := 0
	for _, f := range facts {
		margin = max(margin, width(f.Label))
	}
	var text strings.Builder
	for _, f := range facts {
		label := terminal.Plain(f.Label)
		for _, line := range terminal.Wrap(terminal.Plain(f.Text), max(40, textWidth-margin-2*len(indent))) {
			text.WriteString(indent + label + pad(label, margin) + when(margin > 0, indent) + line + "\n")
			label = ""
		}
	}
	return text.String()
}

// gridText aligns labels to the left and figures to the right, which text/tabwriter cannot do in one table.
func gridText(g grid) string {
	if len(g.Rows) == 0 {
		return ""
	}
	rows := slices.Concat(g.Head, g.Rows)
	widths := map[int]int{}
	for _, row := range rows {
		for j, cell := range row {
			widths[j] = max(widths[j], width(cell))
		}
	}
	var text strings.Builder
	for _, row := range rows {
		line := ""
		for j, cell := range row {
			if j < g.Labels {
				line += indent + terminal.Plain(cell) + pad(cell, widths[j])
			} else {
				line += indent + pad(cell, widths[j]) + terminal.Plain(cell)
			}
		}
		text.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return text.String()
}

func width(text string) int { return utf8.RuneCountInString(terminal.Plain(text)) }

func pad(text string, to int) string { return strings.Repeat(" ", to-width(text)) }
