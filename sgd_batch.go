package simdsgd

import (
	"github.com/simdsgd/simdsgd/internal/mem"
	"github.com/simdsgd/simdsgd/internal/rows"
)

// summedColumns returns on how many leading columns a batch is summed before it is added to the weights.
func summedColumns[T Float](store *rows.Store[T], batch int) int {
	if batch <= rows.SmallBatch {
		return 0
	}
	// With the most frequent columns first, a column beyond these is expected in a batch less than once.
	return int(min(int64(store.Width()), int64(batch)*int64(store.MeanLength())))
}

// apply adds a batch to the weights. If it is large, the weights of the leading columns are
// saved and cleared meanwhile, so that their gradient is summed from zero and added once.
func (b *bundle[T]) apply(batch rows.Piece) {
	switch narrow, wide := b.weights.Slices(); {
	case b.summed == 0:
		b.stepper.ApplyGains(batch)
	case wide != nil:
		applySummed(b, batch, wide, b.saved)
	default:
		applySummed(b, batch, narrow, mem.View[float32](mem.Address(b.saved), len(b.saved)))
	}
}

func applySummed[T, W Float](b *bundle[T], batch rows.Piece, weights, saved []W) {
	parts, length, stride := b.weights.Leading(b.summed)
	for i := range parts {
		copy(saved[i*length:], weights[i*stride:][:length])
		clear(weights[i*stride:][:length])
	}
	b.stepper.ApplyGains(batch)
	for i := range parts {
		Kernels[W]{kindOf(b.isa)}.Axpy(1, saved[i*length:][:length], weights[i*stride:][:length])
	}
}
