package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"regexp"

	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/harness"
)

// JSON writes the result file, which [bench.ReadFile] reads, with the laws that its runs follow.
func JSON(w io.Writer, f *bench.File) error {
	return writeJSON(w, struct {
		*bench.File
		Laws []harness.Law `json:"laws,omitempty"`
	}{f, harness.FitLaws(f.Runs)})
}

func writeJSON(w io.Writer, value any) error {
	text, err := json.MarshalIndent(value, "", " ")
	if err != nil {
		return err
	}
	escape := func(control []byte) []byte { return fmt.Appendf(nil, `\u%04x`, bytes.Runes(control)[0]) }
	_, err = w.Write(append(highControl.ReplaceAllFunc(text, escape), '\n'))
	return err
}

// highControl matches the control characters that encoding/json leaves as they are, and that a terminal would act on.
var highControl = regexp.MustCompile(`[\x7f-\x9f]`)
