package simdsgd

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/simdsgd/simdsgd/internal/rows"
)

func TestRowsInFloat64(t *testing.T) { onAll(t, rowsInFloat64[float32], rowsInFloat64[float64]) }

func rowsInFloat64[T Float](t *testing.T, k Kernels[T]) {
	r := seeded()
	for _, shape := range []struct{ columns, draws int }{{1, 1}, {7, rows.MaxPiece + 3}, {16, 9}, {17, 9}, {50, 9}, {100, 9}, {9001, 20}} {
		data := randomTable(r, 12, shape.columns)
		draws := append(data.draws(r, shape.draws), 0)
		factors := normals[float64](r, len(draws))
		vectors := generate(6, func() []float64 { return normals[float64](r, shape.columns) })
		var margins []float64
		for _, x := range vectors {
			for _, i := range draws {
				margins = append(margins, plainDot(data.rows[i], x))
			}
		}
		sum := vectors[0]
		for at, i := range draws {
			sum = plainAxpy(factors[at], data.rows[i], sum)
		}

		for layout, m := range matrices[T](data) {
			what := fmt.Sprint(layout, " ", shape)
			x, out := make([]float64, m.Width()), make([]float64, len(draws))
			copy(x, vectors[0])
			k.Margins(m, draws, x, out)
			wantClose(t, what+" Margins", out, margins[:len(draws)], 1e-13)
			k.AddRows(m, draws, factors, x)
			wantClose(t, what+" AddRows", x, append(sum, make([]float64, m.Width()-shape.columns)...), 1e-13)
			unpadded := slices.Clone(vectors[0])
			k.Margins(m, draws, unpadded, out)
			wantClose(t, what+" Margins, unpadded", out, margins[:len(draws)], 1e-13)
			k.AddRows(m, draws, factors, unpadded)
			wantClose(t, what+" AddRows, unpadded", unpadded, sum, 1e-13)
			panel := k.NewPanel(m)
			for _, n := range []int{1, 2, 6, 0, 4, 1, 5, 3} {
				out := make([]float64, n*len(draws))
				panel.Set(slices.Repeat([][]float64{slices.Repeat([]float64{math.NaN()}, shape.columns)}, 6-n)...)
				panel.Set(vectors[:n]...)
				panel.Margins(draws, out)
				wantClose(t, what+" Panel", out, margins[:len(out)], 1e-13)
			}

			wantPanic(t, "lengths differ", func() { k.Margins(m, draws, make([]float64, m.Width()+1), out) })
			wantPanic(t, "lengths differ", func() { k.AddRows(m, draws, factors[1:], x) })
			wantPanic(t, "row 12 of", func() { k.Margins(m, []int32{12}, x, out[:1]) })
			wantPanic(t, "row -1 of", func() { k.ReadRows(m, []int32{-1}) })
		}
	}
}
