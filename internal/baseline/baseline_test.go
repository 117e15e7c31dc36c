package baseline

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/dataset"
	"github.com/simdsgd/simdsgd/harness/sgd"
	"github.com/simdsgd/simdsgd/internal/rows/abi"
	"github.com/simdsgd/simdsgd/internal/timing"
)

func load(t *testing.T, spec string) simdsgd.Matrix[float32] {
	t.Helper()
	set, err := dataset.Load[float32](t.Context(), spec, dataset.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return set.Matrix
}

func planOn(m simdsgd.Matrix[float32]) sgd.Plan[float32] {
	return sgd.Plan[float32]{
		Config: simdsgd.Config{Loss: simdsgd.Logistic()}, Kernels: simdsgd.Best[float32](),
		Matrix: m, Schemes: []simdsgd.Scheme{{Step: 0.1}}, Order: sgd.Random,
	}
}

func TestFewRowsFitTheCacheAndAreTypical(t *testing.T) {
	m := load(t, "sparse:n=3000,d=1000000,nnz=40,zipf=0,spread=0.8")
	table, read := fewRows(m), m.RowReader()
	lines, elements := map[int32]bool{}, 0
	for _, row := range table {
		index, _ := read(int(row))
		elements += len(index)
		for _, column := range index {
			lines[column/16] = true
		}
	}
	if mean := float64(elements) / float64(len(table)); math.Abs(mean/40-1) > 0.1 || abi.LineBytes*len(lines) > cacheBytes {
		t.Errorf("the rows have %v elements on average, in %d lines of weights", mean, len(lines))
	}

	// Steps on them leave all other weights alone.
	r, err := planOn(m).NewReplica(0)
	if err != nil {
		t.Fatal(err)
	}
	r.StepOn(table)
	for column, weight := range r.Weights(0, nil) {
		if weight != 0 && !lines[int32(column/16)] {
			t.Fatalf("column %d has moved", column)
		}
	}
	if r.Updates() != r.Lap() {
		t.Errorf("it took %d steps", r.Updates())
	}
}

func TestFewRowsOfDenseData(t *testing.T) {
	for spec, want := range map[string]int{"dense:n=1,d=3": 1, "dense:n=300,d=1024": 31, "dense:n=9,d=50000": minRows, "dense:n=999,d=2": 256} {
		if rows := slices.Compact(slices.Sorted(slices.Values(fewRows(load(t, spec))[:]))); len(rows) != want {
			t.Errorf("%s: %d rows, want %d", spec, len(rows), want)
		}
	}
}

func TestTunePrefetch(t *testing.T) {
	for _, c := range []struct {
		name  string
		bytes int64
		took  map[float64]time.Duration // a lap takes 100 µs at any other scale
		want  float64
	}{
		{"a small gain", 1 << 30, map[float64]time.Duration{2: 97}, 1},
		{"a loss", 1 << 30, map[float64]time.Duration{2: 150}, 1},
		{"two clear gains", 1 << 30, map[float64]time.Duration{0.5: 70, 4: 80}, 0.5},
		{"rows in the cache", 1 << 10, map[float64]time.Duration{2: 50}, 1},
	} {
		scale := 0.0
		lap := func() (int64, time.Duration) {
			if took, ok := c.took[scale]; ok {
				return 1, took * time.Microsecond
			}
			return 1, 100 * time.Microsecond
		}
		team := Team{steps: []timing.Lap{lap}, setPrefetch: func(s float64) { scale = s }, bytes: c.bytes}
		if got, err := team.TunePrefetch(t.Context()); err != nil || got != c.want || scale != c.want {
			t.Errorf("%s: chose %v and left %v, with the error %v", c.name, got, scale, err)
		}
	}
}

func TestANoisyGainDoesNotWin(t *testing.T) {
	tasks := []*timing.Task{{Rates: []float64{10, 11, 10, 9, 10, 10}}, {Rates: []float64{20, 20, 9, 20, 20, 20}}}
	if got := clearWinner(tasks); got != 0 {
		t.Errorf("task %d won", got)
	}
}

func TestPrefetchChangesNoResult(t *testing.T) {
	for _, spec := range []string{"dense:n=100,d=70", "dense:n=20,d=3000", "sparse:n=200,d=5000,nnz=30,spread=0.8"} {
		m := load(t, spec)
		var want []float64
		for _, scale := range prefetchScales {
			m.SetPrefetch(scale)
			r, err := planOn(m).NewReplica(0)
			if err != nil || r.Advance(t.Context(), 500) != nil {
				t.Fatal(err)
			}
			if want == nil {
				want = r.Weights(0, nil)
			}
			if !slices.Equal(r.Weights(0, nil), want) {
				t.Errorf("%s: other weights at the scale %v", spec, scale)
			}
		}
	}
}
