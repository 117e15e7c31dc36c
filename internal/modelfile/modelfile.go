// Package modelfile is the bytes of a saved model: a [Header], the arrays whose lengths it gives,
// and a CRC-32 of all that, in little-endian order. docs/model.md describes them field by field.
package modelfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"slices"

	"github.com/simdsgd/simdsgd/internal/audit"
	"github.com/simdsgd/simdsgd/internal/mem"
	"github.com/simdsgd/simdsgd/internal/rows"
)

const (
	magic   = "simdsgd\x00"
	version = 1
)

// MaxColumns is the most columns of a model. It keeps two lanes of float64 within one allocation.
const MaxColumns = min(rows.MaxDimension, mem.MaxBytes/32)

// Header is all of a model but its arrays.
type Header struct {
	Magic                   [len(magic)]byte
	Version                 uint16
	ValueBytes, WeightBytes uint8
	Average                 uint8
	Logistic, Signed        bool
	HasIntercept            bool
	Overflowed              bool
	AuditAlarms             uint8
	AuditRows, AuditSlopes  uint16
	AuditColumns            uint32

	Columns, Updates, SettledAt, AuditDue, AuditsCompleted int64

	Gain, Bias, Low, High, Lambda, Step, Decay              float64
	Scale, ScaleSum, Intercept, InterceptSum, AuditSlopeSum float64
}

// size returns the length of the whole, for a header with a sane number of columns.
func (h Header) size() int64 {
	perColumn := int64(h.WeightBytes)
	if h.Average != 0 {
		perColumn += int64(h.WeightBytes) + 8
	}
	return int64(binary.Size(h)) + h.Columns*perColumn + int64(h.AuditColumns)*int64(binary.Size(audit.Column{})) + crc32.Size
}

// Encode returns a saved model. It fills in the header's magic and version.
func Encode(h Header, arrays []any) ([]byte, error) {
	h.Magic, h.Version = [len(magic)]byte([]byte(magic)), version
	data := make([]byte, 0, h.size())
	for _, part := range append([]any{h}, arrays...) {
		var err error
		data, err = binary.Append(data, binary.LittleEndian, part)
		if err != nil {
			return nil, err
		}
	}
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data)), nil
}

// ReadArrays fills slices from what follows the header of data.
func ReadArrays(data []byte, arrays []any) error {
	rest := bytes.NewReader(data[binary.Size(Header{}):])
	for _, array := range arrays {
		if err := binary.Read(rest, binary.LittleEndian, array); err != nil {
			return err
		}
	}
	return nil
}

// ReadHeader returns the header of data, if that is whole and as long as the header says. It allocates nothing large.
func ReadHeader(data []byte) (h Header, err error) {
	if !bytes.HasPrefix(data, []byte(magic)) || len(data) < len(magic)+2 {
		return h, errors.New("these bytes are not a saved model")
	}
	if found := binary.LittleEndian.Uint16(data[len(magic):]); found != version {
		return h, fmt.Errorf("the saved model is in format %d, and this version reads format %d", found, version)
	}
	if _, err := binary.Decode(data, binary.LittleEndian, &h); err != nil {
		return h, fmt.Errorf("the saved model is cut off after %d bytes", len(data))
	}
	const most = math.MaxInt64 / 4 // so that no count can overflow
	counts := []int64{h.Columns, h.Updates, h.SettledAt, h.AuditDue, h.AuditsCompleted}
	if slices.Min(counts) < 0 || slices.Max(counts) > most || h.Columns > MaxColumns || h.AuditsCompleted > math.MaxInt64/audit.MostColumns/2 ||
		h.WeightBytes != 4 && h.WeightBytes != 8 || h.WeightBytes < h.ValueBytes {
		return h, fmt.Errorf("the saved model is damaged: it claims %d columns of %d bytes after %d updates", h.Columns, h.WeightBytes, h.Updates)
	}
	if h.size() != int64(len(data)) {
		return h, fmt.Errorf("the saved model is cut off or damaged: it has %d bytes, and claims %d", len(data), h.size())
	}
	body, sum := data[:len(data)-crc32.Size], data[len(data)-crc32.Size:]
	if crc32.ChecksumIEEE(body) != binary.LittleEndian.Uint32(sum) {
		return h, errors.New("the saved model is damaged: its checksum does not match")
	}
	return h, nil
}
