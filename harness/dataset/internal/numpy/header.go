package numpy

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/grid"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/message"
)

// Signature starts every .npy file.
const Signature = "\x93NUMPY"

// header is what a .npy file says of its matrix.
type header struct {
	element
	order         binary.ByteOrder
	fortranOrder  bool
	rows, columns int
	length        int64 // the bytes before the first value
}

var errHeader = errors.New("the NumPy header is cut off or damaged")

// readHeader reads the signature, the version, the length of the dictionary and the dictionary.
func readHeader(r io.Reader) (h header, err error) {
	var start [len(Signature) + 2]byte
	if _, err := io.ReadFull(r, start[:]); err != nil {
		return h, errHeader
	}
	major, minor := start[len(Signature)], start[len(Signature)+1]
	if major < 1 || major > 3 || minor != 0 {
		return h, fmt.Errorf("the NumPy file has version %d.%d; versions 1.0, 2.0 and 3.0 are read", major, minor)
	}
	var field [4]byte
	fieldBytes := min(2*int(major), 4)
	_, err = io.ReadFull(r, field[:fieldBytes])
	length := binary.LittleEndian.Uint32(field[:])
	if err != nil || length > 1<<20 {
		return h, errHeader
	}
	dictionary := make([]byte, length)
	if _, err := io.ReadFull(r, dictionary); err != nil {
		return h, errHeader
	}
	h, err = parseDictionary(string(dictionary))
	h.length = int64(len(start) + fieldBytes + len(dictionary))
	return h, err
}

var (
	// entry matches a key and its value in a Python dictionary: a string, a boolean, a tuple, or the start of a list.
	entry = regexp.MustCompile(`^\s*u?['"](\w+)['"]\s*:\s*(?:(\[)|(u?'[^']*'|u?"[^"]*"|True|False|\([^()]*\))\s*(?:,|$))`)
	// descr matches a type, with its byte order.
	descr = regexp.MustCompile(`^u?['"]([<>|=]?)([\w?]*)['"]$`)
	// matrixShape matches two sizes, to which Python 2 may have added an L.
	matrixShape = regexp.MustCompile(`^\(\s*(\d+)L?\s*,\s*(\d+)L?\s*,?\s*\)$`)
)

// parseDictionary reads the keys descr, fortran_order and shape, in any order.
func parseDictionary(dictionary string) (h header, err error) {
	rest, opens := strings.CutPrefix(strings.TrimSpace(dictionary), "{")
	rest, closes := strings.CutSuffix(rest, "}")
	values := map[string]string{}
	for match := entry.FindStringSubmatch(rest); match != nil; match = entry.FindStringSubmatch(rest) {
		if match[1] == "descr" && match[2] != "" {
			return h, errors.New("the NumPy array has named fields; save it as a plain matrix")
		}
		values[match[1]], rest = match[3], rest[len(match[0]):]
	}
	fortran := values["fortran_order"]
	if !opens || !closes || strings.TrimSpace(rest) != "" || len(values) != 3 || values["descr"] == "" || values["shape"] == "" || fortran != "True" && fortran != "False" {
		return h, errHeader
	}
	dtype, shape := descr.FindStringSubmatch(values["descr"]), matrixShape.FindStringSubmatch(values["shape"])
	if dtype == nil || elementNamed(dtype[2]).size == 0 {
		return h, fmt.Errorf("the NumPy array has the type %s; save it as float32, float64, integers or bool", message.Quote(values["descr"]))
	}
	if shape == nil {
		return h, fmt.Errorf("the NumPy array has the shape %s, but must be a matrix with the label in one column", message.Quote(values["shape"]))
	}
	rows, _ := strconv.ParseInt(shape[1], 10, 64) // too many digits give the greatest value
	columns, _ := strconv.ParseInt(shape[2], 10, 64)
	switch {
	case rows == 0 || columns == 0:
		return h, message.ErrNoRows
	case rows > simdsgd.MaxDimension || columns > grid.MaxColumns+1:
		return h, fmt.Errorf("the NumPy matrix has the shape (%d, %d), past the limit of %s and %s", rows, columns, message.Count(simdsgd.MaxDimension, "row"), message.Count(grid.MaxColumns, "column"))
	}
	h = header{element: elementNamed(dtype[2]), order: binary.LittleEndian, fortranOrder: fortran == "True", rows: int(rows), columns: int(columns)}
	if dtype[1] == ">" {
		h.order = binary.BigEndian
	}
	return h, nil
}
