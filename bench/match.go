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

	anyLength bool // runs are alike whatever their steps
}

func newInventory(f Named, anyLength bool) inventory {
	s := inventory{Named: f, all: f.Measurements(), anyLength: anyLength}
	s.paired = make([]bool, len(s.all))
	seen := map[string]int{}
	for _, m := range s.all {
		// Work that a file has twice is paired first with first and second with second.
		key := fmt.Sprintf("%q %q", m.Op, s.identity(m))
		s.keys = append(s.keys, fmt.Sprint(key, seen[key+m.Kernel]))
		seen[key+m.Kernel]++
	}
	return s
}

// identity returns the settings that like work shares. Two data files of one name
// are told apart by their size, since their numbers depend on the command's order.
func (s inventory) identity(m Measurement) []Setting {
	if m.Run == nil {
		return m.Settings
	}
	data := m.Run.Data
	settings := append(slices.Clone(m.Settings), Setting{"rows", fmt.Sprint(data.Rows)}, Setting{"nonzeros", fmt.Sprint(data.Nonzeros)})
	settings[0].Value = nameNumber.ReplaceAllString(data.Name, "")
	return slices.DeleteFunc(settings, func(setting Setting) bool { return s.anyLength && setting.Key == "steps" })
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

// lacking returns the workloads that s has timed and other has not, on any instruction set.
func (s inventory) lacking(other inventory) (list []Unmatched) {
	done := map[string]bool{}
	for i, key := range s.keys {
		done[key] = done[key] || s.paired[i]
	}
	for i, m := range s.all {
		if !done[s.keys[i]] && len(m.Rates) > 0 {
			done[s.keys[i]] = true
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
		if near.Op != m.Op || s.identity(near)[0] != s.identity(m)[0] {
			continue
		}
		if list := differences(s.identity(m), s.identity(near)); len(list) < fewest {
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
