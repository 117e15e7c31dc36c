package simdsgd

// bundleLength is how many weight vectors the assembly can run side by side on one row.
const bundleLength = 4

// layout places the weights of one model, or of a bundle, in one slice. A bundle
// is interleaved so that a row meets all its models in the same cache lines: by
// line for dense rows, and by column for sparse ones.
type layout struct {
	lanes int // 1 or bundleLength
	run   int // how many consecutive weights of one model lie together
	width int
}

// newLayout returns the layout for that many vectors of W.
func newLayout[T, W Float](isa ISA, s *storage[T], vectors int) layout {
	switch {
	case vectors == 1 || isa == Go:
		return layout{1, s.width, s.width}
	case s.sparse:
		return layout{bundleLength, 1, s.width}
	default:
		return layout{bundleLength, lineLength[W](), s.width}
	}
}

func (l layout) length() int { return l.lanes * l.width }

// at returns where a lane keeps the weight of a column.
func (l layout) at(lane, column int) int {
	return (column/l.run*l.lanes+lane)*l.run + column%l.run
}

// pack sets the first len(x) weights of a lane to x.
func pack[W Float](l layout, weights []W, lane int, x []float64) {
	at, left := lane*l.run, l.run
	for _, v := range x {
		weights[at] = W(v)
		at++
		if left--; left == 0 {
			at, left = at+(l.lanes-1)*l.run, l.run
		}
	}
}

// addLane adds a times the first len(x) weights of a lane to x.
func addLane[W Float](l layout, a float64, weights []W, lane int, x []float64) {
	at, left := lane*l.run, l.run
	for j := range x {
		x[j] += a * float64(weights[at])
		at++
		if left--; left == 0 {
			at, left = at+(l.lanes-1)*l.run, l.run
		}
	}
}
