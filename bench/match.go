package bench

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Unmatched is a measurement that the other file has no counterpart of.
type Unmatched struct {
	Measurement
	File   string
	Reason string
}

// candidate is a measurement to be paired.
type candidate struct {
	Measurement
	identity []Setting // what like work shares
	key      string    // equal for like work, on any instruction set
	best     bool      // on the best instruction set that its file has for the work
	paired   bool
}

// match fills in the pairs of c, and what is left over.
func (c *Comparison) match() {
	// The standard matrix times its steps apart from its experiments, so their length has no part in the rate.
	anyLength := c.Base.Method != nil && c.Other.Method != nil
	base, other := candidates(c.Base.File, anyLength), candidates(c.Other.File, anyLength)
	covered := map[string]bool{} // by key: the work is in a pair, or among the lacking
	for _, a := range base {
		for _, b := range other {
			selected := a.best && b.best
			if a.key == b.key && len(a.Rates) > 0 && len(b.Rates) > 0 && (selected || a.Kernel == b.Kernel) {
				c.Pairs = append(c.Pairs, newPair(a.Measurement, b.Measurement, selected))
				a.paired, b.paired, covered[a.key] = true, true, true
			}
		}
	}
	for _, a := range base {
		if a.paired {
			continue
		}
		u := Unmatched{a.Measurement, c.Base.Name, a.whyNotIn(c.Other.Name, other)}
		c.Unmatched = append(c.Unmatched, u)
		if len(a.Rates) > 0 && !covered[a.key] {
			c.lacking, covered[a.key] = append(c.lacking, u), true
		}
	}
	for _, b := range other {
		if !b.paired {
			c.Unmatched = append(c.Unmatched, Unmatched{b.Measurement, c.Other.Name, b.whyNotIn(c.Base.Name, base)})
		}
	}
}

// candidates lists the measurements of f. With anyLength, runs are alike whatever their steps.
func candidates(f *File, anyLength bool) (all []*candidate) {
	seen, last := map[string]int{}, map[string]*candidate{}
	for _, m := range f.Measurements() {
		c := &candidate{Measurement: m, identity: identityOf(m, anyLength)}
		// Work that a file has twice is paired first with first and second with second.
		work := fmt.Sprintf("%q %q", m.Op, c.identity)
		c.key = fmt.Sprint(work, seen[work+m.Kernel])
		seen[work+m.Kernel]++
		all, last[c.key] = append(all, c), c
	}
	for _, c := range last { // files list instruction sets best last
		c.best = true
	}
	return all
}

// identityOf tells two data files of one name apart by their size, since their numbers depend on the command's order.
func identityOf(m Measurement, anyLength bool) []Setting {
	if m.Run == nil {
		return m.Settings
	}
	data := m.Run.Data
	settings := append(slices.Clone(m.Settings), Setting{"rows", fmt.Sprint(data.Rows)}, Setting{"nonzeros", fmt.Sprint(data.Nonzeros)})
	settings[0].Value = nameNumber.ReplaceAllString(data.Name, "")
	return slices.DeleteFunc(settings, func(setting Setting) bool { return anyLength && setting.Key == "steps" })
}

// whyNotIn says why c has no counterpart among the candidates of the other file.
func (c *candidate) whyNotIn(file string, others []*candidate) string {
	if len(c.Rates) == 0 {
		return "it ended before it was timed"
	}
	reason, fewest := fmt.Sprintf("has no %s with %s %s", c.Op, c.Settings[0].Key, c.Settings[0].Value), math.MaxInt
	if c.Timing != nil {
		reason = "did not time this kernel at this length"
	}
	for _, other := range others {
		if other.key == c.key {
			return file + " has no timing with kernel " + c.Kernel
		}
		if other.Op != c.Op || other.identity[0] != c.identity[0] {
			continue
		}
		if list := differences(c.identity, other.identity); len(list) < fewest {
			reason, fewest = "has "+cmp.Or(strings.Join(list, " and "), "it fewer times"), len(list)
		}
	}
	return file + " " + reason
}

// differences lists what theirs has in place of ours.
func differences(ours, theirs []Setting) (list []string) {
	for _, s := range theirs {
		if !slices.Contains(ours, s) {
			list = append(list, s.Key+" "+s.Value)
		}
	}
	for _, s := range ours {
		if !slices.ContainsFunc(theirs, func(t Setting) bool { return t.Key == s.Key }) {
			list = append(list, "the default "+s.Key)
		}
	}
	return list
}
