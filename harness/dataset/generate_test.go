package dataset

import (
	"bytes"
	"errors"
	"hash/crc32"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// The checksums pin the generators: results that users have stored name their data only by these strings.
// Every architecture runs this test, and must give the same bits.
func TestGeneratorsAreReproducible(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for generator, want := range map[string]uint32{
		"dense:n=3000,d=51": 0xb017bf43,
		"dense:n=200,d=20,cond=1000,noise=0.1,labels=real,seed=7": 0x6cf7e35c,
		"sparse:n=5000,d=9000,nnz=30":                             0xdfb3feb6,
		"sparse:n=5000,d=9000,nnz=30,spread=0":                    0xdfb3feb6,
		"sparse:n=2000,d=300,nnz=30,spread=1.5":                   0x9e0762a3,
		"sparse:n=200,d=500,nnz=9,zipf=1.3,values=ones":           0x9eea9a16,
	} {
		for _, threads := range []int{1, 5} {
			runtime.GOMAXPROCS(threads)
			set := must(Load[float64](t.Context(), generator, Options{Storage: StorageSparse}))
			if got := crc32.ChecksumIEEE([]byte(stored(set))); got != want {
				t.Errorf("%s on %d threads: checksum %#x, want %#x", generator, threads, got, want)
			}
		}
	}
}

func TestGeneratedRows(t *testing.T) {
	for generator, nonzeros := range map[string]int{
		"dense:n=500,d=1":                     1,
		"dense:n=500,d=33,cond=1e12":          33,
		"sparse:n=500,d=100000,nnz=7":         7,
		"sparse:n=500,d=200,nnz=200,zipf=10":  200,
		"sparse:n=500,d=1,nnz=1":              1,
		"sparse:n=500,d=300,nnz=150,zipf=0.5": 150,
	} {
		set := must(Load[float64](t.Context(), generator, Options{}))
		if !set.Labels.Binary() || set.Nonzeros != 500*int64(nonzeros) {
			t.Errorf("%s: labels %s, %d nonzeros", generator, set.Labels, set.Nonzeros)
		}
		for i := range set.Matrix.Rows() {
			squares, n := 0.0, 0
			for _, v := range set.Matrix.Values(i) {
				if squares += v * v; float32(v) != 0 {
					n++
				}
			}
			if n != nonzeros || math.Abs(squares-1) > 1e-14 {
				t.Fatalf("%s: row %d has %d nonzeros and squared norm %v", generator, i, n, squares)
			}
		}
	}
}

func TestConditioning(t *testing.T) {
	m := must(Load[float64](t.Context(), "dense:n=5000,d=100,cond=50", Options{})).Matrix
	var first, last float64
	for i := range m.Rows() {
		row := m.Values(i)
		first, last = first+row[0]*row[0], last+row[99]*row[99]
	}
	if ratio := first / last; ratio < 45 || ratio > 55 {
		t.Errorf("the variances differ %v times", ratio)
	}
}

func TestWrittenFilesReadBack(t *testing.T) {
	for _, generator := range []string{"dense:n=700,d=60,labels=real", "sparse:n=300,d=2000,nnz=5", "sparse:n=50,d=30,nnz=3,values=ones", "sparse:n=300,d=40,nnz=9,spread=2"} {
		wide, narrow := must(Load[float64](t.Context(), generator, Options{})), must(Load[float32](t.Context(), generator, Options{}))
		for _, name := range []string{"x.svm", "x.CSV", "x.tsv.gz", "x.zst"} {
			var file bytes.Buffer
			must(0, wide.Write(t.Context(), &file, name))
			if stored(must(loadText[float64](t, file.String(), Options{}))) != stored(wide) {
				t.Errorf("%s as %s differs in float64", generator, name)
			}
			if stored(must(loadText[float32](t, file.String(), Options{}))) != stored(narrow) {
				t.Errorf("%s as %s differs in float32", generator, name)
			}
		}
	}
}

func TestWrite(t *testing.T) {
	set := must(loadText[float32](t, "2 0:0.1 3:2e-7\n4 3:1500000\n", Options{Intercept: true, Storage: StorageSparse}))
	for name, want := range map[string]string{
		"-":    "2 1:0.1 4:2e-07 5:1\n4 4:1500000 5:1\n",
		".csv": "x1,x2,x3,x4,x5,label\n0.1,0,0,2e-07,1,2\n0,0,0,1500000,1,4\n",
	} {
		var file strings.Builder
		if err := set.Write(t.Context(), &file, name); err != nil || file.String() != want {
			t.Errorf("%s: %q, %v", name, file.String(), err)
		}
	}
	wantError(t, CheckWritable("x.bz2"), "bzip2")
	wantError(t, CheckWritable("x.npy"), ".npy")
}

func TestGeneratorRefusals(t *testing.T) {
	for generator, want := range map[string]string{
		"dense:":                         "n is missing",
		"sparse:n=5,d=5":                 "nnz is missing",
		"dense:n=0,d=5":                  "n must be a number from 1",
		"dense:n=2.5,d=5":                "whole number",
		"dense:n=5,d=5,noise=nan":        "noise must be",
		"dense:n=5,d=5,nnz=2":            `unknown key "nnz"`,
		"dense:n=5,d=5,spread=1":         `unknown key "spread"`,
		"sparse:n=5,d=5,nnz=1,spread=-1": "spread must be",
		"dense:n=5,d=5,n=6":              "twice",
		"dense:n=5,d=5,seed=-1":          "seed must be",
		"sparse:n=5,d=5,nnz=6":           "more than d=5",
		"sparse:n=5,d=5,nnz=1,values=up": "real or ones",
		"dense:n=1e9,d=1e5":              "needs 400 TB",
	} {
		_, err := Load[float32](t.Context(), generator, Options{})
		wantError(t, err, generator, want)
	}
	if _, err := Load[float32](t.Context(), "sparse:n=2e9,d=2e9,nnz=2e9", Options{}); !errors.Is(err, ErrTooLarge) {
		t.Errorf("the largest generator: %v", err)
	}
}

func TestSizeOf(t *testing.T) {
	// The size is that of the rows before they are packed, which saves a quarter of the sparse ones with 16-bit indices.
	for generator, least := range map[string]float64{"dense:n=100,d=50": 0.99, "sparse:n=2000,d=1000,nnz=5,zipf=0": 0.7} {
		size, set := must(SizeOf[float32](generator)), must(Load[float32](t.Context(), generator, Options{}))
		share := float64(set.Matrix.Bytes()) / size
		if !(share >= least && share <= 1) {
			t.Errorf("%s: %v bytes, but it takes %d", generator, size, set.Matrix.Bytes())
		}
	}
}

// The search for the columns that occur stops once it has found them all, which takes some of these many blocks.
func TestGeneratorsStoreTheColumnsThatOccur(t *testing.T) {
	for _, generator := range []string{"sparse:n=30000,d=3000,nnz=30", "sparse:n=30000,d=3000,nnz=30,zipf=1.7"} {
		// Scaling the columns takes a look at every value.
		got, want := must(Load[float32](t.Context(), generator, Options{})), must(Load[float32](t.Context(), generator, Options{Scale: ScaleColumns}))
		if !slices.Equal(got.columns, want.columns) || got.Nonzeros != want.Nonzeros {
			t.Errorf("%s: %d columns, want %d", generator, len(got.columns), len(want.columns))
		}
	}
}
