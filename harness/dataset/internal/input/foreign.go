package input

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"github.com/gabriel-vasile/mimetype"
	"golang.org/x/text/encoding/charmap"
)

// signature knows a format by the start of a file.
type signature struct{ pattern, name, advice string }

const saveAsCSV = "save the table as CSV, for example with to_csv of pandas"

// signatures are the formats that mimetype lacks. Each byte of a file counts as the character of that number.
var signatures = []signature{
	{`(?i)^(\s*%.*\n)*\s*@relation\s`, "ARFF", "convert it with Weka's CSVSaver or scipy.io.arff"},
	{`(?i)^%%MatrixMarket`, "Matrix Market", "load it with scipy.io.mmread, and save it and the labels with dump_svmlight_file of scikit-learn"},
	{`^version https://git-lfs`, "a Git LFS pointer", "fetch the data with git lfs pull"},
	{`^\x00\x00[\x08\x09\x0b-\x0e][\x01-\x04]\x00`, "the idx format of MNIST", "save the images as rows, with the label last, by numpy.save"},
	{`^(ARROW1\x00|FEA1\x00|\xff{4}..\x00\x00)`, "Feather (Arrow)", saveAsCSV},
	{`^\x89HDF`, "HDF5", saveAsCSV},
	{`^\x80[\x02-\x05]`, "a Python pickle", saveAsCSV},
	{`^(RDX\d\n)?X\n\x00`, "R's own data format", "save the table with write.csv"},
	{`^MATLAB \d\.\d MAT`, "a MATLAB file", "save the matrix with writematrix"},
}

// libraryFormats gives names and advice for formats that mimetype knows, by extension.
var libraryFormats = map[string][2]string{
	".parquet": {"Parquet", saveAsCSV},
	".tar":     {"a tar archive", "unpack it with tar -xf"},
	".zip":     {"a zip archive, such as .zip, .xlsx or .npz", "unpack it, or save the sheet as CSV"},
	".xlsx":    {"an Excel workbook (.xlsx)", "save the sheet as CSV"},
	".xls":     {"an Excel workbook (.xls)", "save the sheet as CSV"},
	".json":    {"JSON", saveAsCSV},
	".ndjson":  {"JSON Lines", saveAsCSV},
	".xml":     {"XML", saveAsCSV},
	".html":    {"an HTML page", "download the data file itself"},
}

func refusal(name, advice string) error {
	return fmt.Errorf("this is %s, which is not read: %s", name, advice)
}

// RefuseForeign refuses a file whose first bytes show that it is neither LIBSVM nor a table.
func RefuseForeign(head []byte) error {
	characters, _ := charmap.ISO8859_1.NewDecoder().Bytes(bytes.TrimPrefix(head, []byte("\ufeff"))) // every byte is one
	for _, s := range signatures {
		if regexp.MustCompile(s.pattern).Match(characters) {
			return refusal(s.name, s.advice)
		}
	}
	// Only binary files go by the library's word, since a header such as BMI,age starts like a bitmap.
	if !bytes.Contains(head, []byte{0}) {
		return nil
	}
	kind := mimetype.Detect(head)
	if known, ok := libraryFormats[kind.Extension()]; ok {
		return refusal(known[0], known[1])
	}
	if kind.Extension() != "" && !strings.HasPrefix(kind.String(), "text/") {
		return refusal(fmt.Sprintf("a %s file (%s)", kind.Extension(), kind), "unpack it, or convert it to CSV")
	}
	return nil
}

// vowpalWabbit matches a label, a bar, and then named values, a namespace with features, or words.
const vowpalWabbit = `^\s*[-+.\d]+( [^|,;\n]*)?\|(\w* [^|\n]*:|[a-zA-Z]\w* +[^|\s]|( +[^|\s]+){2,}\s*\n)`

// Explain is for a file that could not be read. It names the format that the file
// looks like, if there is one, and otherwise returns err.
func Explain(head []byte, err error) error {
	if regexp.MustCompile(vowpalWabbit).Match(head) {
		return refusal("Vowpal Wabbit's format", "write it as LIBSVM, without the bars and with a number for each feature's name")
	}
	if known, ok := libraryFormats[mimetype.Detect(head).Extension()]; ok {
		return refusal(known[0], known[1])
	}
	return err
}
