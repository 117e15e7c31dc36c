package report

import (
	"bytes"
	"errors"
	"io"
	"math"
	"os"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/perf/benchfmt"

	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/harness/bound"
)

func fixtureText(t testing.TB) []byte {
	t.Helper()
	text, err := os.ReadFile("../testdata/format1.json")
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func read(t *testing.T, text []byte) *bench.File {
	t.Helper()
	f, err := bench.ReadFile(bytes.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func written(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var text strings.Builder
	if err := write(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func checkMatches(t *testing.T, text string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile("(?m)" + pattern).MatchString(text) {
			t.Errorf("nothing matches %q in:\n%s", pattern, text)
		}
	}
}

func withItself(f *bench.File) []bench.Comparison {
	return []bench.Comparison{bench.Compare(bench.Named{Name: "a.json", File: f}, bench.Named{Name: "b.json", File: f})}
}

// leastFile has only the fields that every file of format 1 must have.
const leastFile = `{"format": 1, "machine": {"cpu": "Some CPU", "arch": "amd64", "kernel": "avx512"},
"runs": [{"data": {"name": "a9a", "rows": 32561, "nonzeros": 451592},
 "loss": "logistic", "lambda": 0.01, "step": 0.001, "steps": 1000000, "replicas": 8, "seed": 1,
 "order": "random", "precision": "f32", "kernel": "avx512", "status": "ok",
 "steps_per_second": {"median": 4e7, "low": 3.8e7, "high": 4.2e7},
 "objective": {"start": 0.69, "final": 0.38}, "optimum": {"value": 0.37, "error": 1e-15},
 "constants": {"L": 1.5, "mu": 0.01, "C": 3, "R": 2},
 "bounds": [{"name": "value", "verdict": "holds", "reason": "", "vacuous": true,
  "points": [{"step": 1000, "measured": 0.25, "margin": 0.01, "bound": 1234.5}]}]}]}`

func TestTable(t *testing.T) {
	const want = `Some CPU, amd64, best kernel avx512

a9a
  data       32,561 rows, 451,592 nonzeros
  problem    logistic loss, λ = 0.01
  SGD        8 replicas of 1,000,000 steps, step 0.001, random order, seed 1
  speed      40.00M steps/s ±5% with kernel avx512 in f32
             25 ns a step
  objective  0.69 at the start, 0.38 at the end; optimum 0.37, certified to 1e-15
  achieved   closed 96.9% of the starting gap
  constants  L = 1.5, μ = 0.01, C = 3, R = 2

         measured  ≤ bound
   step       gap    value
  1,000      0.25    1,230

  value  holds (vacuous)

How to read this
`
	if got := written(t, func(w io.Writer) error { return Table(w, read(t, []byte(leastFile)), false) }); !strings.HasPrefix(got, want) {
		t.Errorf("got:\n%s", got)
	}
}

func TestFixtureTable(t *testing.T) {
	checkMatches(t, written(t, func(w io.Writer) error { return Table(w, read(t, fixtureText(t)), true) }),
		`^  Dot +1,000 +[\d.]+ ns +±\d+%`, `× pure Go`, `of the read floor`, `measured +exact`, `^  diverged +replica`, `^  measured +slope`, `scaled down`)
}

const awkwardName = "<script>document.title='ran'</script> a/b\x1b[2J\n\t'.csv"

func awkwardFile(t *testing.T) *bench.File {
	f := read(t, fixtureText(t))
	f.Machine.CPU, f.Command = awkwardName, []string{"sgdbench", "run", awkwardName}
	for i := range f.Runs {
		f.Runs[i].Data.Name, f.Runs[i].Data.Notes = awkwardName, []string{awkwardName}
	}
	return f
}

func TestNamesStayText(t *testing.T) {
	f := awkwardFile(t)
	for name, write := range map[string]func(io.Writer) error{
		"table":      func(w io.Writer) error { return Table(w, f, true) },
		"comparison": func(w io.Writer) error { return CompareTable(w, withItself(f), true) },
	} {
		if text := written(t, write); strings.ContainsAny(text, "\x1b\t") || !strings.Contains(text, `a/b\x1b[2J\n\t'.csv`) {
			t.Errorf("%s:\n%s", name, text)
		}
	}
	if page := written(t, func(w io.Writer) error { return HTML(w, f) }); strings.Contains(page, "<script") || !strings.Contains(page, "&lt;script&gt;") {
		t.Error("the page does not escape the name")
	}
}

// TestEveryStringStaysText puts control characters in the values of each field in turn.
func TestEveryStringStaysText(t *testing.T) {
	const forged = `\u001b[2J\u009b\r\nBenchmarkForged 1 1 ns/op\n`
	text, fields := fixtureText(t), map[string]bool{}
	for _, match := range regexp.MustCompile(`"(\w+)": ?\[?"`).FindAllSubmatch(text, -1) {
		fields[string(match[1])] = true
	}
	if !fields["op"] || !fields["name"] || !fields["command"] {
		t.Fatalf("found only the fields %v", fields)
	}
	harmful := regexp.MustCompile(`[\x1b\x9b\r]|\nBenchmarkForged`)
	fields[`\w+`] = true // all at once
	for field := range fields {
		f := read(t, regexp.MustCompile(`"`+field+`": ?\[?"`).ReplaceAll(text, []byte("${0}"+forged)))
		for form, write := range forms(f) {
			if strings.HasSuffix(form, "HTML") && field != `\w+` {
				continue // pages are slow to draw, and one template writes all their text
			}
			if found := harmful.FindString(written(t, write)); found != "" {
				t.Errorf("%s has %q from the field %s", form, found, field)
			}
		}
	}
}

func forms(f *bench.File) map[string]func(io.Writer) error {
	return map[string]func(io.Writer) error{
		"Table":        func(w io.Writer) error { return Table(w, f, true) },
		"JSON":         func(w io.Writer) error { return JSON(w, f) },
		"HTML":         func(w io.Writer) error { return HTML(w, f) },
		"Benchfmt":     func(w io.Writer) error { return Benchfmt(w, f) },
		"CompareTable": func(w io.Writer) error { return CompareTable(w, withItself(f), true) },
		"CompareShort": func(w io.Writer) error { return CompareTable(w, withItself(f), false) },
		"Ranking":      func(w io.Writer) error { return CompareTable(w, append(withItself(f), withItself(f)...), false) },
		"CompareJSON":  func(w io.Writer) error { return CompareJSON(w, withItself(f)) },
		"CompareHTML":  func(w io.Writer) error { return CompareHTML(w, withItself(f)) },
	}
}

func TestBenchfmtReadsBack(t *testing.T) {
	f := awkwardFile(t)
	reader := benchfmt.NewReader(strings.NewReader(written(t, func(w io.Writer) error { return Benchfmt(w, f) })), "")
	next := func() *benchfmt.Result {
		for reader.Scan() {
			switch record := reader.Result().(type) {
			case *benchfmt.Result:
				return record
			case *benchfmt.SyntaxError:
				t.Fatal(record)
			}
		}
		t.Fatal("too few lines")
		return nil
	}
	for _, m := range f.Measurements() {
		for _, rate := range m.Rates {
			line := next()
			base, parts := line.Name.Parts()
			seconds, _ := line.Value("sec/op")
			steps, _ := line.Value("steps/s")
			if string(base) != m.Op || len(parts) != len(m.Settings)+1 || string(parts[len(parts)-1]) != "/kernel="+m.Kernel ||
				math.Abs(seconds*rate-1) > 1e-9 || m.Run != nil && steps != rate {
				t.Fatalf("%s at %v came back as %s %v", m.Name(), rate, line.Name, line.Values)
			}
		}
	}
	if units := reader.Units(); units.GetBetter("steps/s") != 1 || units.GetBetter("value/bound") != -1 {
		t.Errorf("units %v", units)
	}
}

// FuzzReports checks that any file which opens can be shown in every form.
func FuzzReports(f *testing.F) {
	f.Add([]byte(leastFile))
	f.Add([]byte(`{"format": 1, "runs": []}`))
	f.Add([]byte(`{"format": 1, "machine": {"ghz": 1e-300}, "method": {}, "runs": [{"loss": "l", "precision": "p", "kernel": "k", "status": "ok",
		"steps_per_second": {"median": 1e300}, "in_cache": {}, "all_cores": {"total_steps_per_second": {"median": 1, "low": 1, "high": 1}}}],
		"kernels": [{"op": "DenseStep", "precision": "p", "kernel": "k", "length": 1, "nanoseconds": [1]}]}`))
	f.Add([]byte(`{"format": 1, "method": {}, "runs": [{"loss": "l", "precision": "p", "kernel": "k", "status": "s", "replicas": 1,
		"ending": {"floors": [null], "mean_gaps": [0]}, "bounds": [{"name": "n", "verdict": "v", "points": [{}]}],
		"read_floor": {}, "pure_go": {}, "curve": [{"step": 1, "errors": {"gap": {"mean": 1e300, "low": null}}}]}],
		"kernels": [{"op": "o", "precision": "p", "kernel": "k", "length": 1, "nanoseconds": [1]}]}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		file, err := bench.ReadFile(bytes.NewReader(text))
		if err != nil {
			return
		}
		for _, write := range forms(file) {
			written(t, write)
		}
		read(t, []byte(written(t, func(w io.Writer) error { return JSON(w, file) })))
		for _, err := range []error{CSV(io.Discard, file), Plot(io.Discard, file, "svg")} {
			if err != nil && !errors.Is(err, errNoCurves) {
				t.Error(err)
			}
		}
	})
}

func TestBenchfmtGivesTheErrorOverItsBound(t *testing.T) {
	f := read(t, []byte(leastFile))
	f.Runs[0].Bounds[0].Slack = 4
	checkMatches(t, written(t, forms(f)["Benchfmt"]), ` 25 ns/op 4e\+07 steps/s 0.25 value/bound$`)
}

func TestComparisonSaysWhichIsFaster(t *testing.T) {
	file := func(rate float64) bench.Named {
		f := read(t, []byte(leastFile))
		f.Runs[0].StepsPerSecond.Samples = []float64{rate, rate + 1, rate + 2, rate + 3, rate + 4, rate + 5}
		return bench.Named{File: f}
	}
	for rate, want := range map[float64]string{2e6: `2\.00× .* faster +same$`, 5e5: `0\.50× .* slower +same$`} {
		comparisons := []bench.Comparison{bench.Compare(file(1e6), file(rate))}
		checkMatches(t, written(t, func(w io.Writer) error { return CompareTable(w, comparisons, false) }), want)
	}
}

// The error beside such a bound may be greater than it.
func TestUnjudgedBoundIsMarked(t *testing.T) {
	f := read(t, []byte(leastFile))
	f.Runs[0].Bounds[0].Quantity, f.Runs[0].Bounds[0].Points[0].Judged = bound.Gap, false
	checkMatches(t, written(t, forms(f)["Table"]), `^ +1,000 +0.25 +\(1,230\)$`, `leaves 1 checkpoint unjudged`, `^  \(bound\) +a bound that rounding`)
}
