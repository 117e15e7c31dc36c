package dataset

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/message"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/number"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/parsed"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/store"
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
	// Kernel names the instruction set that the storage should suit; by default, the selected one.
	Kernel string
	// BFloat16 rounds the values, and not the labels, to bfloat16. The set must be of float32.
	BFloat16 bool
	// MemoryLimit is the most bytes that the data may take. Zero means what is available.
	MemoryLimit int64
	// Stdin stands in for os.Stdin as the source named "-".
	Stdin io.Reader
	// Progress, if set, is called often, by one goroutine at a time. The phase is "reading", which counts
	// bytes, or "generating" or "storing", which count rows. total is 0 for a stream of unknown length.
	Progress func(phase string, done, total int64)
}

// Missing is a way to treat missing values. The zero value refuses them.
type Missing string

// The ways to treat missing values.
const (
	MissingDrop Missing = parsed.MissingDrop // leave the row out
	MissingZero Missing = parsed.MissingZero
	MissingMean Missing = parsed.MissingMean // the mean of the column's other cells
)

// Scale is a way to scale values. None of them shifts, so zeros stay zeros.
type Scale string

// The ways to scale.
const (
	ScaleRows    Scale = store.ScaleRows    // to unit norm
	ScaleColumns Scale = store.ScaleColumns // to a greatest magnitude of 1
)

// Header says whether a table has a header. The zero value goes by its content.
type Header string

// The choices of header.
const (
	HeaderYes Header = parsed.HeaderYes
	HeaderNo  Header = parsed.HeaderNo
)

// Decimal is a decimal mark. The zero value goes by the table's content.
type Decimal string

// The decimal marks.
const (
	DecimalPoint Decimal = parsed.DecimalPoint
	DecimalComma Decimal = parsed.DecimalComma
)

// Storage is a way to store rows. The zero value is whichever SGD runs faster on.
type Storage string

// The ways to store rows.
const (
	StorageDense  Storage = store.StorageDense
	StorageSparse Storage = store.StorageSparse
)

// Validate returns an error if an option has a value that does not exist.
func (o Options) Validate() error {
	_, kernelErr := o.isa()
	return cmp.Or(
		kernelErr,
		oneOf("Options.Missing", o.Missing, MissingDrop, MissingZero, MissingMean),
		oneOf("Options.Scale", o.Scale, ScaleRows, ScaleColumns),
		oneOf("Options.Header", o.Header, HeaderYes, HeaderNo),
		oneOf("Options.Decimal", o.Decimal, DecimalPoint, DecimalComma),
		oneOf("Options.Storage", o.Storage, StorageDense, StorageSparse),
	)
}

func (o Options) isa() (simdsgd.ISA, error) { return simdsgd.ParseISA(cmp.Or(o.Kernel, "auto")) }

// storeOptions is for options that are valid.
func (o Options) storeOptions() store.Options {
	isa, _ := o.isa()
	return store.Options{Scale: string(o.Scale), Intercept: o.Intercept, Storage: string(o.Storage), Limit: store.Limit(o.MemoryLimit), BFloat16: o.BFloat16, ISA: isa}
}

// readOptions is for numbers that are stored as T.
func readOptions[T simdsgd.Float](o Options) parsed.Options {
	precision := number.PrecisionOf[T]()
	_, err := precision.Parse([]byte(strings.TrimSpace(o.Positive)))
	return parsed.Options{
		Label: o.Label, Drop: o.Drop, Missing: string(o.Missing), Header: string(o.Header), Decimal: string(o.Decimal),
		Precision: precision, MixedLabels: o.Positive != "" && number.IsNotNumber(err), Limit: store.Limit(o.MemoryLimit),
	}
}

// given returns the options that shape the rows and are not at their defaults, by their names in lower case.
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
	return fmt.Errorf("%s must be one of %s, not %q", name, message.List(choices, func(s S) string { return string(s) }), value)
}
