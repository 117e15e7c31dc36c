package dataset

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/input"
	"github.com/simdsgd/simdsgd/internal/machine"
)

func compressed(c input.Compression, text string) string {
	var packed bytes.Buffer
	w := must(c.NewWriter(&packed))
	must(io.WriteString(w, text))
	must(0, w.Close())
	return packed.String()
}

func TestCompression(t *testing.T) {
	for _, c := range input.Compressions {
		packed := string(must(os.ReadFile("testdata/two.svm.bz2")))
		if c.NewWriter != nil {
			packed = compressed(c, "1 1:0.5 3:2\n-1 2:4\n")
			checkReadings(t, []reading{{name: c.Name + " NumPy", text: compressed(c, npyFile("'<f8'", "False", "(2, 2)", 1, 2, 0, 2)), want: "1 2:2 / 0 2:2"}})
		}
		checkReadings(t, []reading{
			{name: c.Name, text: packed, want: twoRows},
			{name: c.Name + " twice", text: packed + packed, want: twoRows + " / " + twoRows},
		})
		for length := 6; length < len(packed); length++ {
			_, err := loadText[float32](t, packed[:length], Options{})
			if err == nil || !strings.Contains(err.Error(), "line ") || !strings.Contains(err.Error(), c.Name+" data is cut off") {
				t.Errorf("%s cut to %d of %d bytes: %v", c.Name, length, len(packed), err)
			}
		}
	}
}

func TestSoundFilesAreNotCalledDamaged(t *testing.T) {
	const text = "1 1:0.5 3:2\n-1 2:4\n"
	gzipped, zeros := compressed(input.Compressions[0], text), strings.Repeat("\x00", 100_000)
	// A zstd frame of one raw block, with a window of 2 to the log bytes.
	zstdFrame := func(log byte) string {
		return string([]byte{0x28, 0xb5, 0x2f, 0xfd, 0, (log - 10) << 3, byte(len(text)<<3 | 1), 0, 0}) + text
	}
	checkReadings(t, []reading{
		{name: "padded gzip", text: gzipped + zeros, want: twoRows},
		{name: "padding between members", text: gzipped + zeros + gzipped + "\x00", want: twoRows + " / " + twoRows},
	})
	if machine.AvailableMemory() > 4<<30 && !testing.Short() {
		checkReadings(t, []reading{{name: "zstd --long=30", text: zstdFrame(30), want: twoRows}})
	}
	checkRefusals(t, []refusal{
		{name: "gzip and then text", text: gzipped + text, want: "gzip|damaged"},
		{name: "huge zstd window", text: zstdFrame(40), want: "window|zstd -d"},
		{name: "xz --delta", text: string(must(os.ReadFile("testdata/delta.svm.xz"))), want: "filter|xz -d"},
	})
}

func TestNames(t *testing.T) {
	if name := must(Load[float32](t.Context(), "testdata/two.svm.bz2", Options{})).Name; name != "two.svm.bz2" {
		t.Errorf("name %q", name)
	}
	_, err := Load[float32](t.Context(), "testdata/absent", Options{})
	if wantError(t, err, "testdata/absent: "); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("%v is not ErrNotExist", err)
	}
	_, err = Load[float32](t.Context(), "testdata", Options{})
	wantError(t, err, "testdata: ", "directory")
	_, err = Load[float32](t.Context(), "-", Options{Scale: "both"})
	wantError(t, err, "Options.Scale must be one of rows, columns")
}

// endless repeats a text for ever.
type endless struct {
	text string
	at   int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.at:])
	e.at = (e.at + n) % len(e.text)
	return n, nil
}

func TestMemoryLimit(t *testing.T) {
	options := Options{MemoryLimit: 1 << 20, Stdin: &endless{text: "1 1:1 2:1\n"}}
	if _, err := Load[float32](t.Context(), "-", options); !errors.Is(err, ErrTooLarge) {
		t.Errorf("an endless stream: %v", err)
	}
	bomb := filepath.Join(t.TempDir(), "bomb.gz")
	must(0, os.WriteFile(bomb, bytes.Repeat([]byte(compressed(input.Compressions[0], strings.Repeat("1 1:1\n", 1<<18))), 1000), 0o600))
	_, err := Load[float32](t.Context(), bomb, options)
	wantError(t, err, "needs about", "1.05 MB is available")

	// Dense rows would be faster here, but only sparse ones fit.
	text := strings.Repeat("1 1:1\n", 10_000)
	if must(loadText[float32](t, text, Options{})).Sparse() || !must(loadText[float32](t, text, Options{MemoryLimit: 600_000})).Sparse() {
		t.Error("the storage does not follow the memory")
	}
}

