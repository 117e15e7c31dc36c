package dataset

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"codeberg.org/sbinet/npyio/npy"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/internal/finite"
)

// element is a type that a NumPy matrix can hold.
type element struct {
	size   int
	decode func(to []float64, from []byte, order binary.ByteOrder)
}

var elements = map[string]element{
	"f2": {2, decodeHalves}, "f4": elementOf[float32](), "f8": elementOf[float64](), "b1": elementOf[uint8](),
	"i1": elementOf[int8](), "i2": elementOf[int16](), "i4": elementOf[int32](), "i8": elementOf[int64](),
	"u1": elementOf[uint8](), "u2": elementOf[uint16](), "u4": elementOf[uint32](), "u8": elementOf[uint64](),
}

func elementOf[E float32 | float64 | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64]() element {
	size := binary.Size(E(0))
	return element{size, func(to []float64, from []byte, order binary.ByteOrder) {
		var piece [1024]E
		for part := range slices.Chunk(to, len(piece)) {
			n, _ := binary.Decode(from, order, piece[:len(part)]) // from has an element for each of to
			for k := range part {
				part[k] = float64(piece[k])
			}
			from = from[n:]
		}
	}}
}

// decodeHalves decodes float16: a sign, 5 bits of exponent and 10 of fraction.
func decodeHalves(to []float64, from []byte, order binary.ByteOrder) {
	for k := range to {
		half := uint32(order.Uint16(from[2*k:]))
		single := half>>15<<31 | half&0x7fff<<13
		if half&0x7c00 == 0x7c00 { // infinite, or NaN
			single |= 0xff << 23
		}
		to[k] = float64(math.Float32frombits(single)) * (1 << (127 - 15))
	}
}

// numpyMatrix cuts a .npy file into chunks of rows. It is read as a table without a header.
type numpyMatrix struct {
	element
	in            *input
	order         binary.ByteOrder
	rows, columns int
	done          int // rows
	// byColumn holds the values if they lie column after column. So do those of a chunk then.
	byColumn io.ReaderAt
}

func readNumPy[T simdsgd.Float](ctx context.Context, j *job, in *input) (*stage[T], error) {
	m, err := openNumPy[T](j, in)
	if err != nil {
		return nil, err
	}
	first, err := m.next(nil)
	if err != nil {
		return nil, err
	}
	m.done = 0
	sample := m.values(first, nil)
	g := newGrid(j, make([]string, m.columns), "row")
	if err := g.drop(j); err != nil {
		return nil, err
	}
	err = g.chooseLabel(j, func(column int) bool {
		values := map[float64]bool{}
		for at := column; at < len(sample) && len(values) <= 2; at += m.columns {
			if !math.IsNaN(sample[at]) {
				values[sample[at]] = true
			}
		}
		return len(values) <= 2
	})
	if err != nil {
		return nil, err
	}
	next := func(buffer []byte) (chunk, error) {
		if m.done == 0 {
			m.done = len(sample) / m.columns
			return first, nil
		}
		return m.next(buffer)
	}
	blocks, err := collect(ctx, j, in, next, func() parser[T] {
		rows := gridBatch[T]{grid: g}
		var values []float64
		return func(c chunk) (*block[T], error) {
			rows.reset()
			rows.line, values = c.line, m.values(c, values)
			for row := range slices.Chunk(values, m.columns) {
				if err := rows.putRow(row); err != nil {
					return nil, err
				}
			}
			return rows.pack(), nil
		}
	})
	if err != nil {
		return nil, err
	}
	return stageGrid(j, g, blocks)
}

// putRow takes a row of numbers, in which NaN is a missing value.
func (b *gridBatch[T]) putRow(row []float64) error {
	start := len(b.index)
	for column, x := range row {
		switch v := T(x); {
		case finite.Is(v) && b.roles[column] == feature:
			b.add(uint32(column+1), v)
		case b.roles[column] == dropped:
		case finite.Is(v):
			b.putNumber(column, v)
		case math.IsNaN(x):
			if err := b.putMissing(column, []byte("NaN")); err != nil {
				return err
			}
		default:
			_, err := narrow[T](x)
			return b.fault(column, err)
		}
	}
	b.closeRow(start)
	b.line++
	return nil
}

func readNumPyHeader(r io.Reader) (header npy.Header, err error) {
	defer func() { // the library panics on a header that is cut off, or not as NumPy writes it
		if recover() != nil || err != nil {
			err = errors.New("the NumPy header is cut off, damaged, or of a matrix with named fields")
		}
	}()
	file, err := npy.NewReader(r)
	if err != nil {
		return header, err
	}
	return file.Header, nil
}

