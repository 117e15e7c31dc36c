package dataset

import (
	"archive/tar"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/simdsgd/simdsgd/harness/dataset/internal/input"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/parsed"
)

// lines turns the " / " between rows into line breaks.
func lines(text string) string { return strings.ReplaceAll(text, " / ", "\n") + "\n" }

const (
	closeTargets = "a,target / 1,1700000001 / 2,1700000020 / 3,1700000070 / 4,1700000100"
	closeTimes   = "when,y / 1800000000000,1 / 1800000001000,3 / 1800000002000,5"
	varieties    = "variety,1,2,3 / plum,0.9,0.8,0.7 / pear,0.2,0.4,0.1 / fig,0.3,0.1,0.2 / plum,0.8,0.9,0.6"
	nones        = "None,None,1 / 0,2,0 / 1,1,1 / 3,1,0"
	nameShort    = "age,bmi,y / 25,22.5,180,1 / 31,27.1,165,0 / 47,30.2,172,1"
)

var guessReadings = []reading{
	{"positive before rounding", lines("40000001 1:1 / 40000000 2:2 / 40000001 1:1 2:1 / 50000000 1:3"), "1 1:1 / -1 2:2 / 1 1:1 2:1 / -1 1:3", Options{Positive: "40000001"}},
	{name: "a constant that f32 rounds", text: lines("a,y / 1800000000001,1 / 1800000000001,0"), want: "1 1:1.8e+12 / 0 1:1.8e+12"},
	{name: "noise of float64", text: lines("a,y / 0.3,1 / 0.30000000000000004,0"), want: "1 1:0.3 / 0 1:0.3"},
	{name: "printed float32", text: lines("a,y / 0.99999994,1 / 1.0000001,0"), want: "1 1:0.99999994 / 0 1:1.0000001"},
	{name: "one value underflows", text: lines("1 1:1e-60 2:1 / -1 1:2"), want: "1 2:1 / -1 1:2"},
	{name: "x and y alone", text: lines("x,y / 0,1.5 / 1,2.5 / 0,3"), want: "1.5 / 2.5 1:1 / 3"},
	{name: "y before a dummy", text: lines("y,dose,treated / 1.5,2,1 / 2.5,3,0 / 3,4,1"), want: "1.5 2:2 3:1 / 2.5 2:3 / 3 2:4 3:1"},
	{name: "x far from y", text: lines("sex,x,age,y / 0,1,5,1.5 / 1,2,6,2.5 / 1,3,7,3"), want: "1.5 2:1 3:5 / 2.5 1:1 2:2 3:6 / 3 1:1 2:3 3:7"},
	{name: "one decimal comma among tabs", text: lines("5\t1,5\t1 / 6\t2,5\t0 / 7\t0,5\t0"), want: "1 1:5 2:1.5 / 0 1:6 2:2.5 / 0 1:7 2:0.5"},
	{name: "named last column", text: lines("age,outcome / 5,1 / 6,0 / 7,1"), want: "1 1:5 / 0 1:6 / 1 1:7"},
	{name: "R's own names", text: lines("V1,V2 / 1,5 / 0,6 / 1,7"), want: "1 2:5 / 0 2:6 / 1 2:7"},
	{name: "row names that count", text: lines("a,y / 1,5,1 / 2,6,0"), want: "1 2:5 / 0 2:6"},
	{name: "quoted row names", text: lines(`"a" "y" / "17" 5 1 / "4" 6 0`), want: "1 2:5 / 0 2:6"},
	{name: "row names of text", text: lines("a y / Fiat 5 1 / Volvo 6 0"), want: "1 2:5 / 0 2:6"},
	{"row names, as asked", lines(nameShort), "1 2:22.5 3:180 / 0 2:27.1 3:165 / 1 2:30.2 3:172", Options{Drop: []string{"1"}}},
	{"numbered header with a named label", lines("variety,1,2 / plum,9,8 / pear,2,4 / fig,3,1"), "1 2:9 3:8 / -1 2:2 3:4 / -1 2:3 3:1", Options{Label: "variety", Positive: "PLUM"}},
	{"a column named like a missing mark", lines(nones), "0 2:2 / 1 1:1 2:1 / 0 1:3 2:1", Options{Header: HeaderYes}},
	{name: "rows that all count", text: lines("1,2,3,4,0 / 5,6,7,8,1 / 9,10,11,12,0"), want: "0 1:1 2:2 3:3 4:4 / 1 1:5 2:6 3:7 4:8 / 0 1:9 2:10 3:11 4:12"},
	{name: "index that repeats", text: lines(",a,y / 0,5,1 / 1,6,0 / 0,7,1 / 1,8,0 / 0,9,0"), want: "1 2:5 / 0 2:6 / 1 2:7 / 0 2:8 / 0 2:9"},
	{name: "index of two levels", text: lines(",Unnamed: 0,a,y / 0.5,7,5,1 / 1.5,7,6,0"), want: "1 3:5 / 0 3:6"},
	{"a cell that starts with #", lines("tag a b y / #112233 3 0 0 / red 1 0 1 / # aside / #00aa55 0 2 0 / blue 1 1 1"), "0 2:3 / 1 2:1 / 0 3:2 / 1 2:1 3:1", Options{Drop: []string{"tag"}}},
	{"quoted cells that start with #", lines(`tag a y / "#ff0000" 1 1 / "#00aa55" 2 0`), "1 2:1 / 0 2:2", Options{Drop: []string{"tag"}}},
	{name: "units above words", text: lines("a,b,y / cm,kg,text / 1,2,no / 3,1,yes / 4,1,no"), want: "-1 1:1 2:2 / 1 1:3 2:1 / -1 1:4 2:1"},
	{name: "a row that is commented out", text: lines("a y / 5 1 / #6 0 / 7 0"), want: "1 1:5 / 0 1:7"},
	{"decimal comma, as asked", lines("1,5 0 / 0,5 2"), "1.5 / 0.5 2:2", Options{Label: "1", Decimal: DecimalComma}},
	{name: "Yes and no", text: lines("Yes 1:1 / no 1:2"), want: "1 1:1 / -1 1:2"},
	{name: "yes in any case", text: lines("a,b / 1,yes / 2,Yes / 3,YES / 4,no"), want: "1 1:1 / 1 1:2 / 1 1:3 / -1 1:4"},
	{name: "blanks before values", text: lines("1 1:1.00 / -1 2: 2.00 / 1 1: 1.00 2:\t 1.00"), want: "1 1:1 / -1 2:2 / 1 1:1 2:1"},
	{name: "blanks before all values", text: lines("1 qid: 3 1: 1 2: -3 / -1 2: 2"), want: "1 1:1 2:-3 / -1 2:2"},
	{name: "a header that starts like a bitmap", text: lines("BMI,y / 25,1 / 30,0"), want: "1 1:25 / 0 1:30"},
}

