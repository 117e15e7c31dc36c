package dataset

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/message"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/number"
)

// maxClasses is the most label values that are counted one by one.
const maxClasses = 1000

// Labels describes the labels of a set.
type Labels struct {
	// classes holds each label value, from the least in number or else in
	// spelling without regard to case. It is nil if there are more than maxClasses.
	classes []class
	// Recoded is set if the labels are ±1 for every loss, as words and one class against the rest are.
	Recoded bool
}

// class is the rows that share a label.
type class struct {
	name  string
	value float64 // for a loss that does not classify; words become −1 and +1
	rows  int
}

func (c class) String() string { return fmt.Sprintf("%s (%s)", c.name, message.Count(c.rows, "row")) }

// Binary reports whether there are just two label values.
func (l Labels) Binary() bool { return len(l.classes) == 2 }

// String lists the label values with their counts.
func (l Labels) String() string {
	if l.classes == nil {
		return "more than " + message.Count(maxClasses, "value")
	}
	return message.List(l.classes, class.String)
}

// Signs says which label a classifying loss takes as +1 and which as −1.
func (l Labels) Signs() string {
	if !l.Binary() {
		return "the labels take " + l.String()
	}
	return fmt.Sprintf("+1 is %s, -1 is %s", l.classes[1], l.classes[0])
}

// UseLabels makes the matrix hold the labels that a loss needs. For a classifying
// loss the greater of two values becomes +1 and the other −1, and more values are
// an error. For any other loss they are, or become again, as they were read.
// A call that changes them must not overlap other use of the set.
func (s *Set[T]) UseLabels(classifying bool) error {
	classes := s.Labels.classes
	signs := len(classes) > 0 && !slices.ContainsFunc(classes, func(c class) bool { return c.value != 1 && c.value != -1 })
	switch {
	case signs || classifying == s.signed:
		return nil
	case len(classes) == 1:
		return fmt.Errorf("a classifying loss needs two label values, but the only one is %s", s.Labels)
	case len(classes) != 2:
		return fmt.Errorf("a classifying loss needs two label values, but the labels take %s; set one against the rest with Options.Positive, or use Config.Loss=squared", s.Labels)
	case classifying:
		s.mapLabels(split(float64(T(classes[1].value)), 1, -1))
	default:
		s.mapLabels(split(1, classes[1].value, classes[0].value))
	}
	s.signed = classifying
	return nil
}

// mapLabels replaces each label with what change returns for it.
func (s *Set[T]) mapLabels(change func(float64) float64) {
	for i := range s.Matrix.Rows() {
		label := s.Matrix.Label(i)
		if changed := T(change(float64(label))); changed != label {
			s.Matrix.SetLabel(i, changed)
		}
	}
}

// split returns the function that turns the label from into to, and all others into rest.
func split(from, to, rest float64) func(float64) float64 {
	return func(label float64) float64 {
		if label == from {
			return to
		}
		return rest
	}
}

// labelMapper replaces each label of some rows with what change returns for it.
type labelMapper func(change func(float64) float64)

// settleLabels describes labels before they are rounded to T, and turns words, or one
// class against the rest, into ±1. If there are words, each label is a position in them.
func settleLabels[T simdsgd.Float](mapLabels labelMapper, words []string, positive string) (Labels, error) {
	labels, all := describeLabels(mapLabels, words)
	switch {
	case positive != "":
		return setAgainstRest(mapLabels, labels, words, strings.TrimSpace(positive))
	case words != nil && !labels.Binary():
		return labels, fmt.Errorf("labels that are words must take two values, but these take %s; set one against the rest with Options.Positive", labels)
	case words != nil:
		mapLabels(split(1, 1, -1))
		labels.classes[0].value, labels.Recoded = -1, true
	case number.PrecisionOf[T]() == 64, labels.Binary() && T(labels.classes[0].value) != T(labels.classes[1].value):
	case all.CheckFloat32() != nil || labels.Binary():
		return labels, fmt.Errorf("the labels take %s, which f32 can hardly tell apart; %s", labels, number.UseFloat64)
	}
	return labels, nil
}

// describeLabels counts the labels. It also returns their range, if that is narrow.
func describeLabels(mapLabels labelMapper, words []string) (labels Labels, all number.Range) {
	rows, narrow := map[uint64]*int{}, true // by bits, which hash faster than floats
	mapLabels(func(label float64) float64 {
		if narrow {
			all = all.Union(number.RangeOf(label))
			narrow = all.Narrow()
		}
		if len(rows) > maxClasses {
			return label
		}
		key := math.Float64bits(label + 0) // adding 0 turns −0 into 0
		if n := rows[key]; n != nil {
			*n++
		} else {
			rows[key] = new(1)
		}
		return label
	})
	if len(rows) > maxClasses {
		return labels, all
	}
	for key, n := range rows {
		label := math.Float64frombits(key)
		name := string(number.Append(nil, label))
		if words != nil {
			name = message.Quote(words[int(label)])
		} else if isFloat32Fraction(label) {
			name = string(number.Append(nil, float32(label)))
		}
		labels.classes = append(labels.classes, class{name, label, *n})
	}
	slices.SortFunc(labels.classes, func(a, b class) int { return cmp.Compare(a.value, b.value) })
	return labels, all
}

// isFloat32Fraction reports whether x is a number such as float32(0.1), which the user knows as 0.1.
func isFloat32Fraction(x float64) bool { return x != math.Trunc(x) && x == float64(float32(x)) }

func setAgainstRest(mapLabels labelMapper, labels Labels, words []string, positive string) (Labels, error) {
	name, wanted := positive, math.NaN()
	if words != nil {
		name = message.Quote(positive)
		wanted = float64(slices.IndexFunc(words, func(word string) bool { return strings.EqualFold(word, positive) }))
	} else if x, err := strconv.ParseFloat(positive, 64); err == nil {
		wanted = x
	}
	if k := slices.IndexFunc(labels.classes, func(c class) bool { return c.name == positive }); k >= 0 && words == nil {
		wanted = labels.classes[k].value // which differs for a float32 fraction
	}
	var found, rest int
	mapLabels(func(label float64) float64 {
		if label == wanted {
			found++
			return 1
		}
		rest++
		return -1
	})
	if found == 0 {
		return labels, fmt.Errorf("no row has the label %s that Options.Positive names; the labels take %s", message.Quote(positive), labels)
	}
	labels = Labels{[]class{{name, 1, found}}, true}
	if rest > 0 {
		labels.classes = slices.Insert(labels.classes, 0, class{"the rest", -1, rest})
	}
	return labels, nil
}
