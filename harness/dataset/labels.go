package dataset

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/simdsgd/simdsgd"
)

// maxClasses is the most label values that are counted one by one.
const maxClasses = 1000

// Labels describes the labels of a set.
type Labels struct {
	// Classes holds each label value, from the least in number or else in
	// spelling. It is nil if there are more than 1,000.
	Classes []Class
	// Recoded is set if the labels are ±1 for every loss, as words and one class against the rest are.
	Recoded bool
}

// Class is the rows that share a label.
type Class struct {
	// Name is the label in print.
	Name string
	// Value is the label for a loss that does not classify. Words become −1 and +1.
	Value float64
	// Rows is how many rows have the label.
	Rows int
}

// Binary reports whether there are just two label values.
func (l Labels) Binary() bool { return len(l.Classes) == 2 }

// String lists the label values with their counts.
func (l Labels) String() string {
	if l.Classes == nil {
		return "more than " + count(maxClasses, "value")
	}
	return list(len(l.Classes), func(i int) string { return l.Classes[i].String() })
}

// String returns the label and its count.
func (c Class) String() string { return fmt.Sprintf("%s (%s)", c.Name, count(c.Rows, "row")) }

// Signs says which label a classifying loss takes as +1 and which as −1.
func (l Labels) Signs() string {
	if !l.Binary() {
		return "the labels take " + l.String()
	}
	return fmt.Sprintf("+1 is %s, -1 is %s", l.Classes[1], l.Classes[0])
}

// UseLabels makes the matrix hold the labels that a loss needs. For a classifying
// loss the greater of two values becomes +1 and the other −1, and more values are
// an error. For any other loss they are, or become again, as they were read.
// A call that changes them must not overlap other use of the set.
func (s *Set[T]) UseLabels(classifying bool) error {
	classes := s.Labels.Classes
	signs := len(classes) > 0 && !slices.ContainsFunc(classes, func(c Class) bool { return c.Value != 1 && c.Value != -1 })
	switch {
	case signs || classifying == s.signed:
		return nil
	case len(classes) == 1:
		return fmt.Errorf("a classifying loss needs two label values, but the only one is %s", s.Labels)
	case len(classes) != 2:
		return fmt.Errorf("a classifying loss needs two label values, but the labels take %s; set one against the rest with --positive, or use --loss squared", s.Labels)
	case classifying:
		relabel(s.Matrix, T(classes[1].Value), 1, -1)
	default:
		relabel(s.Matrix, 1, T(classes[1].Value), T(classes[0].Value))
	}
	s.signed = classifying
	return nil
}

// relabel gives the rows labelled from the label to, and all others the label rest.
// It returns how many were labelled from.
func relabel[T simdsgd.Float](m simdsgd.Matrix[T], from, to, rest T) (found int) {
	for i := range m.Rows() {
		label := rest
		if m.Label(i) == from {
			label = to
			found++
		}
		m.SetLabel(i, label)
	}
	return found
}

// describeLabels counts the labels of m, which are positions in words if there are any.
func describeLabels[T simdsgd.Float](m simdsgd.Matrix[T], words []string) Labels {
	rows := map[T]*int{}
	for i := range m.Rows() {
		label := m.Label(i) + 0 // not −0
		n := rows[label]
		if n == nil {
			if len(rows) == maxClasses {
				return Labels{}
			}
			n = new(int)
			rows[label] = n
		}
		*n++
	}
	var labels Labels
	for _, label := range slices.Sorted(maps.Keys(rows)) {
		name := string(appendNumber(nil, label))
		if words != nil {
			name = quote(words[int(label)])
		}
		labels.Classes = append(labels.Classes, Class{name, float64(label), *rows[label]})
	}
	return labels
}

// settleLabels describes the stored labels, and turns words, or one class against the rest, into ±1.
func (s *Set[T]) settleLabels(words []string, positive string) error {
	s.Labels = describeLabels(s.Matrix, words)
	switch {
	case positive != "":
		return s.setAgainstRest(words, strings.TrimSpace(positive))
	case words == nil:
		return nil
	case !s.Labels.Binary():
		return fmt.Errorf("labels that are words must take two values, but these take %s; set one against the rest with --positive", s.Labels)
	}
	relabel(s.Matrix, 1, 1, -1)
	s.Labels.Classes[0].Value, s.Labels.Recoded = -1, true
	return nil
}

func (s *Set[T]) setAgainstRest(words []string, positive string) error {
	name, found := quote(positive), 0
	if words != nil {
		found = relabel(s.Matrix, T(slices.Index(words, positive)), 1, -1)
	} else if label, err := strconv.ParseFloat(positive, bitsOf[T]()); err == nil {
		name, found = positive, relabel(s.Matrix, T(label), 1, -1)
	}
	if found == 0 {
		return fmt.Errorf("--positive: no row has the label %s; the labels take %s", quote(positive), s.Labels)
	}
	s.Labels = Labels{[]Class{{name, 1, found}}, true}
	if rest := s.Matrix.Rows() - found; rest > 0 {
		s.Labels.Classes = slices.Insert(s.Labels.Classes, 0, Class{"the rest", -1, rest})
	}
	return nil
}
