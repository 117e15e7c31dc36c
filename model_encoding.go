package simdsgd

import (
	"errors"
	"fmt"

	"github.com/simdsgd/simdsgd/internal/audit"
	"github.com/simdsgd/simdsgd/internal/mem"
	"github.com/simdsgd/simdsgd/internal/modelfile"
	"github.com/simdsgd/simdsgd/internal/rows"
)

// MarshalBinary returns all the state of the model. Read back on the same
// instruction set, it takes the same steps bit for bit. Any architecture can read it.
func (m *Model[T]) MarshalBinary() ([]byte, error) {
	if m.weights == nil {
		return nil, errors.New("the zero Model cannot be saved")
	}
	loss, scheme, a, columns := m.loss.derivative, m.schemes[0], &m.audit, m.audit.Columns()
	h := modelfile.Header{
		ValueBytes: uint8(mem.SizeOf[T]()), WeightBytes: 4, Average: uint8(scheme.Average),
		Logistic: loss.Logistic, Signed: loss.Signed, HasIntercept: m.hasIntercept, Overflowed: m.overflowed,
		Columns: int64(m.Columns()), Updates: m.updates, SettledAt: m.settledAt,
		Gain: loss.Gain, Bias: loss.Bias, Low: loss.Low, High: loss.High, Lambda: m.lambda, Step: scheme.Step, Decay: scheme.Decay,
		Scale: m.scales[0], ScaleSum: m.scaleSum, Intercept: m.intercept, InterceptSum: m.interceptSum,
		AuditAlarms: uint8(a.Alarms), AuditRows: uint16(a.Rows), AuditSlopes: uint16(a.Slopes[0].Count), AuditSlopeSum: a.Slopes[0].Total,
		AuditColumns: uint32(len(columns)), AuditDue: a.Due, AuditsCompleted: a.Completed,
	}
	if m.weights.Wide() {
		h.WeightBytes = 8
	}
	return modelfile.Encode(h, m.arrays(columns))
}

// arrays returns the slices that follow the header: each lane of weights, the settled sum, and the audit's columns.
func (m *Model[T]) arrays(columns []audit.Column) (arrays []any) {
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
	h, err := modelfile.ReadHeader(data)
	if err != nil {
		return err
	}
	if int(h.ValueBytes) != mem.SizeOf[T]() {
		return fmt.Errorf("the saved model takes float%d examples, not %T", 8*int(h.ValueBytes), T(0))
	}
	loss := Loss{rows.Loss{Logistic: h.Logistic, Signed: h.Signed, Gain: h.Gain, Bias: h.Bias, Low: h.Low, High: h.High}}
	config, scheme := Config{Loss: loss, Lambda: h.Lambda, Intercept: h.HasIntercept}, Scheme{h.Step, h.Decay, Averaging(h.Average)}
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

	a, columns := &read.audit, make([]audit.Column, h.AuditColumns)
	if err := modelfile.ReadArrays(data, read.arrays(columns)); err != nil {
		return err
	}
	columnsFit := a.SetColumns(columns)
	if !read.inRange(h.Scale) || !columnsFit {
		return errors.New("the saved model is damaged: its scale or its audit is out of range")
	}
	a.Due, a.Completed, a.Alarms, a.Rows = h.AuditDue, h.AuditsCompleted, int(h.AuditAlarms), int(h.AuditRows)
	a.Slopes[0] = audit.Sizes{Count: int32(h.AuditSlopes), Total: h.AuditSlopeSum}
	read.nextCheck = read.nextDue()
	*m = *read
	return nil
}
