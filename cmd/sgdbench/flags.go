package main

import (
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/simdsgd/simdsgd/harness/dataset"
	"github.com/simdsgd/simdsgd/internal/lists"
)

// count is a whole number above 0, which may be written as 1e6. A flag that is not given leaves it 0.
type count int64

// UnmarshalText implements [encoding.TextUnmarshaler].
func (c *count) UnmarshalText(text []byte) error {
	x, err := strconv.ParseFloat(string(text), 64)
	if err != nil || x < 1 || x > 1<<53 || x != math.Trunc(x) {
		return fmt.Errorf("%q is not a whole number from 1 to 2^53", text)
	}
	*c = count(x)
	return nil
}

// int saturates where an int has 32 bits, so that a limit refuses what would otherwise wrap round.
func (c count) int() int { return int(min(c, math.MaxInt)) }

// positive is a finite number above 0. A flag that is not given leaves it 0.
type positive float64

// UnmarshalText implements [encoding.TextUnmarshaler].
func (p *positive) UnmarshalText(text []byte) error {
	x, err := strconv.ParseFloat(string(text), 64)
	if err != nil || !(x > 0) || math.IsInf(x, 1) {
		return fmt.Errorf("%q is not a finite number above 0", text)
	}
	*p = positive(x)
	return nil
}

// plotPath is the name of a figure's file, which gives its format. Standard output takes SVG.
type plotPath string

// UnmarshalText implements [encoding.TextUnmarshaler].
func (p *plotPath) UnmarshalText(text []byte) error {
	*p = plotPath(text)
	if !slices.Contains([]string{"svg", "pdf", "png"}, p.format()) {
		return fmt.Errorf("%q does not end in .svg, .pdf or .png", text)
	}
	return nil
}

func (p plotPath) format() string {
	if p == "-" {
		return "svg"
	}
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(string(p)), "."))
}

// givenFlags returns the flags on the command line, each once.
func givenFlags(parsed *kong.Context) []*kong.Flag {
	flags := lists.Distinct(parsed.Path, func(word *kong.Path) *kong.Flag { return word.Flag })
	return lists.Filter(flags, func(flag *kong.Flag) bool { return flag != nil })
}

func isOutput(flag *kong.Flag) bool { return flag.Group != nil && flag.Group.Key == "Output" }

// checkValues refuses a flag that lacks its value. Of a flag that is given twice only
// the last value counts: that is refused if it would lose an output, and else warned of.
func checkValues(parsed *kong.Context) error {
	seen := map[*kong.Flag]int{}
	for _, word := range parsed.Path {
		flag := word.Flag
		if flag == nil || flag.IsBool() {
			continue
		}
		seen[flag]++
		switch value := valueOf(flag); {
		case value == "" || strings.HasPrefix(value, "--"):
			return usage("--%s needs a value, not %q", flag.Name, value)
		case seen[flag] == 2 && flag.PlaceHolder == "FILE":
			return usage("--%s is given twice, but writes one file", flag.Name)
		case seen[flag] == 2 && !flag.IsSlice():
			warn(fmt.Sprintf("--%s is given more than once: only the last value, %s, has an effect", flag.Name, value))
		}
	}
	return nil
}

// valueOf returns a flag's value as it could be typed.
func valueOf(flag *kong.Flag) string {
	if flag.Target.Kind() != reflect.Slice {
		return fmt.Sprint(flag.Target.Interface())
	}
	var items []string
	for _, item := range flag.Target.Seq2() {
		items = append(items, fmt.Sprint(item.Interface()))
	}
	return kong.JoinEscaped(items, ',')
}

// repeatCommand returns the command line without anything that could hold a
// directory: the output flags go, and data files keep only their names.
func repeatCommand(parsed *kong.Context, data []string) []string {
	words := []string{"sgdbench", parsed.Selected().Name}
	for _, name := range data {
		if !dataset.IsGenerator(name) {
			name = filepath.Base(name)
		}
		words = append(words, name)
	}
	for _, flag := range givenFlags(parsed) {
		switch {
		case isOutput(flag):
		case !flag.IsBool():
			words = append(words, "--"+flag.Name, valueOf(flag))
		case flag.Target.Bool():
			words = append(words, "--"+flag.Name)
		}
	}
	return words
}
