package dataset

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func utf16(text string) string {
	return must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text))
}

const twoRows = "1 1:0.5 3:2 / -1 2:4"

var libsvmReadings = []reading{
	{name: "plain", text: "1 1:0.5 3:2\n-1 2:4\n", want: twoRows},
	{name: "no last line break", text: "+1 1:0.5 3:2\n-1 2:4", want: twoRows},
	{name: "CRLF", text: "1 1:0.5 3:2\r\n-1 2:4\r\n\x1a", want: twoRows},
	{name: "CR", text: "1 1:0.5 3:2\r-1 2:4", want: twoRows},
	{name: "byte-order mark", text: "\ufeff1 1:0.5 3:2\n-1 2:4\n", want: twoRows},
	{name: "UTF-16", text: utf16("1 1:0.5 3:2\r\n-1 2:4\r\n"), want: twoRows},
	{name: "blanks", text: "\n  1.0\t1:0.5 \t 3:2 \n \n-1  2:4 \n\n", want: twoRows},
	{name: "comments", text: "# a, b\n1 qid:9007199254740993 1:0.5 3:2 # 7:1\n#\n-1 2:4#x\n", want: twoRows},
	{name: "spellings", text: "1e0 1:.5 3:+2.\n-1 02:40E-1\n", want: twoRows},
	{name: "unsorted", text: "1 3:2 1:0.5\n-1 2:4\n", want: twoRows},
	{name: "stored zeros", text: "1 1:0.5 2:0 3:2\n-1 2:4 9:-0.0\n", want: twoRows},
	{name: "words", text: "g 1:0.5 3:2\nb 2:4\n", want: twoRows},
	{name: "index 0", text: "1 0:1 2:3\n", want: "1 0:1 2:3"},
	{name: "lowest index 5", text: "1 5:1 7:3\n", want: "1 5:1 7:3"},
	{name: "hashed", text: "1 2147483648:1 4294967295:2\n-1 7:1\n", want: "1 2147483648:1 4294967295:2 / -1 7:1"},
	{name: "no features", text: "1\n-1 2:4\n1 \n", want: "1 / -1 2:4 / 1"},
	{name: "squares overflow", text: "1 1:2e19\n-1 1:1\n", want: "1 1:2e+19 / -1 1:1"},
	{"drop", "1 1:1 2:2 3:3 5:5\n", "1 5:5", Options{Drop: []string{"1", "2-4"}}},
	{"positive", "1 1:1\n2 1:2\n3.0 1:3\n", "-1 1:1 / -1 1:2 / 1 1:3", Options{Positive: "3"}},
	{"positive among words and numbers", "0 1:1\nworm 1:2\n", "-1 1:1 / 1 1:2", Options{Positive: "worm"}},
	{"scale rows", "1 1:0x3p100 2:0x4p100\n-1\n", "1 1:0.6 2:0.8 / -1", Options{Scale: ScaleRows}},
	{"scale columns", "1 1:-8 2:1\n-1 1:2\n", "1 1:-1 2:1 / -1 1:0.25", Options{Scale: ScaleColumns}},
	{"intercept", "1 1:3 2:4\n-1\n", "1 1:0.6 2:0.8 intercept:1 / -1 intercept:1", Options{Intercept: true, Scale: ScaleRows}},
	{"missing drop", "1 1:nan 2:1\n-1 1:2\n", "-1 1:2", Options{Missing: MissingDrop}},
	{"missing mean", "1 900000:nan\n-1 900000:2\n1\n", "1 900000:1 / -1 900000:2 / 1", Options{Missing: MissingMean}},
}

func TestLIBSVM(t *testing.T) { checkReadings(t, libsvmReadings) }

var libsvmRefusals = []refusal{
	{name: "repeated", text: "1 1:1\n1 2:1 2:3\n", want: "line 2|index 2 is repeated"},
	{name: "repeated zero", text: "1 2:0 5:1 2:3\n", want: "line 1|index 2 is repeated"},
	{name: "nan", text: "1 1:nan\n", want: "line 1|not a finite number"},
	{name: "inf", text: "1 1:inf\n", want: "line 1|not a finite number"},
	{name: "beyond f32", text: "1 1:1\n1 1:1e39\n", want: "line 2|f64"},
	{name: "beyond f64", text: "1 1:1e999\n", want: "line 1|too large"},
	{name: "no value", text: "1 1:\n", want: "line 1|index 1 has no value"},
	{name: "word for index", text: "1 a:1\n", want: `line 1|"a:1"|whole number`},
	{name: "negative index", text: "1 -1:1\n", want: "line 1|whole number"},
	{name: "index too high", text: "1 4294967296:1\n", want: "line 1|4294967295"},
	{name: "no colon", text: "1 1:1\n1 1:2 7\n", want: "line 2|index:value"},
	{name: "decimal comma", text: "1 1:0,5\n", want: `line 1|"0,5" is not a number`},
	{name: "several labels", text: "1,2 1:1\n", want: "line 1|several labels"},
	{name: "no label", text: "1 1:1\n 2:3 4:1\n", want: "line 2|no label"},
	{name: "label nan", text: "nan 1:1\n", want: "line 1|label"},
	{name: "word among numbers", text: "1 1:1\nl 1:2\n", want: `line 2|"l"`},
	{name: "three words", text: "a 1:1\nb 1:2\nc 1:1\nc\n", want: `"c" (2 rows)|Options.Positive`},
	{name: "empty", text: "", want: "no rows"},
	{name: "only comments", text: "# nothing\n\n", want: "no rows"},
	{name: "all rows empty", text: "1\n-1 1:0\n", want: "every row is empty"},
	{name: "binary", text: "\x7fELF\x00\x01", want: "zero byte"},
	{name: "zip", text: "PK\x03\x04\x00", want: "zip archive"},
	{"unknown positive", "1 1:1\n2 1:1\n", `"3"|1 (1 row), 2 (1 row)`, Options{Positive: "3"}},
	{"label column", "1 1:1\n", "Options.Label", Options{Label: "2"}},
}

