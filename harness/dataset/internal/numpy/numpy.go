// Package numpy reads the matrix in a .npy file, as a table without a header.
package numpy

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/simdsgd/simdsgd/harness/dataset/internal/grid"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/input"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/message"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/parsed"
)

// matrix cuts a .npy file into chunks of rows.
type matrix struct {
	header
	in   *input.File
	done int // rows
	// byColumn holds the values if they lie column after column. So do those of a chunk then.
	byColumn io.ReaderAt
}

// Open returns the format of a file that starts with [Signature].
func Open(in *input.File, options parsed.Options, log *message.Log) (format parsed.Format, err error) {
	h, err := readHeader(in)
	if err != nil {
		return format, err
	}
	m := &matrix{header: h, in: in}
	if h.fortranOrder {
		if err := m.openByColumn(options); err != nil {
			return format, err
		}
	}
	first, err := m.next(nil)
	if err != nil {
		return format, err
	}
	g, err := grid.New(make([]string, m.columns), options.Drop, log)
	if err != nil {
		return format, err
	}
	sample := m.values(first.Data, nil)
	countValues := func(column int) int {
		values := map[float64]bool{}
		for at := column; at < len(sample) && len(values) < 3; at += m.columns {
			if !math.IsNaN(sample[at]) {
				values[sample[at]] = true
			}
		}
		return len(values)
	}
	if err := g.ChooseLabel(options.Label, countValues, log); err != nil {
		return format, err
	}
	firstIsTaken := false
	next := func(buffer []byte) (parsed.Chunk, error) {
		if firstIsTaken {
			return m.next(buffer)
		}
		firstIsTaken = true
		return first, nil
	}
	return g.Format("row", next, func(r grid.Row, data []byte) error {
		r.Scratch = m.values(data, r.Scratch)
		return putRows(&r, r.Scratch)
	}), nil
}

// putRows takes rows of numbers, in which NaN is a missing value.
func putRows(r *grid.Row, values []float64) error {
	for row := range slices.Chunk(values, len(r.Roles)) {
		for column, x := range row {
			switch role := r.Roles[column]; {
			case role == grid.Feature && math.Abs(x) <= math.MaxFloat32:
				r.Add(uint32(column+1), x)
			case role == grid.Dropped:
			case math.IsNaN(x):
				if err := r.PutMissing(column, []byte("NaN")); err != nil {
					return err
				}
			default:
				if err := r.Precision.Check(x); err != nil {
					return r.Fault(column, err)
				}
				r.PutNumber(column, x)
			}
		}
		r.EndRow()
		r.Line++
	}
	return nil
}

func (m *matrix) bytes() int64 { return int64(m.rows) * int64(m.columns) * int64(m.size) }

func (m *matrix) openByColumn(options parsed.Options) error {
	if m.in.RandomAccess != nil {
		m.byColumn = io.NewSectionReader(m.in.RandomAccess, m.length, m.bytes()+1)
		return nil
	}
	// A stream shows the end of its first row only when nearly all of it is read.
	if err := options.Limit.Fit(float64(m.bytes())*(1+float64(options.Precision/8)/float64(m.size)), 0); err != nil {
		return err
	}
	whole := make([]byte, m.bytes())
	m.byColumn = bytes.NewReader(whole)
	if _, err := io.ReadFull(m.in, whole); err != nil {
		return m.cutOff(err)
	}
	return nil
}

// cutOff does not wrap its cause, since io.EOF would pass for the proper end.
func (m *matrix) cutOff(cause error) error {
	return fmt.Errorf("the NumPy matrix of %s and %s is cut off: %s", message.Count(m.rows, "row"), message.Count(m.columns, "column"), cause.Error())
}

// end returns io.EOF if the file ends where the matrix does.
func (m *matrix) end() (err error) {
	if m.fortranOrder && m.in.RandomAccess != nil {
		_, err = m.byColumn.ReadAt(make([]byte, 1), m.bytes())
	} else {
		_, err = m.in.Peek(1) // which also checks the sum at the end of a compressed file
	}
	return cmp.Or(err, fmt.Errorf("more follows the NumPy matrix than fits its shape (%d, %d); save one array in a file", m.rows, m.columns))
}

func (m *matrix) next(buffer []byte) (parsed.Chunk, error) {
	if m.done == m.rows {
		return parsed.Chunk{}, m.end()
	}
	rowBytes, wanted := m.columns*m.size, parsed.ChunkBytes
	if m.fortranOrder {
		wanted *= 8 // each column takes a read of its own
	}
	rows := min(max(1, wanted/rowBytes), m.rows-m.done)
	c := parsed.Chunk{Data: slices.Grow(buffer[:0], rows*rowBytes)[:rows*rowBytes], Line: m.done + 1}
	var err error
	if !m.fortranOrder {
		_, err = io.ReadFull(m.in, c.Data)
	}
	for column := 0; m.fortranOrder && column < m.columns && err == nil; column++ {
		_, err = m.byColumn.ReadAt(c.Data[column*rows*m.size:][:rows*m.size], (int64(column)*int64(m.rows)+int64(m.done))*int64(m.size))
	}
	if err != nil {
		return parsed.Chunk{}, m.cutOff(err)
	}
	m.done += rows
	return c, nil
}

// values returns the numbers of a chunk row after row, in buffer if that is large enough.
func (m *matrix) values(data []byte, buffer []float64) []float64 {
	n := len(data) / m.size
	buffer = slices.Grow(buffer[:0], 2*n)[:2*n]
	values, byColumn := buffer[:n], buffer[n:]
	if !m.fortranOrder {
		m.decode(values, data, m.order)
		return values
	}
	m.decode(byColumn, data, m.order)
	rows := n / m.columns
	for row := range rows {
		for column := range m.columns {
			values[row*m.columns+column] = byColumn[column*rows+row]
		}
	}
	return values
}
