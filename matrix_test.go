package simdsgd

import (
	"maps"
	"math"
	"testing"

	"github.com/simdsgd/simdsgd/internal/mem"
	"github.com/simdsgd/simdsgd/internal/rows/abi"
)

func TestNewSparse(t *testing.T) {
	for _, c := range []struct {
		message string
		dim     int
		index   []int32
	}{
		{"index -1 is outside", 5, []int32{0, -1, 2}},
		{"index 5 is outside", 5, []int32{0, 1, 5}},
		{"index 1 is repeated", 5, []int32{0, 1, 1}},
		{"index 4 is repeated", 5, []int32{4, 1, 4}},
		{"2 indices for 3 values", 5, []int32{0, 1}},
		{"negative", -1, []int32{0, 1, 2}},
	} {
		_, err := NewSparse(c.dim, c.index, []float64{1, 2, 3})
		wantError(t, c.message, err)
	}

	index, value := []int32{2, 0}, []float64{10, 100}
	x := must(NewSparse(3, index, value))
	index[0], value[1] = math.MaxInt32, 0
	if got := SparseDot(x, []float64{1, 2, 3}); got != 130 || x.Dim() != 3 || x.Len() != 2 {
		t.Errorf("after the caller changed its slices: dot %v, dimension %d, length %d", got, x.Dim(), x.Len())
	}
}

func TestMatricesHoldTheirRows(t *testing.T) {
	data := randomTable(seeded(), 30, 19)
	for layout, m := range matrices[float32](data) {
		wantRows(t, m, data)
		if layout == "dense" && uintptr(mem.Address(m.Values(7)))%abi.LineBytes != 0 {
			t.Error("a row is not aligned")
		}
		wantPanic(t, "out of range", func() { m.Values(30) })
	}
}

func TestSparseMatrix(t *testing.T) {
	m := must(NewSparseMatrix[float64](3, []int32{2, 0}))
	must(0, m.SetRow(0, []int32{2, 0}, []float64{5, 7}, 1))
	wantError(t, "room for 2", m.SetRow(0, []int32{1}, []float64{1}, 1))
	wantError(t, "row 0: index 3 is outside", m.SetRow(0, []int32{1, 3}, []float64{1, 1}, 1))
	wantError(t, "not a permutation", m.Renumber([]int32{0, 0, 1}))
	wantError(t, "not a permutation", m.Renumber([]int32{0, 1}))
	must(0, m.Renumber([]int32{1, 2, 0}))
	if got := maps.Collect(m.Row(0).All()); !maps.Equal(got, map[int]float64{0: 5, 1: 7}) || m.Row(1).Len() != 0 {
		t.Errorf("row 0 is %v, and row 1 has %d elements", got, m.Row(1).Len())
	}
}

func TestImpossibleShapes(t *testing.T) {
	_, err := NewDenseMatrix[float32](-1, 1)
	wantError(t, "cannot have -1 rows", err)
	_, err = NewDenseMatrix[float64](MaxDimension, MaxDimension)
	wantError(t, "more than can be addressed", err)
	_, err = NewSparseMatrix[float32](2, []int32{3})
	wantError(t, "cannot have 3 elements in 2 columns", err)
	wantPanic(t, "out of range", func() { Aligned[float64](math.MaxInt) })
}
