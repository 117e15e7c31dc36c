package bench

import (
	"cmp"
	"fmt"

	"github.com/montanaflynn/stats"

	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/internal/lists"
)

// Named is a result file and what to call it.
type Named struct {
	Name string
	*File
}

// Title returns what reports call the file: the name of its machine, if that has one.
func (n Named) Title() string { return cmp.Or(n.Machine.Name, n.Name) }

// Comparison is one result file against a base.
type Comparison struct {
	Base, Other Named
	Pairs       []Pair
	Unmatched   []Unmatched

	lacking []Unmatched // one for each workload of the base that is in no pair
}

// Pair is one workload as both files measured it.
type Pair struct {
	Base, Other Measurement
	Change
	Selected    bool        // each is on the best instruction set that its file has for the workload
	Convergence Convergence // of two runs
}

// Compare pairs each measurement with the one of the same workload and
// instruction set. Where the best instruction sets of a workload differ, as
// between two kinds of CPU, it pairs those as well.
func Compare(base, other Named) Comparison {
	c := Comparison{Base: base, Other: other}
	c.match()
	return c
}

func newPair(base, other Measurement, selected bool) Pair {
	p := Pair{Base: base, Other: other, Change: newChange(base.Rate(), other.Rate()), Selected: selected}
	if a, b := base.Run, other.Run; a != nil {
		p.Convergence = compareConvergence(*a, *b)
	}
	return p
}

// AllCores is the change on all cores of a pair from the standard matrix, if both files have timed that.
func (p Pair) AllCores() (_ Change, ok bool) {
	base, other := p.Base.Run, p.Other.Run
	if base == nil || base.AllCores == nil || other.AllCores == nil {
		return Change{}, false
	}
	return newChange(base.AllCores.TotalStepsPerSecond, other.AllCores.TotalStepsPerSecond), true
}

// Kernels names the instruction set of the pair, or both if they differ.
func (p Pair) Kernels() string {
	if p.Base.Kernel == p.Other.Kernel {
		return p.Base.Kernel
	}
	return p.Base.Kernel + " → " + p.Other.Kernel
}

// Mean is the geometric mean of the ratios of some pairs.
type Mean struct {
	Of             string
	Pairs          int
	Ratio          float64
	Faster, Slower int // significantly
}

// Means returns the mean for SGD and for the kernels on each instruction set, and last the mean of all pairs.
func (c Comparison) Means() []Mean {
	if len(c.Pairs) == 0 {
		return nil
	}
	means := meansBy(c.Pairs, func(p Pair) string {
		if p.Base.Run != nil {
			return "SGD, " + p.Kernels()
		}
		return "kernels, " + p.Kernels()
	})
	if len(means) == 1 {
		means = nil // it is that of all
	}
	return append(means, meanOf("all", c.Pairs))
}

// meansBy returns a mean for each name, in the order in which they first occur.
func meansBy(pairs []Pair, name func(Pair) string) []Mean {
	return lists.Map(lists.GroupBy(pairs, name), func(same []Pair) Mean { return meanOf(name(same[0]), same) })
}

func meanOf(name string, pairs []Pair) Mean {
	m := Mean{Of: name, Pairs: len(pairs)}
	m.Ratio, _ = stats.GeometricMean(lists.Map(pairs, func(p Pair) float64 { return p.Ratio.Median })) // NaN if one has underflowed to 0
	for _, p := range pairs {
		if p.Significant && p.Ratio.Median > 1 {
			m.Faster++
		} else if p.Significant {
			m.Slower++
		}
	}
	return m
}

// Regressions returns why the other file fails a gate that asks for at least
// the given ratio of the base's speed, or nothing if it passes.
//
// Among hundreds of pairs some are always slow by chance. So a run fails alone
// only if its whole interval is too low by more than [Resolution], and a kernel,
// whose speed at one length depends on which pages it got, only over all its lengths.
func (c Comparison) Regressions(least float64) []string {
	var reasons []string
	for _, u := range c.lacking {
		reasons = append(reasons, fmt.Sprintf("%s is missing: %s", u.Workload, u.Reason))
	}
	if len(c.Pairs) == 0 {
		return append(reasons, "nothing could be matched")
	}
	if mean := meanOf("all", c.Pairs); mean.Ratio < least {
		reasons = append(reasons, fmt.Sprintf("the geometric mean of the ratios is %.3g", mean.Ratio))
	}
	for _, p := range c.Pairs {
		if p.Base.Run != nil && p.Ratio.High*(1+Resolution) < least {
			reasons = append(reasons, fmt.Sprintf("%s has the ratio %.3g", p.Other.Name(), p.Ratio.Median))
		}
	}
	kernels := lists.Filter(c.Pairs, func(p Pair) bool { return p.Base.Run == nil })
	for _, m := range meansBy(kernels, func(p Pair) string { return p.Base.Op + " in " + p.Base.Timing.Precision + " on " + p.Kernels() }) {
		if m.Ratio < least && m.Slower > 0 {
			reasons = append(reasons, fmt.Sprintf("%s has the ratio %.3g over all lengths", m.Of, m.Ratio))
		}
	}
	if all := c.AllCores(); all != nil && all.Ratio.High*(1+Resolution) < least {
		reasons = append(reasons, fmt.Sprintf("SGD on all cores has the ratio %.3g", all.Ratio.Median))
	}
	for _, m := range c.Other.Measurements() {
		if m.Run != nil && m.Run.Failed() {
			reasons = append(reasons, m.Name()+" diverged or violated a bound")
		}
	}
	if c.Other.Status == harness.Interrupted {
		reasons = append(reasons, "the work was interrupted")
	}
	return reasons
}
