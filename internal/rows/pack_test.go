package rows

import (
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
