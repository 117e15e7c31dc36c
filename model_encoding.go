package simdsgd

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"slices"

	"github.com/simdsgd/simdsgd/internal/mem"
	"github.com/simdsgd/simdsgd/internal/rows"
)

// A saved model is a savedHeader, the arrays whose lengths it gives, and a CRC-32 of
// all that, in little-endian order. docs/model.md describes it field by field.
const (
	savedMagic   = "simdsgd\x00"
	savedVersion = 1
	crcBytes     = 4
)

type savedHeader struct {
	Magic                   [len(savedMagic)]byte
	Version                 uint16
	ValueBytes, WeightBytes uint8
	Average                 Averaging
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

// savedColumn is one column of an audit that is under way.
type savedColumn struct {
	Column, Count int32
	Total         float64
}

// size returns the length of the whole, for a header with a sane number of columns.
func (h savedHeader) size() int64 {
	perColumn := int64(h.WeightBytes)
	if h.Average != NoAverage {
		perColumn += int64(h.WeightBytes) + 8
	}
	return int64(binary.Size(h)) + h.Columns*perColumn + int64(h.AuditColumns)*int64(binary.Size(savedColumn{})) + crcBytes
}

// MarshalBinary returns all the state of the model. Read back on the same
// instruction set, it takes the same steps bit for bit. Any architecture can read it.
func (m *Model[T]) MarshalBinary() ([]byte, error) {
	if m.weights == nil {
		return nil, errors.New("the zero Model cannot be saved")
	}
	var columns []savedColumn
	for _, c := range m.audit.columns {
		if c.count > 0 {
			columns = append(columns, savedColumn{int32(c.column), c.count, c.total})
		}
	}
	loss, scheme, a := m.loss.derivative, m.schemes[0], &m.audit
	h := savedHeader{
		Magic: [len(savedMagic)]byte([]byte(savedMagic)), Version: savedVersion, ValueBytes: uint8(mem.SizeOf[T]()), WeightBytes: 4,
		Average: scheme.Average, Logistic: loss.Logistic, Signed: loss.Signed, HasIntercept: m.hasIntercept, Overflowed: m.overflowed,
		Columns: int64(m.Columns()), Updates: m.updates, SettledAt: m.settledAt,
		Gain: loss.Gain, Bias: loss.Bias, Low: loss.Low, High: loss.High, Lambda: m.lambda, Step: scheme.Step, Decay: scheme.Decay,
		Scale: m.scales[0], ScaleSum: m.scaleSum, Intercept: m.intercept, InterceptSum: m.interceptSum,
		AuditAlarms: uint8(a.alarms), AuditRows: uint16(a.rows), AuditSlopes: uint16(a.slopes[0].count), AuditSlopeSum: a.slopes[0].total,
		AuditColumns: uint32(len(columns)), AuditDue: a.due, AuditsCompleted: a.completed,
	}
	if m.weights.Wide() {
		h.WeightBytes = 8
	}
	data := make([]byte, 0, h.size())
	for _, part := range append([]any{h}, m.arrays(columns)...) {
		var err error
		data, err = binary.Append(data, binary.LittleEndian, part)
		if err != nil {
			return nil, err
		}
	}
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data)), nil
}

// arrays returns the slices that follow the header: each lane of weights, the settled sum, and the audit's columns.
func (m *Model[T]) arrays(columns []savedColumn) (arrays []any) {
	narrow, wide := m.weights.Slices()
	for lane := range m.weights.Lanes().Count() {
		if first := m.weights.Place(lane, 0); wide != nil {
			arrays = append(arrays, wide[first:][:m.Columns()])
		} else {
			arrays = append(arrays, narrow[first:][:m.Columns()])
		}
	}
	return append(arrays, m.settled, columns)
}

