package simdsgd

// smallBatch is the most rows whose gradients are added to the weights one by
// one. Each is 1/batch of an update, so in a large batch rounding would take
// much of it: 4% of the answer in float32 with 4,096 rows.
const smallBatch = 16

// callRows returns how many rows one call of a step kernel takes. A call begins
// and ends with a pass that is not fused, so even long rows come several at a time.
func (s *storage[T]) callRows() int { return max(s.pieceRows, min(32, (8<<20)/s.rowBytes)) }

func (b *bundle[T]) planPhases(matrix *storage[T]) {
	b.phased = b.batch > min(smallBatch, matrix.callRows())
	if b.batch <= smallBatch {
		return
	}
	// With the most frequent columns first, a column beyond these is expected in a batch less than once.
	columns := int(min(int64(matrix.width), int64(b.batch)*int64(matrix.rowBytes/(4+sizeOf[T]()))))
	b.aside = aligned[T](b.lanes * columns)
}

// takePhase runs one phase on one batch, in pieces that leave the garbage collector its turn.
func (b *bundle[T]) takePhase(batch piece[T], phase, update int) {
	for p := range batch.cut(batch.pieceRows) {
		steps(b.kernels.ISA(), p, &b.block, stage{phase, update, p.first - batch.first})
	}
}

// apply adds a batch to the weights. Those that many of its rows may touch are
// set aside meanwhile, so that the gradient is summed from zero and added once.
func (b *bundle[T]) apply(batch piece[T], update int) {
	parts := 1
	if b.layout.run == b.layout.width { // the lanes are not interleaved
		parts = b.lanes
	}
	n := len(b.aside) / parts
	for i := range parts {
		weights := b.weights[i*b.layout.width:][:n]
		copy(b.aside[i*n:], weights)
		clear(weights)
	}
	b.takePhase(batch, applyPhase, update)
	for i := range parts {
		b.kernels.Axpy(1, b.aside[i*n:][:n], b.weights[i*b.layout.width:][:n])
	}
}
