// Package report writes results: as tables for a terminal, as one self-contained HTML
// page, as a figure, and for other programs as JSON, CSV or the Go benchmark format.
//
// Whatever text came from a user's file stays text in all of them.
package report

import (
	"cmp"
	"encoding/csv"
	"errors"
	"io"

	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/internal/chart"
	"github.com/simdsgd/simdsgd/internal/content"
	"github.com/simdsgd/simdsgd/internal/document"
)

// Table writes a result file for a terminal. With full it shows every bound at every checkpoint,
// for the runs of the standard matrix too. It leaves out f.Warnings and each run's Data.Warnings, which belong on standard error.
func Table(w io.Writer, f *bench.File, full bool) error {
	return document.WriteText(w, content.Table(f, full)...)
}

// HTML writes a result file as one page that needs no network and runs no script.
func HTML(w io.Writer, f *bench.File) error {
	return document.WritePage(w, "SGD on "+cmp.Or(f.Machine.Name, f.Machine.CPU), content.Page(f)...)
}

// CompareTable writes comparisons against one base for a terminal: the answer, and
// a line for each workload of SGD, or for each of many files. With full it shows every timing.
func CompareTable(w io.Writer, comparisons []bench.Comparison, full bool) error {
	return document.WriteText(w, content.CompareTable(comparisons, full)...)
}

// CompareHTML writes comparisons against one base as a page like that of [HTML].
func CompareHTML(w io.Writer, comparisons []bench.Comparison) error {
	return document.WritePage(w, "SGD compared", content.ComparePage(comparisons)...)
}

var errNoCurves = errors.New("no run has a curve of its errors")

// Plot draws the convergence figure of each problem in f, two charts to a row. The format is svg, pdf or png.
func Plot(w io.Writer, f *bench.File, format string) error {
	charts := content.Figure(f.Runs)
	if len(charts) == 0 {
		return errNoCurves
	}
	return chart.WriteFigure(w, charts, format)
}

// CSV writes every curve and bound of f as one table, with a line for each value.
func CSV(w io.Writer, f *bench.File) error {
	records := content.CurveRecords(f.Runs)
	if len(records) == 1 {
		return errNoCurves
	}
	return csv.NewWriter(w).WriteAll(records)
}