// UnmarshalBinary replaces m, which may be the zero Model, with what [Model.MarshalBinary] returned
// for the same T. It keeps the instruction set of m, if m has one. After an error m is as it was.
func (m *Model[T]) UnmarshalBinary(data []byte) error {
	h, err := readHeader(data)
	if err != nil {
		return err
	}
	if int(h.ValueBytes) != mem.SizeOf[T]() {
		return fmt.Errorf("the saved model takes float%d examples, not %T", 8*int(h.ValueBytes), T(0))
	}
	loss := Loss{rows.Loss{Logistic: h.Logistic, Signed: h.Signed, Gain: h.Gain, Bias: h.Bias, Low: h.Low, High: h.High}}
	config, scheme := Config{Loss: loss, Lambda: h.Lambda, Intercept: h.HasIntercept}, Scheme{h.Step, h.Decay, h.Average}
	if err := checkModel(int(h.Columns), config, scheme); err != nil {
		return fmt.Errorf("the saved model is damaged: %w", err)
	}
	k := Best[T]()
	if m.weights != nil {
		k = Kernels[T]{kindOf(m.isa)}
	}
	read := k.newModel(int(h.Columns), config, scheme, h.WeightBytes == 8)
	read.updates, read.settledAt, read.scales[0], read.scaleSum = h.Updates, h.SettledAt, h.Scale, h.ScaleSum
	read.intercept, read.interceptSum, read.overflowed = h.Intercept, h.InterceptSum, h.Overflowed

	columns, rest := make([]savedColumn, h.AuditColumns), bytes.NewReader(data[binary.Size(h):])
	for _, part := range read.arrays(columns) {
		if err := binary.Read(rest, binary.LittleEndian, part); err != nil {
			return err
		}
	}
	a := &read.audit
	notColumn := func(c savedColumn) bool { return c.Column < 0 || int64(c.Column) >= h.Columns }
	if !read.inRange(h.Scale) || len(columns) > len(a.columns) || slices.ContainsFunc(columns, notColumn) {
		return errors.New("the saved model is damaged: its scale or its audit is out of range")
	}
	a.due, a.completed, a.alarms, a.rows = h.AuditDue, h.AuditsCompleted, int(h.AuditAlarms), int(h.AuditRows)
	a.slopes[0], a.hasValues = sample{int32(h.AuditSlopes), h.AuditSlopeSum}, len(columns) > 0
	for _, c := range columns {
		*a.slot(int(c.Column)) = columnSample{int(c.Column), sample{c.Count, c.Total}}
	}
	read.quietUntil = read.nextDue()
	*m = *read
	return nil
}

// readHeader returns the header of data, if that is whole and as long as the header says. It allocates nothing large.
func readHeader(data []byte) (h savedHeader, err error) {
	if !bytes.HasPrefix(data, []byte(savedMagic)) || len(data) < len(savedMagic)+2 {
		return h, errors.New("these bytes are not a saved model")
	}
	if version := binary.LittleEndian.Uint16(data[len(savedMagic):]); version != savedVersion {
		return h, fmt.Errorf("the saved model is in format %d, and this version reads format %d", version, savedVersion)
	}
	if _, err := binary.Decode(data, binary.LittleEndian, &h); err != nil {
		return h, fmt.Errorf("the saved model is cut off after %d bytes", len(data))
	}
	const most = math.MaxInt64 / 4 // so that no count can overflow
	counts := []int64{h.Columns, h.Updates, h.SettledAt, h.AuditDue, h.AuditsCompleted}
	if slices.Min(counts) < 0 || slices.Max(counts) > most || h.Columns > maxModelColumns || h.AuditsCompleted > math.MaxInt64/auditColumns/2 ||
		h.WeightBytes != 4 && h.WeightBytes != 8 || h.WeightBytes < h.ValueBytes {
		return h, fmt.Errorf("the saved model is damaged: it claims %d columns of %d bytes after %d updates", h.Columns, h.WeightBytes, h.Updates)
	}
	if h.size() != int64(len(data)) {
		return h, fmt.Errorf("the saved model is cut off or damaged: it has %d bytes, and claims %d", len(data), h.size())
	}
	body, sum := data[:len(data)-crcBytes], data[len(data)-crcBytes:]
	if crc32.ChecksumIEEE(body) != binary.LittleEndian.Uint32(sum) {
		return h, errors.New("the saved model is damaged: its checksum does not match")
	}
	return h, nil
}
