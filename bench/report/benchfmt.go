package report

import (
	"io"
	"reflect"

	"golang.org/x/perf/benchfmt"

	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/internal/metric"
	"github.com/simdsgd/simdsgd/internal/terminal"
)

// Benchfmt writes a line in the Go benchmark format for each sample in f, with
// the names, units and configuration that go test -bench prints.
func Benchfmt(w io.Writer, f *bench.File) error {
	if _, err := io.WriteString(w, metric.UnitLines()); err != nil {
		return err
	}
	var config []benchfmt.Config
	for _, c := range [][2]string{{"goos", f.Machine.OS}, {"goarch", f.Machine.Arch}, {"pkg", reflect.TypeFor[bench.File]().PkgPath()}, {"cpu", f.Machine.CPU}} {
		config = append(config, benchfmt.Config{Key: c[0], Value: []byte(terminal.Plain(c[1])), File: true})
	}
	writer := benchfmt.NewWriter(w)
	for _, m := range f.Measurements() {
		for _, rate := range m.Rates {
			line := benchfmt.Result{Config: config, Name: benchfmt.Name(m.Name()), Iters: 1, Values: metric.Of(m, rate)}
			if err := writer.Write(&line); err != nil {
				return err
			}
		}
	}
	return nil
}
