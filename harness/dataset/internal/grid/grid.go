// Package grid gives each column of a table or a NumPy matrix its role, and fills rows accordingly.
package grid

import (
	"fmt"
	"strings"

	"github.com/simdsgd/simdsgd/harness/dataset/internal/message"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/parsed"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/store"
)

// MaxColumns is the most columns that a grid can have beside its label.
const MaxColumns = 1 << 22

// Role is what becomes of a column.
type Role uint8

// The roles.
const (
	Feature Role = iota
	Label
	Dropped
	Spacer // has no name, and must stay empty
)

// Grid is columns and their roles. Methods count them from 0, and messages and indices from 1.
type Grid struct {
	Names []string // empty for a column without one
	Roles []Role

	confirm func(rows int, hasTwoValues func(index uint32) bool) error // for a label that is guessed
}

// New returns a grid of features, but for the columns in drop.
func New(names []string, drop []string, log *message.Log) (*Grid, error) {
	g := &Grid{Names: names, Roles: make([]Role, len(names))}
	for _, name := range drop {
		columns, err := g.Find("Options.Drop", name)
		if err != nil {
			return nil, err
		}
		for _, column := range columns {
			g.Roles[column] = Dropped
		}
	}
	if len(drop) > 0 {
		log.Note("left out %s", g.Describe(g.With(Dropped)...))
	}
	return g, nil
}

func (g *Grid) column(i int) store.Column {
	return store.Column{Number: int64(i) + 1, Name: g.Names[i]}
}

// Describe names columns for a message.
func (g *Grid) Describe(columns ...int) string {
	return message.List(columns, func(i int) string { return g.column(i).String() })
}

// With returns the columns that have a role.
func (g *Grid) With(role Role) []int { return g.where(func(i int) bool { return g.Roles[i] == role }) }

func (g *Grid) where(pick func(column int) bool) (columns []int) {
	for column := range g.Names {
		if pick(column) {
			columns = append(columns, column)
		}
	}
	return columns
}

func (g *Grid) listing() string {
	named := g.where(func(i int) bool { return g.Names[i] != "" })
	if named == nil {
		return fmt.Sprintf("the columns have no names, and are numbered 1 to %d", len(g.Names))
	}
	return "the columns are " + message.List(named, func(i int) string { return fmt.Sprint(i+1, " ", message.Quote(g.Names[i])) })
}

// Find returns the columns that an option stands for by name, number or range. A name goes before a number.
func (g *Grid) Find(option, name string) ([]int, error) {
	name = strings.TrimSpace(name)
	span, isSpan := parsed.ParseSpan(name)
	isSpan = isSpan && span.First > 0 && int64(span.Last) <= int64(len(g.Names))
	for _, matches := range []func(int) bool{
		func(i int) bool { return g.Names[i] == name },
		func(i int) bool { return strings.EqualFold(g.Names[i], name) },
		func(i int) bool { return isSpan && span.Has(uint32(i+1)) },
	} {
		if columns := g.where(matches); columns != nil && name != "" {
			return columns, nil
		}
	}
	return nil, fmt.Errorf("there is no column %s for %s; %s", message.Quote(name), option, g.listing())
}

// Format returns the format of a file with these columns. Its messages count rows in that unit.
func (g *Grid) Format(unit string, next func([]byte) (parsed.Chunk, error), parse func(Row, []byte) error) parsed.Format {
	format := parsed.Format{Next: next, Confirm: g.confirm}
	format.Parse = func(b *parsed.Batch, data []byte) error { return parse(Row{b, g, unit}, data) }
	for _, i := range g.With(Feature) {
		format.Listed = append(format.Listed, g.column(i))
	}
	return format
}
