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

// inventory is the measurements of one file, and which of them have been paired.
type inventory struct {
	Named
	all    []Measurement
	keys   []string // equal for like work
	paired []bool
}

func newInventory(f Named) inventory {
	s := inventory{Named: f, all: f.Measurements()}
	s.paired = make([]bool, len(s.all))
	seen := map[string]int{}
	for _, m := range s.all {
		// Work that a file has twice is paired first with first and second with second.
		key := fmt.Sprint(m.Op, identity(m))
		s.keys = append(s.keys, fmt.Sprint(key, seen[key+m.Kernel]))
		seen[key+m.Kernel]++
	}
	return s
}

// identity adds to the settings of a run what tells apart two data files of one name.
func identity(m Measurement) []Setting {
	if m.Run == nil {
		return m.Settings
	}
	data := m.Run.Data
	return append(slices.Clip(m.Settings), Setting{"rows", fmt.Sprint(data.Rows)}, Setting{"nonzeros", fmt.Sprint(data.Nonzeros)})
}

// best reports whether measurement i is the last of its workload, as files list instruction sets best last.
func (s inventory) best(i int) bool { return !slices.Contains(s.keys[i+1:], s.keys[i]) }

func (s inventory) unmatched(other inventory) (list []Unmatched) {
	for i, m := range s.all {
		if !s.paired[i] {
			list = append(list, Unmatched{m, s.Name, other.whyNot(m, s.keys[i])})
		}
	}
	return list
}

// whyNot says why s has no counterpart of m, which has the given key.
func (s inventory) whyNot(m Measurement, key string) string {
	if len(m.Rates) == 0 {
		return "it ended before it was timed"
	}
	if slices.Contains(s.keys, key) {
		return fmt.Sprintf("%s has no timing with kernel %s", s.Name, m.Kernel)
	}
	reason, fewest := fmt.Sprintf("%s has no %s with %s %s", s.Name, m.Op, m.Settings[0].Key, m.Settings[0].Value), math.MaxInt
	if m.Timing != nil {
		reason = s.Name + " did not time this kernel at this length"
	}
	for _, near := range s.all {
		if near.Op != m.Op || near.Settings[0] != m.Settings[0] {
			continue
		}
		if list := differences(identity(m), identity(near)); len(list) < fewest {
			reason, fewest = s.Name+" has "+cmp.Or(strings.Join(list, " and "), "it fewer times"), len(list)
		}
	}
	return reason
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
