package dataset

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

const (
	cleanTable = "a,b,class\n1.5,0,1\n-2,1234.5,0\n3,7,1\n"
	threeRows  = "1 1:1.5 / 0 1:-2 2:1234.5 / 1 1:3 2:7"
	movedRight = "1 2:1.5 / 0 2:-2 3:1234.5 / 1 2:3 3:7"
)

func edited(oldNew ...string) string { return strings.NewReplacer(oldNew...).Replace(cleanTable) }

var tableReadings = []reading{
	{name: "commas", text: cleanTable, want: threeRows},
	{name: "semicolons", text: edited(",", ";"), want: threeRows},
	{name: "tabs", text: edited(",", "\t"), want: threeRows},
	{name: "bars", text: edited(",", "|"), want: threeRows},
	{name: "spaces", text: edited(",", " "), want: threeRows},
	{name: "aligned", text: edited(",", "   ", "\n", " \n  "), want: threeRows},
	{name: "tabs and spaces", text: edited("b,", "b\t", "0,", "0\t", ",", " "), want: threeRows},
	{name: "padded", text: edited(",", " , "), want: threeRows},
	{name: "padded tabs", text: edited(",", "\t "), want: threeRows},
	{name: "CRLF", text: edited("\n", "\r\n"), want: threeRows},
	{name: "CR", text: edited("\n", "\r"), want: threeRows},
	{name: "byte-order mark", text: "\ufeff" + cleanTable, want: threeRows},
	{name: "UTF-16", text: utf16(edited(",", "\t", "\n", "\r\n")), want: threeRows},
	{name: "Latin-1 name", text: edited("b,", "gr\xf6\xdfe,"), want: threeRows},
	{name: "all quoted", text: `"` + strings.TrimSuffix(edited(",", `","`, "\n", "\"\n\""), `"`), want: threeRows},
	{name: "awkward names", text: edited("a,b", "\"a, \"\"x\"\"\",\"b;\nc\""), want: threeRows},
	{name: "decimal commas", text: edited(",", ";", ".", ","), want: threeRows},
	{name: "decimal commas and tabs", text: edited(",", "\t", ".", ","), want: threeRows},
	{name: "decimal commas and spaces", text: edited(",", " ", ".", ","), want: threeRows},
	{name: "quoted decimal commas", text: edited("1.5", `"1,5"`, "1234.5", `"1234,5"`), want: threeRows},
	{name: "thousands", text: edited("1234.5", `"1,234.5"`), want: threeRows},
	{name: "thousands points", text: edited(",", ";", "1234.", "1.234,", ".", ","), want: threeRows},
	{name: "thousands spaces", text: edited(",", ";", "1234.", "1\u00a0234,", ".", ","), want: threeRows},
	{name: "percent and minus sign", text: edited("1.5", "150%", "-", "−"), want: threeRows},
	{name: "title", text: "Survey, 2024\n\n" + cleanTable, want: threeRows},
	{name: "padded title", text: "Survey,,\n,,\nRows,3,\n" + cleanTable, want: threeRows},
	{name: "title without header", text: "Survey\n" + edited("a,b,class\n", ""), want: threeRows},
	{name: "separator line", text: "sep=;\n" + edited(",", ";"), want: threeRows},
	{name: "units", text: edited("class\n", "class\nm,kg,\n"), want: threeRows},
	{name: "empty rows", text: edited("0\n", "0\n\n,,\n \n\"\",\"\",\"\"\n# aside\n") + ",,\n", want: threeRows},
	{name: "trailing separator", text: edited("\n", ",\n"), want: threeRows},
	{name: "trailing separator in the data", text: edited("1\n", "1,\n", "0\n", "0,\n"), want: threeRows},
	{name: "header in a comment", text: "# a b y\n1 0 1\n0 2 0\n", want: "1 1:1 / 0 2:2"},
	{name: "no header", text: edited("a,b,class\n", ""), want: threeRows},
	{name: "numbered header", text: edited("a,b,class", "0,1,2"), want: threeRows},
	{name: "years in the header", text: edited("a,b,class", "2019,2020,Target"), want: threeRows},
	{name: "x and y", text: edited("a,b", "x,y"), want: threeRows},
	{name: "empty first column", text: "," + edited("\n", "\n,"), want: movedRight},
	{name: "pandas index", text: ",a,b,y\n0,1.5,0,1\n1,-2,1234.5,0\n2,3,7,1\n", want: movedRight},
	{name: "R row names", text: "\"a\" \"b\" \"y\"\n\"1\" 1.5 0 1\n\"2\" -2 1234.5 0\n\"3\" 3 7 1\n", want: movedRight},
	{name: "label first", text: "1,1.5,0\n0,-2,1234.5\n1,3,7\n", want: movedRight},
	{name: "y for yes", text: "1,y\n2,n\n3,n\n", want: "1 1:1 / -1 1:2 / -1 1:3"},
	{name: "true and false", text: "a,b,y\nTrue,2,FALSE\nFalse,3,TRUE\n", want: "-1 1:1 2:2 / 1 2:3"},
	{name: "constant first column", text: "1,5,g\n1,6,b\n", want: "1 1:1 2:5 / -1 1:1 2:6"},
	{name: "three decimals after semicolons", text: "a;y\n1,234;1\n", want: "1 1:1.234"},
	{"label by name", cleanTable, "1.5 3:1 / -2 2:1234.5 / 3 2:7 3:1", Options{Label: "A"}},
	{"label by number", cleanTable, "0 1:1.5 3:1 / 1234.5 1:-2 / 7 1:3 3:1", Options{Label: "2"}},
	{"drop text", "when,a,y\n2024-01-01 10:00,2,1\n5\" disk,3,0\n", "1 2:2 / 0 2:3", Options{Drop: []string{"when"}}},
	{"drop text full of numbers", "a,note,y\n2,on 12 5 1999 at 3 4 5 6 pm,1\n", "1 1:2", Options{Drop: []string{"note"}}},
	{"drop uncovers the label", "7,1,5\n8,0,6\n9,1,7\n", "1 3:5 / 0 3:6 / 1 3:7", Options{Drop: []string{"1"}}},
	{"positive word", "a,class\n1,x\n2,y\n3,z\n", "-1 1:1 / 1 1:2 / -1 1:3", Options{Positive: "y"}},
	{"missing drop", edited("1234.5", "?") + "4,4,\n", "1 1:1.5 / 1 1:3 2:7", Options{Missing: MissingDrop}},
	{"missing zero", edited("1234.5", "NA"), "1 1:1.5 / 0 1:-2 / 1 1:3 2:7", Options{Missing: MissingZero}},
	{"missing mean", edited("1234.5", ""), "1 1:1.5 / 0 1:-2 2:3.5 / 1 1:3 2:7", Options{Missing: MissingMean}},
	{"missing first cell", "a,y\n#N/A,1\n2,0\n", "1 1:2 / 0 1:2", Options{Missing: MissingMean}},
	{"missing in the other end", "?,5,g\n1,6,b\n", "1 1:1 2:5 / -1 1:1 2:6", Options{Missing: MissingMean}},
	{"header yes", "0,1,2\n5,6,1\n", "1 1:5 2:6", Options{Header: HeaderYes, Label: "2"}},
	{"header no", "0,1,2\n5,6,1\n", "2 2:1 / 1 1:5 2:6", Options{Header: HeaderNo, Label: "3"}},
	{"decimal point", "a\ty\n1,234\t1\n", "1 1:1234", Options{Decimal: DecimalPoint}},
}

