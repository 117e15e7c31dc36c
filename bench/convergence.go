package bench

import (
	"fmt"
	"math"

	"github.com/simdsgd/simdsgd/harness"
	"github.com/simdsgd/simdsgd/harness/bound"
)

// Convergence says whether two runs of one workload got equally far.
type Convergence struct {
	Differs bool
	Summary string
}

// rounding is how far, relatively, the objective may move when only the order of float32 sums changes.
const rounding = 1e-5

// minReplicas is the fewest for which two ranges of replicas are apart by chance less than 3 times in 100.
const minReplicas = 4

func compareConvergence(a, b harness.Result) Convergence {
	if a.Status == harness.Interrupted || b.Status == harness.Interrupted {
		return Convergence{false, "unknown: interrupted"}
	}
	if a.Status != b.Status {
		return Convergence{true, fmt.Sprintf("differs: %s → %s", a.Status, b.Status)}
	}
	if a.Status == harness.Diverged {
		return Convergence{false, "both diverged"}
	}
	for _, x := range a.Bounds {
		for _, y := range b.Bounds {
			if x.Name == y.Name && x.Verdict != y.Verdict && (sameClaim(a, b, x, y) || a.Failed() != b.Failed()) {
				return Convergence{true, fmt.Sprintf("differs: %s %s → %s", x.Name, x.Verdict, y.Verdict)}
			}
		}
	}
	if !withinRounding(a.Step, b.Step) { // the runs share a rule, which another version may have sharpened
		return Convergence{false, "unknown: the rule chose another step"}
	}
	from, to := float64(a.Objective.Final), float64(b.Objective.Final)
	if withinRounding(from, to) {
		return Convergence{false, "same"}
	}
	differs := Convergence{true, fmt.Sprintf("differs: objective %.6g → %.6g", from, to)}
	if a.Seed == b.Seed && a.Replicas == b.Replicas && !a.Hogwild {
		return differs // on the same draws, so not by chance
	}
	lowA, highA, okA := finalRange(a)
	lowB, highB, okB := finalRange(b)
	switch {
	case !okA || !okB:
		return Convergence{false, "unknown: other draws"}
	case lowA <= highB && lowB <= highA:
		return Convergence{false, "within the replicas' spread"}
	}
	return differs
}

func withinRounding(x, y float64) bool { return math.Abs(y-x) <= rounding*math.Abs(x) }

// sameClaim reports whether the bound x of run a and the bound y of run b set the same limit.
func sameClaim(a, b harness.Result, x, y bound.Report) bool {
	otherC := a.Constants != nil && b.Constants != nil && a.Constants.C.Known() && !withinRounding(float64(a.Constants.C), float64(b.Constants.C))
	return x.Formula == y.Formula && withinRounding(a.Step, b.Step) && !otherC
}

// finalRange returns the least and greatest objective among the replicas, if there are enough to go by.
func finalRange(r harness.Result) (low, high harness.Number, ok bool) {
	if len(r.Curve) == 0 || r.Optimum == nil || r.Replicas < minReplicas {
		return 0, 0, false
	}
	gap, ok := r.Curve[len(r.Curve)-1].Errors[bound.Gap]
	return r.Optimum.Value + gap.Low, r.Optimum.Value + gap.High, ok
}
