package content

import (
	"fmt"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness"
)

// speedTexts says how fast a run was, and what limits it.
func speedTexts(r harness.Result) []string {
	if r.StepsPerSecond.Median <= 0 {
		return nil
	}
	steps := scaled(r.StepsPerSecond.Median) + " steps/s" + spread(r.StepsPerSecond) + " with kernel " + r.Kernel + " in " + r.Precision
	if hasPureGo(r) {
		steps += ", " + times(r.PureGo.Ratio) + " pure Go"
	}
	total, t := r.TotalStepsPerSecond, r.Throughput
	texts := []string{
		join(", ", steps, when(r.Hogwild, "all threads together"), when(r.Models > 1, fmt.Sprintf("for each of %d models on the same rows", r.Models))),
		when(total.Median > r.StepsPerSecond.Median, scaled(total.Median)+" steps/s on all threads together; the other figures are of one"),
		join(", ", duration(1/r.StepsPerSecond.Median)+when(r.Cycles > 0, " or "+number(r.Cycles)+" cycles")+" a step",
			when(t.GBPerSecond > 0, number(t.GBPerSecond)+" GB/s, "+number(t.GFLOPsPerSecond)+" GFLOP/s"),
			when(r.Prefetch != 0 && r.Prefetch != 1, "prefetching "+times(r.Prefetch)+" as far as by default")),
	}
	var shares []string
	if r.InCache != nil {
		shares = append(shares, percent(r.InCache.Ratio)+" of its speed in the cache")
	}
	if r.ReadFloor != nil {
		shares = append(shares, percent(r.ReadFloor.Fraction)+" of the read floor of "+scaled(r.ReadFloor.StepsPerSecond.Median))
	}
	return append(texts, join(": ", when(r.Limit != "", "limited by "+when(r.Limit == "core", "the ")+r.Limit), join(", ", shares...)))
}

// hasPureGo reports whether a run on other kernels was timed in pure Go too.
func hasPureGo(r harness.Result) bool { return r.PureGo != nil && r.Kernel != simdsgd.Go.String() }