func openNumPy[T simdsgd.Float](j *job, in *input) (*numpyMatrix, error) {
	const mostHeader = 1 << 16
	start := &io.LimitedReader{R: in, N: mostHeader}
	header, err := readNumPyHeader(start)
	if err != nil {
		return nil, err
	}
	shape, dtype := header.Descr.Shape, strings.Trim(header.Descr.Type, "'")
	m := &numpyMatrix{element: elements[strings.TrimLeft(dtype, "<>|=")], in: in, order: binary.LittleEndian}
	switch {
	case m.size == 0:
		return nil, fmt.Errorf("the NumPy array has the type %s; save it as floats, integers or bool", quote(dtype))
	case len(shape) != 2:
		return nil, fmt.Errorf("the NumPy array has the shape %v, but must be a matrix with the label in one column", shape)
	case shape[0] < 1 || shape[1] < 1:
		return nil, errNoRows
	case shape[0] > simdsgd.MaxDimension || shape[1] > maxTableColumns+1:
		return nil, fmt.Errorf("the NumPy matrix has the shape %v, past the limit of %s and %s", shape, count(simdsgd.MaxDimension, "row"), count(maxTableColumns, "column"))
	case dtype[0] == '>':
		m.order = binary.BigEndian
	}
	m.rows, m.columns = shape[0], shape[1]
	size := int64(m.rows) * int64(m.columns) * int64(m.size)
	switch {
	case !header.Descr.Fortran:
	case in.anywhere != nil:
		m.byColumn = io.NewSectionReader(in.anywhere, mostHeader-start.N, size)
	default: // a stream shows the end of its first row only when nearly all of it is read
		if err := j.fit(float64(size)+simdsgd.DenseBytes[T](m.rows, m.columns), 0); err != nil {
			return nil, err
		}
		whole := make([]byte, size)
		if _, err := io.ReadFull(in, whole); err != nil {
			return nil, m.cutOff(err)
		}
		m.byColumn = bytes.NewReader(whole)
	}
	return m, nil
}

func (m *numpyMatrix) cutOff(cause error) error {
	return fmt.Errorf("the NumPy matrix of %s and %s is cut off: %s", count(m.rows, "row"), count(m.columns, "column"), cause.Error())
}

func (m *numpyMatrix) next(buffer []byte) (chunk, error) {
	if m.done == m.rows {
		if m.byColumn == nil { // a compressed file has its checksum at the end
			if _, err := m.in.Peek(1); err != nil {
				return chunk{}, err
			}
			return chunk{}, errors.New("more follows the NumPy matrix; save one array in a file")
		}
		return chunk{}, io.EOF
	}
	rowBytes, wanted := m.columns*m.size, chunkBytes
	if m.byColumn != nil {
		wanted *= 8 // each column takes a read of its own
	}
	rows := min(max(1, wanted/rowBytes), m.rows-m.done)
	c := chunk{slices.Grow(buffer[:0], rows*rowBytes)[:rows*rowBytes], m.done + 1}
	var err error
	if m.byColumn == nil {
		_, err = io.ReadFull(m.in, c.data)
	}
	for column := 0; m.byColumn != nil && column < m.columns && err == nil; column++ {
		_, err = m.byColumn.ReadAt(c.data[column*rows*m.size:][:rows*m.size], (int64(column)*int64(m.rows)+int64(m.done))*int64(m.size))
	}
	if err != nil {
		return chunk{}, m.cutOff(err)
	}
	if raw := m.in.raw; m.byColumn != nil && m.in.anywhere != nil {
		raw.count(int(min(int64(len(c.data)), raw.size-raw.done.Load())))
	}
	m.done += rows
	return c, nil
}

// values returns the numbers of a chunk row after row, in buffer if that is large enough.
func (m *numpyMatrix) values(c chunk, buffer []float64) []float64 {
	n := len(c.data) / m.size
	buffer = slices.Grow(buffer[:0], 2*n)[:2*n]
	values, byColumn := buffer[:n], buffer[n:]
	if m.byColumn == nil {
		m.decode(values, c.data, m.order)
		return values
	}
	m.decode(byColumn, c.data, m.order)
	rows := n / m.columns
	for row := range rows {
		for column := range m.columns {
			values[row*m.columns+column] = byColumn[column*rows+row]
		}
	}
	return values
}
