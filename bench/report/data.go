package report

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"strconv"

	"github.com/simdsgd/simdsgd/bench"
	"github.com/simdsgd/simdsgd/harness"
)

// JSON writes the result file, which [bench.ReadFile] reads.
func JSON(w io.Writer, f *bench.File) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", " ")
	return encoder.Encode(f)
}

// Weights writes CSV with a line for each column, in as many digits as read back exactly.
func Weights(w io.Writer, weights []harness.Weight) error {
	records := [][]string{{"column", "weight"}}
	for _, weight := range weights {
		records = append(records, []string{weight.Column.String(), strconv.FormatFloat(weight.Value, 'g', -1, 64)})
	}
	return csv.NewWriter(w).WriteAll(records)
}
