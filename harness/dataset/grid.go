package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/simdsgd/simdsgd"
)

// maxTableColumns is the most columns that a table can have beside its label.
const maxTableColumns = 1 << 22

// role is what becomes of a column of a table.
type role uint8

const (
	feature role = iota
	label        // or, if there are two of these, a feature in the end
	dropped
	spacer // has no name, and must stay empty
)

// labelNames head a label column, in any case.
var labelNames = []string{"label", "target", "class", "y"}

// grid is the columns of a table or a NumPy matrix, and their roles.
type grid struct {
	names      []string
	roles      []role
	candidates []int  // the label column, or the two that may be it
	reason     string // why it is the label; empty while that depends on its values
	policy     Missing
	unit       string // what messages call a row
}

func newGrid(j *job, names []string, unit string) *grid {
	return &grid{names: names, roles: make([]role, len(names)), policy: j.Missing, unit: unit}
}

func (g *grid) column(i int) Column { return Column{int64(i) + 1, g.names[i]} }

func (g *grid) describe(columns []int) string {
	return list(len(columns), func(k int) string { return g.column(columns[k]).describe() })
}

func (g *grid) where(pick func(column int) bool) (columns []int) {
	for column := range g.names {
		if pick(column) {
			columns = append(columns, column)
		}
	}
	return columns
}

func (g *grid) listing() string {
	if !slices.ContainsFunc(g.names, func(name string) bool { return name != "" }) {
		return fmt.Sprintf("the columns have no names, and are numbered 1 to %d", len(g.names))
	}
	return "the columns are " + list(len(g.names), func(i int) string { return strconv.Itoa(i+1) + " " + quote(g.names[i]) })
}

// find returns the columns that the value of a flag stands for. A name goes before a number.
func (g *grid) find(flag, text string) ([]int, error) {
	text = strings.TrimSpace(text)
	numbers, isSpan := parseSpan(text)
	for _, matches := range []func(int) bool{
		func(i int) bool { return g.names[i] == text },
		func(i int) bool { return strings.EqualFold(g.names[i], text) },
		func(i int) bool {
			return isSpan && numbers.first > 0 && int64(numbers.last) <= int64(len(g.names)) && numbers.has(uint32(i+1))
		},
	} {
		if columns := g.where(matches); columns != nil && text != "" {
			return columns, nil
		}
	}
	return nil, fmt.Errorf("%s: there is no column %s; %s", flag, quote(text), g.listing())
}

// drop applies the option of that name.
func (g *grid) drop(j *job) error {
	for _, text := range j.Drop {
		columns, err := g.find("--drop", text)
		if err != nil {
			return err
		}
		for _, column := range columns {
			g.roles[column] = dropped
		}
	}
	if len(j.Drop) > 0 {
		j.note("left out %s", g.describe(g.where(func(i int) bool { return g.roles[i] == dropped })))
	}
	return nil
}

// chooseLabel picks the label column, or the ends of the table that may prove to be it.
// few reports whether a column has at most two values in the first rows.
func (g *grid) chooseLabel(j *job, few func(column int) bool) (err error) {
	headed := func(names ...string) []int {
		return g.where(func(i int) bool {
			return g.roles[i] == feature && slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(g.names[i], name) })
		})
	}
	features := g.where(func(i int) bool { return g.roles[i] == feature })
	g.candidates, g.reason = headed(labelNames...), "for its name"
	if y := headed("y"); len(g.candidates) == 2 && len(y) == 1 && headed("x") != nil { // x and y are a point
		g.candidates = slices.DeleteFunc(g.candidates, func(i int) bool { return i == y[0] })
	}
	switch {
	case j.Label != "":
		if g.candidates, err = g.find("--label", j.Label); err != nil {
			return err
		}
		if g.reason = "as --label says"; len(g.candidates) > 1 {
			return fmt.Errorf("--label %s stands for %s; give the number of one", quote(j.Label), g.describe(g.candidates))
		}
		if g.roles[g.candidates[0]] == dropped {
			return fmt.Errorf("--label and --drop both name %s", g.describe(g.candidates))
		}
	case len(g.candidates) > 1:
		return g.undecided(g.describe(g.candidates) + " are all named like one")
	case len(g.candidates) == 0 && len(features) > 1:
		g.reason = ""
		g.candidates = slices.DeleteFunc([]int{features[0], features[len(features)-1]}, func(i int) bool { return !few(i) })
		if len(g.candidates) == 0 {
			return g.undecided(neitherEnd)
		}
	}
	for _, column := range g.candidates {
		g.roles[column] = label
	}
	if len(g.candidates) < 2 && !slices.Contains(g.roles, feature) || len(g.candidates) == 0 {
		return errors.New("a table needs a label and at least one other column")
	}
	return nil
}

const neitherEnd = "none is named label, target, class or y, and neither the first nor the last has exactly two values"

func (g *grid) undecided(why string) error {
	return fmt.Errorf("cannot tell which column is the label: %s; choose one with --label (%s)", why, g.listing())
}

// stageGrid settles which column is the label, now that all its values are known.
func stageGrid[T simdsgd.Float](j *job, g *grid, blocks []*block[T]) (*stage[T], error) {
	s := &stage[T]{blocks: blocks}
	if !slices.ContainsFunc(blocks, func(b *block[T]) bool { return len(b.ends) > 0 }) {
		return s, nil
	}
	chosen := 0
	if g.reason == "" {
		first, last := hasTwoValues(blocks, 0), len(g.candidates) == 2 && hasTwoValues(blocks, 1)
		switch {
		case first && last:
			return nil, g.undecided("both the first and the last have two values")
		case last:
			chosen = 1
		case !first:
			return nil, g.undecided(neitherEnd)
		}
		g.reason = "the only end of the table with two values"
	}
	column := g.candidates[chosen]
	if len(g.candidates) == 2 {
		for _, b := range blocks {
			if err := cmp.Or(b.labels[chosen].notLabel, b.labels[1-chosen].notFeature); err != nil {
				return nil, err
			}
			b.labels = [2]labelColumn[T]{b.labels[chosen]}
		}
		g.roles[g.candidates[1-chosen]] = feature
		s.drops = func(index uint32) bool { return int(index) == column+1 }
	}
	j.note("the label is %s, %s", g.column(column).describe(), g.reason)
	for _, i := range g.where(func(i int) bool { return g.roles[i] == feature }) {
		s.listed = append(s.listed, g.column(i))
	}
	return s, nil
}

func hasTwoValues[T simdsgd.Float](blocks []*block[T], k int) bool {
	var numbers []T
	words := map[string]bool{}
	for _, b := range blocks {
		c := &b.labels[k]
		for word := range c.codes {
			words[word] = true
		}
		for row, number := range c.numbers {
			if !c.hasWordAt(row) && !slices.Contains(numbers, number) && !math.IsNaN(float64(number)) {
				numbers = append(numbers, number)
			}
			if len(numbers)+len(words) > 2 {
				return false
			}
		}
	}
	return len(numbers)+len(words) == 2
}