func TestTables(t *testing.T) { checkReadings(t, tableReadings) }

var tableRefusals = []refusal{
	{name: "question mark", text: edited("1234.5", "?"), want: `line 3, column 2 ("b")|Options.Missing`},
	{name: "NA", text: edited("1.5", "NA"), want: `line 2, column 1 ("a")|Options.Missing`},
	{name: "empty cell", text: edited("1234.5", ""), want: "line 3, column 2|empty|Options.Missing"},
	{name: "missing in the first row", text: "?,?,1\n2,3,0\n4,5,1\n6,7,0\n", want: "line 1, column 1|Options.Missing"},
	{name: "text column", text: "a,city,y\n1,Oslo,1\n2,Rome,0\n", want: `line 2, column 2 ("city")|"Oslo"|Options.Drop`},
	{name: "text at the other end", text: "x,5,1\nx,6,0\n", want: `line 1, column 1|"x"`},
	{name: "fault in the first row", text: "1,x,1\n2,3,0\n4,5,1\n", want: `line 1, column 2|"x"`},
	{name: "fault below the header", text: edited("1.5", "x"), want: `line 2, column 1|"x"`},
	{name: "short row", text: edited("-2,", ""), want: "line 3|2 cells|3 columns"},
	{name: "short first row", text: "1,1\n2,3,0\n4,5,1\n6,7,1\n", want: "line 1|2 cells"},
	{name: "short row with a word", text: "a,b,y\n1,2,g\n1,b\n3,4,g\n", want: "line 3|2 cells"},
	{name: "long row", text: edited("3,7", "3,7,7"), want: "line 4|4 cells"},
	{name: "total", text: cleanTable + "Total,1241.5,2\n", want: `line 5|"Total"`},
	{name: "line after a quoted break", text: edited("a,", "\"a\nb\",", "3,7", "3,x"), want: "line 5"},
	{name: "open quote", text: edited("3,7", `3,"7`), want: "line 4|quote"},
	{name: "beyond f32", text: edited("1234.5", "1e39"), want: "line 3, column 2|f64"},
	{name: "infinity", text: edited("1234.5", "-Inf"), want: "line 3, column 2|finite"},
	{name: "both marks", text: "a;y\n0.5;1\n0,25;0\n0.75;1\n", want: "line 3|decimal point"},
	{name: "thousands or decimals", text: "a\ty\n1,234\t1\n", want: `line 2|"1,234"|Options.Decimal`},
	{name: "point after semicolons", text: "a;y\n1.234;1\n", want: `"1.234"|Options.Decimal`},
	{name: "counting row", text: "0,1,2\n5,6,1\n", want: "line 1|Options.Header"},
	{name: "no label", text: "p,q\n1,2\n3,4\n5,6\n", want: `Options.Label|1 "p", 2 "q"`},
	{name: "both ends", text: "1,5,g\n0,6,b\n", want: "both|Options.Label"},
	{name: "two label names", text: "class,a,target\n1,5,1\n", want: `"class"|"target"|Options.Label`},
	{name: "header only", text: "a,b,y\n", want: "no rows"},
	{name: "prose", text: "Dear reader, hello\nand, goodbye\n", want: "line 2|no column holds numbers"},
	{name: "one column", text: "y\n1\n0\n", want: "at least one other column"},
	{"missing label", edited(",0\n", ",\n"), "line 3|label is missing|Options.Missing=drop", Options{Missing: MissingMean}},
	{"damaged label", edited(",0\n", ",#REF!\n"), `line 3|"#REF!"`, Options{Positive: "1"}},
	{"no mean", "a,b,y\n?,1,1\n?,2,0\n", "column 1|Options.Drop", Options{Missing: MissingMean}},
	{"nothing left", "a,b,y\n?,1,1\n", "leaves none", Options{Missing: MissingDrop}},
	{"unknown label", cleanTable, `Options.Label|"z"|3 "class"`, Options{Label: "z"}},
	{"unknown drop", cleanTable, `Options.Drop|"4"`, Options{Drop: []string{"4"}}},
	{"all dropped", cleanTable, "at least one other", Options{Drop: []string{"1-2"}}},
}

