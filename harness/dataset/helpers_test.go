package dataset

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/number"
)

func loadText[T simdsgd.Float](t testing.TB, text string, options Options) (*Set[T], error) {
	options.Stdin = strings.NewReader(text)
	return Load[T](t.Context(), "-", options)
}

func must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}

// shown returns the rows as LIBSVM with the source's own numbers, and " / " between them.
func shown[T simdsgd.Float](s *Set[T]) string {
	rows, asStored := make([]string, s.Matrix.Rows()), *s
	asStored.divisors = nil
	for i := range rows {
		x := make([]float64, s.Matrix.Columns())
		for j, v := range s.Matrix.Entries(i) {
			x[j] = float64(v)
		}
		rows[i] = fmt.Sprint(s.Matrix.Label(i))
		for column, v := range asStored.Weights(x) {
			if v != 0 {
				rows[i] += fmt.Sprintf(" %s:%v", column, T(v))
			}
		}
	}
	return strings.Join(rows, " / ")
}

// stored returns everything about a matrix that could change the bits of a run.
func stored[T simdsgd.Float](s *Set[T]) string {
	text := fmt.Append(nil, s.Sparse(), s.Nonzeros, s.columns)
	for i := range s.Matrix.Rows() {
		text = number.Append(append(text, '\n'), s.Matrix.Label(i))
		row := maps.Collect(s.Matrix.Entries(i))
		for _, j := range slices.SortedFunc(maps.Keys(row), func(a, b int) int { return cmp.Compare(s.columns[a], s.columns[b]) }) {
			text = number.Append(fmt.Appendf(text, " %d:", j), row[j])
		}
	}
	return string(text)
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error; want one with %q", parts)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("error %q lacks %q", err, part)
		}
	}
}

// reading is a text and the rows that it must give, as [shown] has them.
type reading struct {
	name, text, want string
	options          Options
}

func checkReadings(t *testing.T, readings []reading) {
	for _, r := range readings {
		t.Run(r.name, func(t *testing.T) {
			for _, r.options.Storage = range []Storage{StorageDense, StorageSparse} {
				set, err := loadText[float32](t, r.text, r.options)
				if err != nil {
					t.Fatal(err)
				}
				if got := shown(set); got != r.want {
					t.Errorf("%s:\n got %s\nwant %s", r.options.Storage, got, r.want)
				}
			}
		})
	}
}

// refusal is a text and the parts of its error, with | between them.
type refusal struct {
	name, text, want string
	options          Options
}

func checkRefusals(t *testing.T, refusals []refusal) {
	for _, r := range refusals {
		t.Run(r.name, func(t *testing.T) {
			_, err := loadText[float32](t, r.text, r.options)
			wantError(t, err, strings.Split("stdin: |"+r.want, "|")...)
		})
	}
}
