package rows

import (
	"fmt"
	"math"
	"sync/atomic"

	"github.com/simdsgd/simdsgd/internal/finite"
	"github.com/simdsgd/simdsgd/internal/mem"
	"github.com/simdsgd/simdsgd/internal/rows/abi"
)

// Label returns the label of row i.
func (s *Store[T]) Label(i int) T {
	if uint(i) >= uint(len(s.labels)) {
		s.checkRow(i)
	}
	return 0 - (0 - s.labels[i]) // which turns −0 into 0
}

// SetLabel changes the label of row i, unless the new one is not finite.
func (s *Store[T]) SetLabel(i int, label T) error {
	s.checkRow(i)
	if err := s.admitLabel(label); err != nil {
		return fmt.Errorf("row %d: %w", i, err)
	}
	s.putLabel(i, label)
	return nil
}

// storeLabel writes a label wherever it is kept.
func (s *Store[T]) storeLabel(i int, label T) {
	s.labels[i] = label
	if s.format.Sparse() {
		*s.labelInRow(i) = label
	}
}

func (s *Store[T]) labelInRow(i int) *T {
	return (*T)(mem.Address(s.data[s.start(i)+s.format.LabelOffset():]))
}

// stepLabel returns the label of row i from where a step finds it soonest.
func (s *Store[T]) stepLabel(i int) T {
	if s.format.Sparse() {
		return *s.labelInRow(i)
	}
	return s.labels[i]
}

func (s *Store[T]) admitLabel(label T) error {
	if !finite.Is(label) {
		return fmt.Errorf("the label is %v, but must be finite", label)
	}
	if math.Abs(float64(label)) > extremeSize[T]() {
		s.extreme.Store(true)
	}
	return nil
}

func (s *Store[T]) putLabel(i int, label T) {
	if from, to := classOf(s.labels[i]), classOf(label); from != to {
		counts := &s.tally[i/tallyRows%len(s.tally)]
		if from != zeroLabel {
			counts[from].Add(-1)
		}
		if to != zeroLabel {
			counts[to].Add(1)
		}
	}
	s.storeLabel(i, withNegativeZero(label))
}

// labelClass is what a classifying loss makes of a label.
type labelClass int

const (
	zeroLabel labelClass = iota
	plusLabel
	minusLabel
	otherLabel
)

func classOf[T Float](label T) labelClass {
	switch label {
	case 0:
		return zeroLabel
	case 1:
		return plusLabel
	case -1:
		return minusLabel
	default:
		return otherLabel
	}
}

// labelTally counts the labels of each class but zero, so that a step need not look at them. It has a
// cache line for each run of tallyRows rows, up to maxTallies, for threads that set different rows.
type labelTally [][abi.LineBytes / 8]atomic.Int64

const (
	tallyRows  = 1 << 12
	maxTallies = 16
)

func newLabelTally(rows int) labelTally {
	return make(labelTally, min(1+rows/tallyRows, maxTallies))
}

func (t labelTally) count(class labelClass) (n int64) {
	for i := range t {
		n += t[i][class].Load()
	}
	return n
}

// CheckClasses returns an error if one of count rows, numbered by row, has a label that a classifying
// loss cannot take. Those are all but −1, 0 and 1, and 0 too if other rows have −1.
// An empty row may always have 0, as it does until it is set.
func (s *Store[T]) CheckClasses(count int, row func(k int) int) error {
	minus, other := s.tally.count(minusLabel), s.tally.count(otherLabel)
	mixed := minus > 0 && minus+other+s.tally.count(plusLabel) < int64(s.rows)
	if !mixed && other == 0 {
		return nil
	}
	for k := range count {
		i := row(k)
		switch label := s.labels[i]; {
		case classOf(label) == otherLabel:
			return fmt.Errorf("row %d has the label %v, but this loss needs labels −1 and 1, or 0 and 1", i, label)
		case label == 0 && mixed && !s.isEmpty(i):
			return fmt.Errorf("row %d has the label 0 and another has −1, but this loss needs labels −1 and 1, or 0 and 1", i)
		}
	}
	return nil
}

func (s *Store[T]) isEmpty(i int) bool {
	for _, v := range s.Entries(i) {
		if v != 0 {
			return false
		}
	}
	return true
}
