package rows

import (
	"runtime"
	"slices"
	"testing"

	"github.com/simdsgd/simdsgd/internal/rows/abi"
)

func TestPackKeepsThePrefetchScale(t *testing.T) {
	packedFar := func(scale float64) int {
		s, err := NewSparse[float64](10, []int32{0})
		if err != nil {
			t.Fatal(err)
		}
		s.SetPrefetch(scale)
		return s.Pack(abi.Go).farRows
	}
	if usual, doubled := packedFar(1), packedFar(2); doubled != 2*usual {
		t.Errorf("the distance is %d rows at the scale 2, and %d at 1", doubled, usual)
	}
}

func TestPackReleasesTheOldRows(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux takes pages back")
	}
	const rows, columns = 4096, 256 // two huge pages
	s, err := NewDense[float32](rows, columns)
	if err != nil {
		t.Fatal(err)
	}
	if err := s.SetDense(0, slices.Repeat([]float32{2}, columns), 4*columns, 1); err != nil {
		t.Fatal(err)
	}
	_, old := s.Elements(0, s.NewBuffer())
	_, moved := s.Pack(abi.AVX2).Elements(0, &Buffer[float32]{})
	if old[0] != 0 || moved[0] != 2 {
		t.Errorf("the old memory holds %v and the new %v, want 0 and 2", old[0], moved[0])
	}
}