func TestGuesses(t *testing.T) { checkReadings(t, guessReadings) }

var guessRefusals = []refusal{
	{name: "targets merge in f32", text: lines(closeTargets), want: "labels|1700000001|Precision=f64"},
	{name: "classes merge in f32", text: lines("40000001 1:1 / 40000000 1:2"), want: "labels|Precision=f64"},
	{name: "labels underflow", text: lines("1e-60 1:1 / 2e-60 1:2 / 3e-60 1:2"), want: "labels|Precision=f64"},
	{name: "constant in f32", text: lines(closeTimes), want: `column 1 ("when")|Precision=f64`},
	{name: "ends that f32 holds", text: lines("1 2:1 7:16777216 / -1 7:16777217 / 1 7:16777218"), want: "column 7|Precision=f64"},
	{name: "close fractions", text: lines("1 3:1.00000001 / -1 3:1.00000002"), want: "column 3|Precision=f64"},
	{"close values around a gap", lines("when,y / ?,2 / 1800000000000,1 / 1800000001000,3"), "column 1|Precision=f64", Options{Missing: MissingMean}},
	{name: "a column underflows", text: lines("1 1:1e-60 2:1 / -1 2:2"), want: "column 1|too small|Precision=f64"},
	{name: "y is a coordinate", text: lines("x,y,inside / 0.1,0.2,1 / 0.9,0.8,0 / 0.3,0.1,1"), want: `"y"|Options.Label`},
	{name: "y is the last coordinate", text: lines("inside,X,Y / 1,0.1,0.2 / 0,0.9,0.8 / 1,0.3,0.1"), want: `"Y"|Options.Label`},
	{name: "x, y and z", text: lines("x,y,z / 1,2,5 / 9,8,6 / 3,1,7"), want: `"y"|Options.Label`},
	{name: "class is a feature", text: lines("survived,class,age,fare / 0,3,22,7.25 / 1,1,38,71.28 / 1,2,35,53.1"), want: `"class"|Options.Label`},
	{name: "class is the first feature", text: lines("Class,age,survived / 3,22,0 / 1,38,1 / 2,35,1"), want: `"Class"|Options.Label`},
	{name: "sex is a feature", text: lines("sex,age,bmi,charges / 0,19,27.9,168.5 / 1,18,33.7,17.25 / 1,28,33,44.49"), want: "Options.Label"},
	{name: "a feature that ends in a number", text: lines("over65,age,charges / 0,19,168.5 / 1,78,17.25 / 1,68,44.49"), want: "Options.Label"},
	{name: "numbered features and a named target", text: lines("x1,x2,charges / 0,19,168.5 / 1,78,17.25 / 1,68,44.49"), want: "Options.Label"},
	{"years beside classes", lines("kind,1990,2000,2005 / plum,1900,2500,1800 / pear,2100,400,3000 / plum,800,900,600"), "line 1|Options.Header", Options{Label: "1", Positive: "plum"}},
	{"two numbers beside classes", lines("variety,1,2 / plum,0.9,0.8 / pear,0.2,0.4 / plum,0.8,0.9"), "line 1|Options.Header", Options{Label: "1", Positive: "plum"}},
	{"three years", lines("2019,2020,2021 / 3000,1500,2200 / 1200,4000,1800"), "line 1|Options.Header", Options{Label: "3"}},
	{name: "marks that are no units", text: lines("a,b,y / -,-,yes / 0,2,no / 1,1,yes / 3,1,no"), want: `line 2, column 1|"-"`},
	{"every row starts with #", lines("tag a y / #ff0000 1 1 / #00aa55 2 0"), "starts with #|quote", Options{Drop: []string{"tag"}}},
	{"every line starts with #", lines("#ff0000 1 1 / #00aa55 2 0"), "starts with #|quote", Options{Drop: []string{"1"}}},
	{name: "sex in words", text: lines("sex,age,charges / f,19,168.5 / m,18,17.25 / m,28,44.49"), want: "Options.Label"},
	{name: "a name short", text: lines(nameShort), want: "line 1|a name short|Options.Drop=1"},
	{name: "a name short, all quoted", text: lines(`"a","y" / "25","2","1" / "31","3","0"`), want: "a name short"},
	{"numbered header", lines(varieties), "line 1|Options.Header", Options{Label: "1", Positive: "plum"}},
	{"wavelengths", lines("400,410,420,430 / 0.1,0.5,0.2,1 / 0.3,0.1,0.2,0"), "line 1|Options.Header", Options{Label: "4"}},
	{"wavelengths over counts", lines("400,410,420,430 / 512,380,700,1 / 300,900,450,0"), "line 1|Options.Header", Options{Label: "4"}},
	{"uneven wavelengths", lines("400.5,412.1,419.9 / 0.1,0.5,1 / 0.3,0.1,0"), "line 1|Options.Header", Options{Label: "3"}},
	{"many uneven wavelengths", lines("1.1,1.3,1.4,1.7,1.8,2.2,2.5,2.6 / 3.1,1,2,5,1,2,3,4 / 3,1,2.5,5,1,2,3,4"), "line 1|Options.Header", Options{Label: "8"}},
	{"identifiers", lines("7,2,5 / 6.1,2.5,4.5 / 8.3,1.1,7.5"), "line 1|Options.Header", Options{Label: "3"}},
	{name: "pandas after a join", text: lines("0,1,2,0 / 0.5,0.1,3,1 / 0.2,4,1,0"), want: "line 1|Options.Header"},
	{"None", lines(nones), `line 1|"None"|Options.Header`, Options{Missing: MissingZero}},
	{"other marks", lines("-,nil,1 / 0,2,0 / 1,1,1"), `line 1|"-"|Options.Header`, Options{Missing: MissingZero}},
	{"marks beside a word", lines("None,None,yes / 0,2,no / 1,1,yes"), `line 1|Options.Header`, Options{Missing: MissingZero}},
	{"one mark beside a word", lines("None,yes / 0,no / 1,yes"), `line 1|Options.Header`, Options{Missing: MissingZero}},
	{name: "pandas of two columns", text: lines("0,1 / 0.5,1 / 0.7,0"), want: "line 1|Options.Header"},
	{"comment or row", lines("tag,a,y / red,1,1 / # 2,5,0 / blue,2,0"), "line 3|comment or a row", Options{Drop: []string{"tag"}}},
	{"two separators", lines("1,1 0 / 0,0 2 / 1,2 1 / 0,3 3"), "two separators|Options.Decimal=comma", Options{Label: "1"}},
	{"a comma and tabs", lines("1,1\t0 / 0,0\t2 / 1,2\t1"), "two separators", Options{Label: "1"}},
	{name: "a value is absent", text: lines("1 1: 2:3"), want: "index 1 has no value"},
}

