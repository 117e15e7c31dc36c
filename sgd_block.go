package simdsgd

// block is what a kernel needs to take a run of updates. Update j of lane m has
// the margin terms[termScale][m]·table[j][0][m]·(a·v), and adds gain·a to v, where
// the gain is −terms[termRate][m]·table[j][1][m]·ℓ'.
type block[T Float] struct {
	loss    Loss
	batch   int
	lanes   int
	terms   [termCount][bundleLength]T
	table   []T
	weights []T
	gains   []T // of one batch: [row][lane]
	scratch []T
}

// stage is which work of a block one call does. The zero value is whole updates, from the first.
type stage struct {
	phase       int
	update, row int // for a single phase: the update, and the place in its batch of the first row
}

const (
	bothPhases = iota
	gainsPhase // writes the gains
	applyPhase // adds the rows, times their gains, to the weights
)

// rowsPerUpdate returns how many rows of p the kernel takes with one entry of the table.
func (b *block[T]) rowsPerUpdate(p piece[T], s stage) int {
	if s.phase == bothPhases {
		return b.batch
	}
	return p.count
}

// The terms of a block. All but the first two describe a [Ramp].
const (
	termScale = iota
	termRate
	termGain
	termBias
	termLow
	termHigh
	termSigned
	termUnsigned
	termCount
)

func newBlock[T Float](matrix *storage[T], l layout, c Config, span int) block[T] {
	b := block[T]{
		loss: c.Loss, batch: c.Batch, lanes: l.lanes,
		table:   make([]T, span*2*l.lanes),
		weights: aligned[T](l.length()),
		gains:   aligned[T](c.Batch * l.lanes),
		scratch: aligned[T](matrix.longest),
	}
	clear(b.weights) // so that the steps do not wait for the operating system to map the pages
	r, sign := c.Loss.ramp, termUnsigned
	if r.Signed {
		sign = termSigned
	}
	for term, value := range map[int]float64{termGain: r.Gain, termBias: r.Bias, termLow: r.Low, termHigh: r.High, sign: 1} {
		for lane := range bundleLength {
			b.terms[term][lane] = T(value)
		}
	}
	return b
}

func (b *block[T]) setScale(m *model, scale float64) {
	b.terms[termScale][m.lane], b.terms[termRate][m.lane] = T(scale), T(m.Step/(scale*float64(b.batch)))
}

// fork returns a block on the same weights for another thread.
func (b *block[T]) fork() block[T] {
	other := *b
	other.gains, other.scratch = aligned[T](len(b.gains)), aligned[T](len(b.scratch))
	return other
}