func TestLIBSVMRefusals(t *testing.T) { checkRefusals(t, libsvmRefusals) }

func TestEarliestFaultIsNamed(t *testing.T) {
	good := strings.Repeat("1 1:0.25 2:0.5\n", 40_000)
	_, err := loadText[float32](t, good+"1 x\n"+strings.Repeat("1 y\n", 200_000), Options{})
	wantError(t, err, "line 40001:")
}

func TestLongLine(t *testing.T) {
	pairs := 900_000 // over 10 MB
	if testing.Short() {
		pairs /= 10
	}
	text := []byte("1")
	for index := range pairs {
		text = fmt.Appendf(text, " %d:0.125", index+1)
	}
	set := must(loadText[float32](t, string(text)+"\n-1 1:1\n", Options{}))
	if set.Matrix.Rows() != 2 || set.Nonzeros != int64(pairs)+1 {
		t.Errorf("%d rows, %d nonzeros", set.Matrix.Rows(), set.Nonzeros)
	}
}

func TestSparseColumnsFallInFrequency(t *testing.T) {
	set := must(loadText[float32](t, "1 3:2 2147483648:1\n1 7:1 9:1 2147483648:1\n1 9:1 2147483648:1\n", Options{Storage: StorageSparse}))
	if want := []int64{2147483648, 9, 3, 7}; !slices.Equal(set.columns, want) || set.Matrix.Columns() != 4 {
		t.Errorf("columns %v, want %v", set.columns, want)
	}
}

func TestManyHashedIndices(t *testing.T) {
	var text []byte
	for i := range uint32(60_000) {
		text = fmt.Appendf(text, "1 %d:%d\n", i%5000*858_993, i%5000+1)
	}
	set := must(loadText[float32](t, string(text), Options{}))
	if set.Matrix.Columns() != 5000 {
		t.Errorf("%d columns", set.Matrix.Columns())
	}
	for i := range set.Matrix.Rows() {
		for j, v := range set.Matrix.Entries(i) {
			if set.Column(j).Number != int64(v-1)*858_993 {
				t.Fatalf("row %d has %v in column %v", i, v, set.Column(j))
			}
		}
	}
}

func TestTwoClasses(t *testing.T) {
	for _, pair := range [][2]string{{"0", "1"}, {"1", "2"}, {"2.0", "4.0"}, {"-1", "+1"}, {"9", "10"}, {"b", "g"}} {
		set := must(loadText[float64](t, fmt.Sprintf("%s 1:1\n%s 1:2\n%[1]s 1:3\n", pair[1], pair[0]), Options{}))
		asRead := shown(set)
		if err := set.UseLabels(true); err != nil || shown(set) != "1 1:1 / -1 1:2 / 1 1:3" {
			t.Errorf("%v: %s, %v", pair, shown(set), err)
		}
		positive, _, _ := strings.Cut(set.Labels.Signs(), "(2 rows)")
		if !strings.Contains(positive, strings.TrimSuffix(strings.TrimPrefix(pair[1], "+"), ".0")) {
			t.Errorf("%v: %s", pair, set.Labels.Signs())
		}
		if err := set.UseLabels(false); err != nil || shown(set) != asRead {
			t.Errorf("%v: labels came back as %s, %v", pair, shown(set), err)
		}
	}
}

func TestOtherThanTwoClasses(t *testing.T) {
	set := must(loadText[float64](t, "1 1:1\n+1 1:1\n1.0 1:1\n2 1:1\n3 1:1\n", Options{}))
	wantError(t, set.UseLabels(true), "1 (3 rows), 2 (1 row), 3 (1 row)", "Options.Positive")
	if err := set.UseLabels(false); err != nil {
		t.Error(err)
	}
	wantError(t, must(loadText[float64](t, "0 1:1\n", Options{})).UseLabels(true), "the only one is 0")
}