func TestGuessRefusals(t *testing.T) { checkRefusals(t, guessRefusals) }

func TestFloat64HoldsCloseValues(t *testing.T) {
	if set := must(loadText[float64](t, lines(closeTargets), Options{})); len(set.Labels.classes) != 4 {
		t.Errorf("the labels take %s", set.Labels)
	}
	if set := must(loadText[float64](t, lines(closeTimes), Options{})); set.Matrix.Values(1)[0] != 1800000001000 {
		t.Errorf("the rows are %s", shown(set))
	}
}

// Each core sees one value only.
func TestCloseValuesInDifferentChunks(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	padding := strings.Repeat(" ", parsed.ChunkBytes)
	for _, values := range [][]int{{0, 1}, {0, 0, 0, 0, 0, 1}, {1, 0, 0, 0, 0, 0}} {
		text := ""
		for _, v := range values {
			text += fmt.Sprintf("1 1:180000000000%d%s\n", v, padding)
		}
		_, err := loadText[float32](t, text, Options{})
		wantError(t, err, "column 1", "f64")
		must(loadText[float32](t, text+"1 1:5\n", Options{}))
	}
}

func tarred(name, content string) string {
	var file strings.Builder
	w := tar.NewWriter(&file)
	must(0, w.WriteHeader(&tar.Header{Name: name, Size: int64(len(content)), Mode: 0o644}))
	must(io.WriteString(w, content))
	must(0, w.Close())
	return file.String()
}

