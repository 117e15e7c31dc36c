package grid

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/simdsgd/simdsgd/harness/dataset/internal/message"
)

// LabelNames head a label column, in any case.
var LabelNames = []string{"label", "target", "class", "y"}

// ChooseLabel gives one column the role of the label: the one that is asked for, if any. values
// returns how many different values a column has in the first rows, or 3 for any more.
func (g *Grid) ChooseLabel(asked string, values func(column int) int, log *message.Log) (err error) {
	features := g.With(Feature)
	if len(features) < 2 {
		return errors.New("a table needs a label and at least one other column")
	}
	first, last := features[0], features[len(features)-1]
	var label int
	var reason string
	switch {
	case asked != "":
		label, err = g.byOption(asked)
		reason = "as asked"
	case g.named(LabelNames...) != nil:
		label, err = g.byName(first, last, values)
		reason = "for its name"
	default:
		label, err = g.byValues(first, last, values)
		reason = "the only end of the table with two values"
	}
	if err != nil {
		return err
	}
	g.Roles[label] = Label
	log.Note("the label is %s, %s", g.column(label), reason)
	return nil
}

// named returns the features that have one of the names, in any case.
func (g *Grid) named(names ...string) []int {
	return g.where(func(i int) bool {
		return g.Roles[i] == Feature && slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(g.Names[i], name) })
	})
}

func (g *Grid) byOption(asked string) (int, error) {
	columns, err := g.Find("Options.Label", asked)
	switch {
	case err != nil:
		return 0, err
	case len(columns) > 1:
		return 0, fmt.Errorf("%s stands for %s; give Options.Label the number of one", message.Quote(asked), g.Describe(columns...))
	case g.Roles[columns[0]] != Feature:
		return 0, fmt.Errorf("%s is dropped or empty, so Options.Label cannot name it", g.Describe(columns...))
	}
	return columns[0], nil
}

// byName takes the column that is named like a label, unless most other signs speak against it.
func (g *Grid) byName(first, last int, values func(int) int) (int, error) {
	columns := g.named(LabelNames...)
	isCoordinate := func(i int) bool {
		x := g.named("x")
		return strings.EqualFold(g.Names[i], "y") && last-first > 1 && (slices.Contains(x, i-1) || slices.Contains(x, i+1))
	}
	if len(columns) == 2 {
		columns = slices.DeleteFunc(columns, isCoordinate)
	}
	if len(columns) != 1 {
		return 0, g.undecided(g.Describe(g.named(LabelNames...)...) + " are all named like one")
	}
	label, against := columns[0], 0
	for _, sign := range []bool{
		isCoordinate(label) || strings.EqualFold(g.Names[label], "class"), // names that features have too
		label != first && label != last,
		values(label) > 2,
		label != first && values(first) == 2 || label != last && values(last) == 2,
	} {
		if sign {
			against++
		}
	}
	if against >= 3 {
		return 0, g.undecided(g.Describe(label) + " is named like one, but looks like a feature")
	}
	return label, nil
}

// areNumbered reports whether two names differ only in a number at their end, as V1 and V9 do, or are both empty.
func areNumbered(a, b string) bool {
	const digits = "0123456789"
	return strings.TrimRight(a, digits) == strings.TrimRight(b, digits)
}

// byValues takes the only end of the table that has two values. Files without names often have the
// label first. Among named columns, a first one with two values is as likely a feature, such as sex.
func (g *Grid) byValues(first, last int, values func(int) int) (int, error) {
	noEnd := g.undecided("none is named label, target, class or y, and the values leave it open")
	label, other := last, first
	if areNumbered(g.Names[first], g.Names[last]) && (values(last) > 2 || values(last) < 2 && values(first) == 2) {
		label, other = first, last
	}
	if values(label) > 2 {
		return 0, noEnd
	}
	otherIsFew := values(other) <= 2
	g.confirm = func(_ int, hasTwoValues func(uint32) bool) error {
		switch {
		case !hasTwoValues(0):
			return noEnd
		case otherIsFew && hasTwoValues(uint32(other+1)):
			return g.undecided("both the first and the last have two values")
		}
		return nil
	}
	return label, nil
}

func (g *Grid) undecided(why string) error {
	return fmt.Errorf("cannot tell which column is the label: %s; choose one with Options.Label (%s)", why, g.listing())
}
