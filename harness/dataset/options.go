package dataset

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// Options say how to read and store data. The zero value uses values as they are
// and refuses whatever is ambiguous.
type Options struct {
	// Label is the label column of a table: its name, or its number from 1.
	Label string
	// Drop lists columns to leave out, by name, number or range such as 3-7.
	Drop []string
	// Positive is the label that becomes +1. All others become −1.
	Positive string
	// Missing says what to do with a cell that is empty, ? or NA.
	Missing Missing
	// Scale says how to scale the values.
	Scale Scale
	// Intercept adds a column of ones, after any scaling.
	Intercept bool
	// Header says whether a table's first row names its columns.
	Header Header
	// Decimal is the decimal mark of a table.
	Decimal Decimal
	// Storage forces dense or sparse rows.
	Storage Storage
	// MemoryLimit is the most bytes that the data may take. Zero means what is available.
	MemoryLimit int64
	// Stdin stands in for os.Stdin as the source named "-".
	Stdin io.Reader
	// Progress, if set, is called often, by one goroutine at a time.
	Progress func(Progress)
}

// Progress is how far a phase of loading has come.
type Progress struct {
	// Phase is "reading", which counts bytes, or "generating" or "storing", which count rows.
	Phase string
	// Done is the work so far, out of Total. Total is 0 for a stream of unknown length.
	Done, Total int64
}

// Missing is a way to treat missing values.
type Missing string

// The ways to treat missing values.
const (
	MissingRefuse Missing = ""
	MissingDrop   Missing = "drop" // leave the row out
	MissingZero   Missing = "zero"
	MissingMean   Missing = "mean" // the mean of the column's other cells
)

// Scale is a way to scale values. None of them shifts, so zeros stay zeros.
type Scale string

// The ways to scale.
const (
	ScaleNone    Scale = ""
	ScaleRows    Scale = "rows"    // to unit norm
	ScaleColumns Scale = "columns" // to a greatest magnitude of 1
)

// Header says whether a table has a header.
type Header string

// The choices of header.
const (
	HeaderAuto Header = ""
	HeaderYes  Header = "yes"
	HeaderNo   Header = "no"
)

// Decimal is a decimal mark.
type Decimal string

// The decimal marks.
const (
	DecimalAuto  Decimal = ""
	DecimalPoint Decimal = "point"
	DecimalComma Decimal = "comma"
)

// Storage is a way to store rows.
type Storage string

// The ways to store rows.
const (
	StorageAuto   Storage = "" // whichever SGD runs faster on
	StorageDense  Storage = "dense"
	StorageSparse Storage = "sparse"
)

// Validate returns an error if an option has a value that does not exist.
func (o Options) Validate() error {
	return cmp.Or(
		oneOf("--missing", o.Missing, MissingDrop, MissingZero, MissingMean),
		oneOf("--scale", o.Scale, ScaleRows, ScaleColumns),
		oneOf("--header", o.Header, HeaderYes, HeaderNo),
		oneOf("--decimal", o.Decimal, DecimalPoint, DecimalComma),
		oneOf("--storage", o.Storage, StorageDense, StorageSparse),
	)
}

// given returns the options that shape the rows and are not at their defaults, by the names of their flags.
func (o Options) given() map[string]string {
	given := map[string]string{
		"label": o.Label, "drop": strings.Join(slices.Sorted(slices.Values(o.Drop)), ","), "positive": o.Positive,
		"missing": string(o.Missing), "scale": string(o.Scale), "header": string(o.Header),
		"decimal": string(o.Decimal), "storage": string(o.Storage),
	}
	if o.Intercept {
		given["intercept"] = "true"
	}
	maps.DeleteFunc(given, func(_, value string) bool { return value == "" })
	return given
}

func oneOf[S ~string](name string, value S, choices ...S) error {
	if value == "" || slices.Contains(choices, value) {
		return nil
	}
	words := make([]string, len(choices))
	for i, choice := range choices {
		words[i] = string(choice)
	}
	return fmt.Errorf("%s must be %s, not %q", name, strings.Join(words, " or "), value)
}