var foreignRefusals = []refusal{
	{name: "ARFF", text: lines("% a comment /  / @RELATION r / @attribute a numeric / @attribute y numeric / @data / 1,0 / 2,1 / 3,1"), want: "ARFF"},
	{name: "Vowpal Wabbit", text: lines("1 | 1:1 / -1 | 2:1"), want: "Vowpal Wabbit"},
	{name: "Vowpal Wabbit with a namespace", text: lines("1 2.0 'a|f price:1 old / -1 |f price:2"), want: "Vowpal Wabbit"},
	{name: "Vowpal Wabbit of words", text: lines("1 | buy this now / -1 | see you soon"), want: "Vowpal Wabbit"},
	{name: "a faulty table with bars", text: lines("1 | 2 | 1 / 3 | ? | 0 / 4 | 5 | 0"), want: "line 2, column 2"},
	{name: "Matrix Market", text: lines("%%MatrixMarket matrix coordinate real general / 2 2 2 / 1 1 5 / 2 2 6"), want: "Matrix Market"},
	{name: "Parquet", text: "PAR1\x15\x04\x15\x00PAR1", want: "Parquet|CSV"},
	{name: "Feather", text: "ARROW1\x00\x00\xff\xff\xff\xff", want: "Feather|CSV"},
	{name: "tar", text: tarred("a.svm", "1 1:1\n"), want: "tar archive"},
	{name: "tar.gz", text: compressed(input.Compressions[0], tarred("a.svm", "1 1:1\n")), want: "tar archive"},
	{name: "idx", text: "\x00\x00\x08\x03\x00\x00\xea\x60", want: "idx|MNIST"},
	{name: "HDF5", text: "\x89HDF\r\n\x1a\n\x00", want: "HDF5"},
	{name: "SQLite", text: "SQLite format 3\x00", want: "sqlite"},
	{name: "JSON", text: `[{"a": 1, "y": 0}, {"a": 2, "y": 1}]`, want: "JSON"},
	{name: "Git LFS", text: lines("version https://git-lfs.github.com/spec/v1 / oid sha256:00 / size 12"), want: "Git LFS|git lfs pull"},
	{name: "label:weight", text: lines("1:0.5 1:1 / -1:2 2:1"), want: "line 1|label:weight"},
	{name: "cost", text: lines("1 cost:2 1:1"), want: "line 1|SVMlight with cost:"},
	{name: "counts", text: lines("2 5 2 / 1 1:1 / 0 5:1"), want: "first line of counts"},
	{name: "one count", text: lines("3 / 1 1:1 / -1 5:1 / 1 2:1"), want: "first line of counts"},
}

