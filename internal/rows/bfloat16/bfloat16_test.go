package bfloat16

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/simdsgd/simdsgd/internal/mem"
)

func TestDecodingGivesTheRoundedValues(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for n := range 3*columns + 1 {
		value, want, got := make([]float32, n), make([]float32, 3*columns), make([]float32, 3*columns)
		for j := range value {
			value[j] = float32(random.NormFloat64())
			want[j] = Round(value[j])
		}
		blocks := mem.Address(make([]block, 3))
		Encode(blocks, value)
		Decode(blocks, got)
		if !slices.Equal(got, want) {
			t.Errorf("%d values: got %v, want %v", n, got, want)
		}
	}
}

func TestExactSeesEveryValue(t *testing.T) {
	value := mem.Aligned[float32](32)
	lines := mem.View[byte](mem.Address(value), 4*len(value))
	for j := range value {
		value[j] = 1 + 0x1p-8
		if Exact(lines) {
			t.Errorf("value %d has nine bits, and passes", j)
		}
		value[j] = 1 + 0x1p-7
	}
	if !Exact(lines) {
		t.Error("values of eight bits do not pass")
	}
}
