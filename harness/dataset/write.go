package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/grid"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/input"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/message"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/number"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/store"
	"github.com/simdsgd/simdsgd/internal/parallel"
)

// Write writes the rows to w in the form that a file's name calls for: a table
// for .csv and .tsv and otherwise LIBSVM, compressed if .gz, .xz or .zst follows.
//
// The file loads to the same matrix. That of a generated Set[float64] does so in
// both precisions. Columns keep their numbers, moved up by one if they start at
// 0, and a table has its label last.
func (s *Set[T]) Write(ctx context.Context, w io.Writer, name string) (err error) {
	form, err := formOf(name)
	if err != nil {
		return err
	}
	if form.compress != nil {
		packed, failure := form.compress(w)
		if failure != nil {
			return failure
		}
		defer func() { err = cmp.Or(err, packed.Close()) }()
		w = packed
	}
	rows := newRowWriter(s, form.separator)
	perRow := s.Nonzeros / int64(s.Matrix.Rows())
	if form.separator != 0 {
		if rows.width > grid.MaxColumns {
			return fmt.Errorf("a table cannot have more than %s; write LIBSVM", message.Count(grid.MaxColumns, "column"))
		}
		if _, err := w.Write(rows.header()); err != nil {
			return err
		}
		perRow = rows.width
	}

	const blockValues = 1 << 15
	// All cores format a round of blocks, which are then written in order.
	perBlock := int(max(1, blockValues/(perRow+1)))
	texts := make([][]byte, 4*runtime.GOMAXPROCS(0))
	for first := 0; first < s.Matrix.Rows(); first += perBlock * len(texts) {
		err := parallel.For(ctx, len(texts), runtime.GOMAXPROCS(0), func() func(int) error {
			rows := rows
			return func(block int) error {
				text, from := texts[block][:0], first+block*perBlock
				for i := from; i < min(from+perBlock, s.Matrix.Rows()); i++ {
					text = rows.appendRow(text, i)
				}
				texts[block] = text
				return nil
			}
		})
		if err != nil {
			return err
		}
		for _, text := range texts {
			if _, err := w.Write(text); err != nil {
				return err
			}
		}
	}
	return nil
}

// form is a way to write rows.
type form struct {
	separator byte // 0 for LIBSVM
	compress  func(io.Writer) (io.WriteCloser, error)
}

// CheckWritable returns the error that [Set.Write] would give for a name whose format it cannot write.
func CheckWritable(name string) error {
	_, err := formOf(name)
	return err
}

func formOf(name string) (f form, err error) {
	name = strings.ToLower(name)
	for _, c := range input.Compressions {
		if plain, ok := strings.CutSuffix(name, c.Extension); ok {
			if c.NewWriter == nil {
				return f, fmt.Errorf("cannot write %s; use .gz, .xz or .zst", c.Name)
			}
			name, f.compress = plain, c.NewWriter
		}
	}
	switch filepath.Ext(name) {
	case ".csv":
		f.separator = ','
	case ".tsv":
		f.separator = '\t'
	case ".npy", ".npz", ".xlsx", ".zip", ".parquet":
		return f, errors.New("cannot write " + filepath.Ext(name) + "; use .csv, .tsv, or .svm for LIBSVM")
	}
	return f, nil
}

// rowWriter formats rows. Each goroutine has a copy.
type rowWriter[T simdsgd.Float] struct {
	matrix    simdsgd.Matrix[T]
	separator byte
	numbers   []int64 // from 1, by stored column
	width     int64
	entries   []entry[T]
}

type entry[T simdsgd.Float] struct {
	number int64
	value  T
}

func newRowWriter[T simdsgd.Float](s *Set[T], separator byte) rowWriter[T] {
	w := rowWriter[T]{matrix: s.Matrix, separator: separator, numbers: slices.Clone(s.columns), width: s.SourceColumns}
	shift := int64(0)
	if slices.Contains(s.columns, 0) {
		shift = 1
	}
	for j, number := range s.columns {
		if number != store.InterceptNumber {
			w.numbers[j] += shift
			w.width = max(w.width, w.numbers[j])
		}
	}
	if j := slices.Index(s.columns, store.InterceptNumber); j >= 0 {
		w.width++
		w.numbers[j] = w.width
	}
	return w
}

func (w *rowWriter[T]) header() (text []byte) {
	for number := range w.width {
		text = fmt.Appendf(text, "x%d%c", number+1, w.separator)
	}
	return append(text, "label\n"...)
}

func (w *rowWriter[T]) appendRow(text []byte, i int) []byte {
	w.entries = w.entries[:0]
	for j, v := range w.matrix.Entries(i) {
		if v != 0 {
			w.entries = append(w.entries, entry[T]{w.numbers[j], v})
		}
	}
	slices.SortFunc(w.entries, func(a, b entry[T]) int { return cmp.Compare(a.number, b.number) })
	if w.separator == 0 {
		text = number.Append(text, w.matrix.Label(i))
		for _, e := range w.entries {
			text = strconv.AppendInt(append(text, ' '), e.number, 10)
			text = number.Append(append(text, ':'), e.value)
		}
		return append(text, '\n')
	}
	written := int64(0)
	for _, e := range append(w.entries, entry[T]{w.width + 1, w.matrix.Label(i)}) {
		for written++; written < e.number; written++ {
			text = append(text, '0', w.separator)
		}
		text = append(number.Append(text, e.value), w.separator)
	}
	text[len(text)-1] = '\n'
	return text
}