func TestForeignFormats(t *testing.T) { checkRefusals(t, foreignRefusals) }

func TestNothingIsLeftOutUnsaid(t *testing.T) {
	for _, c := range []struct {
		text    string
		options Options
		want    string
	}{
		{"a\tb\tlabel / 1.234\t5\t1 / 2.500\t7\t0 / 980\t8\t1", Options{}, "took the point; Options.Decimal"},
		{"a;y / 1,234;1", Options{}, "took the comma"},
		{",a,y / 0,5,1", Options{}, "left out column 1: row names"},
		{"a,,y / 5,,1", Options{}, "left out column 2: no name and no values"},
		{"a,y / # one / 5,1 / , / # two / 6,0", Options{}, "1 blank row\npassed over 2 comment lines"},
		{"a,y / 5,1 / ?,0", Options{Missing: MissingDrop}, "left out 1 row with"},
		{"# one / 1 qid:1 1:1", Options{}, "1 comment line\npassed over 1 qid"},
		{"1 1:1 2:1", Options{Drop: []string{"2", "7-9"}}, "left out the indices 2\nwarning\nOptions.Drop=7-9 has no effect"},
		{"1 1:1", Options{Header: HeaderYes, Decimal: DecimalComma}, "warning\nOptions.Header has no effect on LIBSVM\nOptions.Decimal has"},
	} {
		set := must(loadText[float32](t, lines(c.text), c.options))
		if said := strings.Join(slices.Concat(set.Notes, []string{"warning"}, set.Warnings), "\n"); !strings.Contains(said, c.want) {
			t.Errorf("%q: %q lacks %q", c.text, said, c.want)
		}
	}
	for _, name := range []string{"dense:n=5,d=2", "testdata/f8.npy"} {
		if set := must(Load[float32](t.Context(), name, Options{Header: HeaderNo})); len(set.Warnings) != 1 || !strings.Contains(set.Warnings[0], "Options.Header has no effect") {
			t.Errorf("%s: warnings %q", name, set.Warnings)
		}
	}
}