func TestTableRefusals(t *testing.T) { checkRefusals(t, tableRefusals) }

func TestGuessedLabelIsCheckedOnAllRows(t *testing.T) {
	start := strings.Repeat("0,5,1\n1,6,0\n", 50_000)
	set := must(loadText[float32](t, start+"2,7,0\n", Options{}))
	if set.Labels.String() != "0 (50,001 rows), 1 (50,000 rows)" || !slices.Equal(set.columns, []int64{1, 2}) {
		t.Errorf("labels %s, columns %v", set.Labels, set.columns)
	}
	for _, text := range []string{
		start, start + "2,7,2\n", start + "1,7,2\n",
		strings.Repeat("0,5,1\n0,6,0\n", 50_000) + "1,7,0\n", // sorted by a label that comes first
		strings.Repeat("0,5,1\n1,6,1\n", 50_000) + "1,7,0\n", // or last
	} {
		_, err := loadText[float32](t, text, Options{})
		wantError(t, err, "Options.Label")
	}
}

func TestNotesAndWarnings(t *testing.T) {
	set := must(loadText[float32](t, "Survey\nid,none,b,y\n90210,0,1,1\n10001,0,2,0\n", Options{}))
	told := strings.Join(slices.Concat(set.Notes, set.Warnings), "\n")
	for _, want := range []string{`line 1`, `the label is column 4 ("y")`, `column 1 ("id") reaches 90210`, "Options.Scale=columns"} {
		if !strings.Contains(told, want) {
			t.Errorf("%q lacks %q", told, want)
		}
	}
	var weights []string
	for column, weight := range set.Weights([]float64{5, 6}) {
		weights = append(weights, fmt.Sprint(column, " ", column.Name, " ", weight))
	}
	if want := []string{"1 id 5", "2 none 0", "3 b 6"}; !slices.Equal(weights, want) {
		t.Errorf("weights %q, want %q", weights, want)
	}
	if set := must(loadText[float32](t, cleanTable, Options{Scale: ScaleColumns})); set.Warnings != nil {
		t.Errorf("scaled columns have the warning %q", set.Warnings)
	}
}

// Tables of many chunks, as encoding/csv writes them, with a column of hostile text.
func TestRandomTables(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	texts := []string{"plain", "a,b;c", "two\nlines", `say "hi"`, "", "1 2:3", "\n\n#"}
	for _, separator := range ",;\t" {
		var text strings.Builder
		w := csv.NewWriter(&text)
		w.Comma, w.UseCRLF = separator, separator == ';'
		rows, labels := make([][]float64, 8000), make([]float64, 8000)
		records := [][]string{{"a", "b", "note", "c", "target"}}
		for i := range rows {
			rows[i], labels[i] = []float64{0, random.NormFloat64(), float64(random.IntN(3)), 0, random.ExpFloat64() * 1e-6}, random.Float64()
			records = append(records, []string{fmt.Sprint(rows[i][1]), fmt.Sprint(rows[i][2]), texts[random.IntN(len(texts))], fmt.Sprint(rows[i][4]), fmt.Sprint(labels[i])})
		}
		if err := w.WriteAll(records); err != nil {
			t.Fatal(err)
		}
		got := must(loadText[float64](t, text.String(), Options{Drop: []string{"note"}}))
		if stored(got) != stored(must(FromDense("", rows, labels, Options{}))) {
			t.Errorf("separator %q: the rows differ", separator)
		}
	}
}