func TestLineLimit(t *testing.T) {
	if testing.Short() {
		t.Skip("takes hundreds of megabytes")
	}
	_, err := Load[float32](t.Context(), "-", Options{Stdin: io.MultiReader(strings.NewReader("1 1:1\n"), &endless{text: strings.Repeat("1", 4096)})})
	wantError(t, err, "line 2", "256 MiB")
}

// stalled cancels a load, and then blocks as a silent pipe does.
type stalled struct {
	cancel context.CancelFunc
	until  <-chan struct{}
}

func (s stalled) Read([]byte) (int, error) {
	s.cancel()
	<-s.until
	return 0, io.EOF
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := Load[float32](ctx, "-", Options{Stdin: stalled{cancel, t.Context().Done()}}); !errors.Is(err, context.Canceled) {
		t.Errorf("a blocked read: %v", err)
	}
	for _, name := range []string{"-", "dense:n=20000,d=500"} {
		ctx, cancel := context.WithCancel(t.Context())
		_, err := Load[float32](ctx, name, Options{Stdin: &endless{text: "1 1:1\n"}, Progress: func(string, int64, int64) { cancel() }})
		if !errors.Is(err, context.Canceled) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestProgress(t *testing.T) {
	last := map[string][2]int64{}
	must(Load[float32](t.Context(), "testdata/f8.npy", Options{Progress: func(phase string, done, total int64) { last[phase] = [2]int64{done, total} }}))
	if last["reading"] != [2]int64{200, 200} || last["storing"] != [2]int64{3, 3} {
		t.Errorf("progress ended at %v", last)
	}
}

func TestRowsFromMemory(t *testing.T) {
	const want = "1 0:1 2:3 / -1 2:5"
	labels := []float32{1, -1}
	if got := shown(must(FromDense("x", [][]float32{{1, 0, 3}, {0, 0, 5}}, labels, Options{}))); got != want {
		t.Errorf("dense: %s", got)
	}
	if got := shown(must(FromSparse("x", [][]int32{{2, 0}, {2}}, [][]float32{{3, 1}, {5}}, labels, Options{}))); got != want {
		t.Errorf("sparse: %s", got)
	}
	m := must(simdsgd.NewDenseMatrix[float32](2, 3))
	m.SetRow(0, []float32{1, 0, 3}, 1)
	m.SetRow(1, []float32{0, 0, 5}, -1)
	if set := must(FromMatrix[float32]("x", m)); shown(set) != want || set.Nonzeros != 3 || !set.Labels.Binary() {
		t.Errorf("matrix: %s, %d nonzeros", shown(set), set.Nonzeros)
	}

	_, err := FromDense("x", [][]float32{{1, 2}, {1}}, labels, Options{})
	wantError(t, err, "x: row 1", "1 values for 2 columns")
	_, err = FromDense("x", [][]float32{{1}, {float32(math.NaN())}}, labels, Options{})
	wantError(t, err, "row 1", "finite")
	_, err = FromDense("x", [][]float32{{1}}, labels, Options{})
	wantError(t, err, "2 labels")
	_, err = FromSparse("x", [][]int32{{0}, {-1}}, [][]float32{{1}, {1}}, labels, Options{})
	wantError(t, err, "row 1", "negative")
}

func TestPublicFiles(t *testing.T) {
	directory := filepath.Join("..", "..", "..", "shared", "data")
	if _, err := os.Stat(directory); err != nil {
		t.Skip("the public files are absent")
	}
	for _, f := range []struct {
		name              string
		options           Options
		rows              int
		columns, nonzeros int64
		labels            string
	}{
		{"heart_scale", Options{}, 270, 13, 3378, "-1 (150 rows), 1 (120 rows)"},
		{"a9a", Options{}, 32561, 123, 451592, "-1 (24,720 rows), 1 (7,841 rows)"},
		{"w8a", Options{}, 49749, 300, 579586, "-1 (48,270 rows), 1 (1,479 rows)"},
		{"agaricus.txt.train", Options{}, 6513, 126, 143286, "0 (3,373 rows), 1 (3,140 rows)"},
		{"small_train.dat", Options{}, 2000, 9947, 94790, "-1 (1,000 rows), 1 (1,000 rows)"},
		{"breast-cancer", Options{}, 683, 10, 6830, "2 (444 rows), 4 (239 rows)"},
		{"housing_scale", Options{}, 506, 13, 6578, "5 (2 rows), "},
		{"abalone.trn.bz2", Options{}, 4177, 8, 32080, "1 (1 row), "},
		{"categorical.data", Options{}, 7000, 8, 54154, "0 (5,731 rows), 1 (1,269 rows)"},
		{"winequality-red.csv", Options{Label: "quality"}, 1599, 11, 17457, "3 (10 rows), 4 (53 rows), 5 (681 rows)"},
		{"breast-cancer-wisconsin.data", Options{Missing: MissingZero}, 699, 10, 6974, "2 (458 rows), 4 (241 rows)"},
		{"ionosphere.csv", Options{Label: "35"}, 351, 34, 10513, `"b" (126 rows), "g" (225 rows)`},
		{"svmlight_classification.txt", Options{}, 6, 21, 7, "1 (2 rows), 2 (2 rows), 3 (1 row), 4 (1 row)"},
		{"svmlight_invalid_order.txt", Options{}, 1, 15, 3, "-1 (1 row)"},
	} {
		set := must(Load[float32](t.Context(), filepath.Join(directory, f.name), f.options))
		if set.Matrix.Rows() != f.rows || set.SourceColumns != f.columns || set.Nonzeros != f.nonzeros || !strings.HasPrefix(set.Labels.String(), f.labels) {
			t.Errorf("%s: %d × %d, %d nonzeros, labels %s", f.name, set.Matrix.Rows(), set.SourceColumns, set.Nonzeros, set.Labels)
		}
	}
	for name, want := range map[string]string{
		"tfranking_train.txt":          "line 1: index 17 is repeated",
		"svmlight_invalid.txt":         `line 1: the label "python"`,
		"svmlight_multilabel.txt":      `line 2: "1,0" is several labels`,
		"breast-cancer-wisconsin.data": "line 24, column 7",
		"winequality-red.csv":          `12 "quality"`,
		"ionosphere.csv":               "both the first and the last",
	} {
		_, err := Load[float32](t.Context(), filepath.Join(directory, name), Options{})
		wantError(t, err, name, want)
	}
}

// One nonzero in a row is worth 512 + 16 dense bytes, which are 128 columns and no more. In pure Go it is worth 8 + 2 columns.
func TestStorageFollowsTheWidth(t *testing.T) {
	widest := 128
	if simdsgd.Selected() == simdsgd.Go {
		widest = 10
	}
	for columns, sparse := range map[int]bool{widest: false, widest + 1: true} {
		var text []byte
		for column := range columns {
			text = fmt.Appendf(text, "1 %d:1\n", column+1)
		}
		if set := must(loadText[float32](t, string(text), Options{})); set.Sparse() != sparse {
			t.Errorf("%d columns: sparse is %v", columns, set.Sparse())
		}
	}
}

func TestReadingHoldsTheGivenOptions(t *testing.T) {
	set := must(loadText[float32](t, "1 1:1 2:1 3:1\n", Options{Intercept: true, Scale: ScaleRows, Drop: []string{"3", "2"}}))
	if want := map[string]string{"intercept": "true", "scale": "rows", "drop": "2,3"}; !maps.Equal(set.Reading, want) {
		t.Errorf("got %v, want %v", set.Reading, want)
	}
}

func TestScaleWarningNeedsAQuarterOfTheColumns(t *testing.T) {
	for text, warnings := range map[string]int{"1 1:1 2:100 3:100 4:100\n": 1, "1 1:1 2:100 3:100 4:100 5:100\n": 0} {
		if set := must(loadText[float32](t, text, Options{})); len(set.Warnings) != warnings {
			t.Errorf("%q: warnings %q", text, set.Warnings)
		}
	}
}

func TestClassNames(t *testing.T) {
	if got := must(loadText[float32](t, "Yes 1:1\nno 1:2\nYES 1:3\n", Options{})).Labels.String(); got != `"no" (1 row), "Yes" (2 rows)` {
		t.Errorf("the labels take %s; want their first spellings", got)
	}
	set := must(FromDense("x", [][]float32{{1}, {2}, {3}}, []float32{0.1, 0.2, 0.3}, Options{Positive: "0.2"}))
	if got := shown(set); got != "-1 0:1 / 1 0:2 / -1 0:3" {
		t.Errorf("a float32 label as the positive one: %s", got)
	}
}

// Sparse columns are stored from the most frequent down, and each must keep its own divisor.
func TestWeightsApplyToTheUnscaledValues(t *testing.T) {
	for _, storage := range []Storage{StorageDense, StorageSparse} {
		set := must(loadText[float32](t, "1 1:8 2:1\n-1 2:-2\n1\n", Options{Scale: ScaleColumns, Intercept: true, Storage: storage}))
		got := map[string]float64{}
		for column, weight := range set.Weights([]float64{1, 1, 1}) {
			got[column.String()] = weight
		}
		if want := map[string]float64{"1": 0.125, "2": 0.5, "intercept": 1}; !maps.Equal(got, want) {
			t.Errorf("%s: weights %v, want %v", storage, got, want)
		}
	}
}
