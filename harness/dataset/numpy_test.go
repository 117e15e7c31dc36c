package dataset

import (
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func npyFile(dtype, fortran, shape string, values ...float64) string {
	header := fmt.Sprintf("{'descr': %s, 'fortran_order': %s, 'shape': %s, }\n", dtype, fortran, shape)
	file := binary.LittleEndian.AppendUint16([]byte("\x93NUMPY\x01\x00"), uint16(len(header)))
	return string(must(binary.Append(append(file, header...), binary.LittleEndian, values)))
}

// The files were written by NumPy itself.
func TestNumPy(t *testing.T) {
	const want = "1 1:3 / 0 1:4 2:7 / 1 1:5 2:2"
	for _, name := range []string{"f8", "f2", "f4-big-endian", "i8-fortran", "u1"} {
		path := filepath.Join("testdata", name+".npy")
		if got := shown(must(Load[float64](t.Context(), path, Options{}))); got != want {
			t.Errorf("%s: %s", name, got)
		}
		checkReadings(t, []reading{{name: name, text: string(must(os.ReadFile(path))), want: want}})
	}
	checkReadings(t, []reading{{"NaN", npyFile("'<f8'", "False", "(2, 2)", 1, math.NaN(), 0, 4), "1 2:4 / 0 2:4", Options{Missing: MissingMean}}})
}

func TestNumPyOfManyChunks(t *testing.T) {
	const n = 100_000
	byRow, byColumn := make([]float64, 3*n), make([]float64, 3*n)
	for k := range byRow {
		byRow[k], byColumn[k%3*n+k/3] = float64(k), float64(k)
	}
	for fortran, values := range map[string][]float64{"False": byRow, "True": byColumn} {
		path := filepath.Join(t.TempDir(), "x.npy")
		if err := os.WriteFile(path, []byte(npyFile("'<f8'", fortran, fmt.Sprintf("(%d, 3)", n), values...)), 0o600); err != nil {
			t.Fatal(err)
		}
		m := must(Load[float64](t.Context(), path, Options{Label: "1"})).Matrix
		for i := range n {
			if m.Label(i) != byRow[3*i] || !slices.Equal(m.Values(i), byRow[3*i+1:3*i+3]) {
				t.Fatalf("fortran_order %s: row %d is %v, %v", fortran, i, m.Label(i), m.Values(i))
			}
		}
	}
}

var numpyRefusals = []refusal{
	{name: "cut off", text: npyFile("'<f8'", "False", "(2, 2)", 1, 2, 3), want: "cut off"},
	{name: "cut off by column", text: npyFile("'<f8'", "True", "(2, 2)"), want: "cut off"},
	{name: "no header", text: "\x93NUMPY\x01\x00\x10\x00{", want: "header"},
	{name: "two arrays", text: npyFile("'<f8'", "False", "(2, 2)", 1, 2, 0, 2, 9), want: "more follows"},
	{name: "too long by column", text: npyFile("'<f8'", "True", "(2, 2)", 1, 0, 2, 2, 9), want: "more follows|(2, 2)"},
	{name: "erased by f32", text: npyFile("'<f8'", "False", "(3, 2)", 18e11, 1, 18e11+1, 0, 18e11+2, 1), want: "column 1|f64"},
	{name: "vector", text: npyFile("'<f8'", "False", "(2,)", 1, 2), want: "(2,)"},
	{name: "objects", text: npyFile("'|O'", "False", "(1, 2)"), want: "type|float64"},
	{name: "NaN", text: npyFile("'<f8'", "False", "(2, 2)", 1, 2, 0, math.NaN()), want: "row 2, column 2|Options.Missing"},
	{name: "beyond f32", text: npyFile("'<f8'", "False", "(2, 2)", 1, 1e39, 0, 1), want: "row 1, column 2|f64"},
	{name: "beyond memory", text: npyFile("'<f8'", "True", "(2000000000, 4000000)"), want: "not enough memory"},
}

func TestNumPyRefusals(t *testing.T) { checkRefusals(t, numpyRefusals) }

func TestNumPyFileMustFitItsShape(t *testing.T) {
	for _, fortran := range []string{"False", "True"} {
		for values, want := range map[int]string{5: "cut off", 7: "more follows"} {
			path := filepath.Join(t.TempDir(), "x.npy")
			must(0, os.WriteFile(path, []byte(npyFile("'<f8'", fortran, "(3, 2)", slices.Repeat([]float64{1}, values)...)), 0o600))
			_, err := Load[float32](t.Context(), path, Options{Label: "1"})
			wantError(t, err, want)
		}
	}
}
