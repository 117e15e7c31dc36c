package simdsgd

import "iter"

// The kernels on rows keep one, two or four lanes of weights side by side.
const (
	pairLength   = 2 // a model, and the sum behind its average
	bundleLength = 4 // as many models
)

// bundleLength returns the most models that the kernels take at once.
func (k Kernels[T]) bundleLength() int {
	if k.ISA() == Go {
		return 1
	}
	return bundleLength
}

// lanesFor returns the lanes in which to keep that many models, or the first bundle of them.
func (k Kernels[T]) lanesFor(models int) int {
	if models == 1 {
		return 1
	}
	return k.bundleLength()
}

// layout places lanes of weights in one slice. For the assembly they are
// interleaved, so that a row meets them all in the same cache lines: by line for
// dense rows, and by column for sparse ones.
type layout struct {
	lanes int
	run   int // how many consecutive weights of one lane lie together
	width int
}

func newLayout[T, W Float](isa ISA, s *storage[T], lanes int) layout {
	switch {
	case lanes == 1 || isa == Go:
		return layout{lanes, s.width, s.width}
	case s.sparse:
		return layout{lanes, 1, s.width}
	default:
		return layout{lanes, lineLength[W](), s.width}
	}
}

func (l layout) length() int { return l.lanes * l.width }

// places yields each of the first n columns, and where a lane keeps its weight.
func (l layout) places(lane, n int) iter.Seq2[int, int] {
	return func(yield func(column, at int) bool) {
		at, left := lane*l.run, l.run
		for column := 0; column < n && yield(column, at); column++ {
			at++
			if left--; left == 0 {
				at, left = at+(l.lanes-1)*l.run, l.run
			}
		}
	}
}

// pack sets the first len(x) weights of a lane to x.
func pack[W Float](l layout, weights []W, lane int, x []float64) {
	for j, at := range l.places(lane, len(x)) {
		weights[at] = W(x[j])
	}
}
