package harness

import (
	"slices"

	"github.com/simdsgd/simdsgd/harness/bound"
	"github.com/simdsgd/simdsgd/harness/dataset"
	"github.com/simdsgd/simdsgd/harness/sgd"
	"github.com/simdsgd/simdsgd/internal/timing"
)

// Status is how a run ended.
type Status string

// The statuses.
const (
	OK          Status = "ok"
	Diverged    Status = "diverged"
	Interrupted Status = "interrupted"
)

// Result is one run: replicas of SGD with one step rule and one length.
type Result struct {
	Data      Data      `json:"data"`
	Loss      string    `json:"loss"`
	Delta     float64   `json:"delta,omitempty"` // for the huber loss
	Lambda    float64   `json:"lambda"`
	StepRule  Rule      `json:"step_rule"`
	Step      float64   `json:"step"` // the first, if it decays
	Steps     int64     `json:"steps"`
	Replicas  int       `json:"replicas"`
	Seed      uint64    `json:"seed"`
	Order     sgd.Order `json:"order"`
	Batch     int       `json:"batch"`
	Average   bool      `json:"average"` // Objective.Final and Weights are those of the averaged iterate
	Precision string    `json:"precision"`
	Kernel    string    `json:"kernel"`
	Threads   int       `json:"threads"`
	Hogwild   bool      `json:"hogwild"`
	RateOnly  bool      `json:"rate_only"`
	Models    int       `json:"models"` // the runs that shared these drawn rows and this clock

	Status     Status      `json:"status"`
	StepsDone  int64       `json:"steps_done"` // the last checkpoint at which every replica was finite
	Divergence *Divergence `json:"divergence,omitempty"`
	WidenedAt  *int64      `json:"widened_at,omitempty"` // the first update at which a replica widened its float32 weights to float64

	// StepsPerSecond counts the updates of one model of one replica; under hogwild, those of all its threads.
	StepsPerSecond Rate        `json:"steps_per_second"`
	Seconds        []float64   `json:"seconds"` // on each replica's clock
	Throughput     Throughput  `json:"throughput"`
	ReadFloor      *ReadFloor  `json:"read_floor,omitempty"`
	PureGo         *Comparison `json:"pure_go,omitempty"`

	TotalStepsPerSecond Rate        `json:"total_steps_per_second"` // of all threads
	InCache             *Comparison `json:"in_cache,omitempty"`     // one thread among the others, with its rows and weights in the cache
	Cycles              float64     `json:"cycles,omitempty"`       // for a step, by the clock of the machine; set once the run is in a result file
	Limit               string      `json:"limit,omitempty"`        // memory if the steps are clearly faster in the cache, else core
	Prefetch            float64     `json:"prefetch,omitempty"`     // the distance that was chosen, over the default
	AllCores            *AllCores   `json:"all_cores,omitempty"`    // only in the standard matrix, on the best instruction set

	Objective Objective `json:"objective"`

	// The rest is absent from a rate-only run.
	Optimum   *Optimum       `json:"optimum,omitempty"`
	Constants *Constants     `json:"constants,omitempty"`
	Bounds    []bound.Report `json:"bounds"`
	Curve     []Checkpoint   `json:"curve,omitempty"`
	Ending    *Ending        `json:"ending,omitempty"` // only when the status is ok
	Score     *Score         `json:"score,omitempty"`  // likewise
	Target    *Target        `json:"target,omitempty"` // only if one was set

	Notes   []string `json:"notes,omitempty"` // for the user, one sentence each
	Weights []Weight `json:"-"`               // the first replica's answer at StepsDone, by ascending column
}

// Failed reports whether the run diverged or violated a bound.
func (r Result) Failed() bool {
	return r.Status == Diverged || slices.ContainsFunc(r.Bounds, func(b bound.Report) bool { return b.Verdict == bound.Violated })
}

// Data describes the rows.
type Data struct {
	Name          string   `json:"name"`
	Rows          int      `json:"rows"`
	Columns       int64    `json:"columns"`
	StoredColumns int      `json:"stored_columns"` // those that hold a nonzero
	Nonzeros      int64    `json:"nonzeros"`
	Layout        string   `json:"layout"`           // dense or sparse
	Format        string   `json:"format,omitempty"` // how the rows are stored, in words
	Bytes         int64    `json:"bytes"`
	Signs         string   `json:"signs,omitempty"` // which label was taken as +1, in words
	Notes         []string `json:"notes,omitempty"` // how the file was read
	Warnings      []string `json:"warnings,omitempty"`

	Reading map[string]string `json:"reading,omitempty"` // the options that shaped the rows, by the names of their flags
}

// Weight is the weight of one column, as the data's source knows it.
type Weight struct {
	Column dataset.Column
	Value  float64
}

// Divergence says where a replica was first found infinite or NaN.
type Divergence struct {
	Step     int64  `json:"step"`
	Replica  int    `json:"replica"`
	SafeStep Number `json:"safe_step"` // a constant step that does not diverge
}

// Rate summarises repeated timings. It has their Median, a 95% confidence interval for that
// from Low to High (the extremes, for fewer than 6), and the Samples themselves.
type Rate = timing.Rate

// Throughput is the median rate in the hardware's units.
type Throughput struct {
	RowsPerSecond   float64 `json:"rows_per_second"`
	GBPerSecond     float64 `json:"gb_per_second"`
	GFLOPsPerSecond float64 `json:"gflops_per_second"` // of all models that share the rows
}

// ReadFloor is how fast each thread can read rows in the run's order and do nothing with them, while the others do so too.
type ReadFloor struct {
	StepsPerSecond Rate    `json:"steps_per_second"`
	GBPerSecond    float64 `json:"gb_per_second"`
	// Fraction is the run's rate on each thread over the floor's.
	Fraction float64 `json:"fraction"`
}

// Comparison is a short separate timing of the same steps, on the pure-Go kernels or in the cache.
type Comparison struct {
	StepsPerSecond Rate    `json:"steps_per_second"`
	Ratio          float64 `json:"ratio"` // the run's rate over this one
}

// Objective is f at the start and, as a mean over replicas, at the end.
type Objective struct {
	Start Number `json:"start"`
	Final Number `json:"final"` // unknown after divergence
}

// Score is how well the weights fit the rows that they were trained on.
type Score struct {
	Name    string `json:"name"`  // accuracy for a classifying loss, else R²
	Final   Number `json:"final"` // the mean over the replicas' answers
	Optimum Number `json:"optimum"`
}

// Target says when the mean over the replicas of their answers' gaps first fell to Gap.
// Steps and Seconds are nil if it did not.
type Target struct {
	Gap     float64  `json:"gap"`
	Steps   *int64   `json:"steps"`   // at most 10% above a step at which the gap was greater
	Seconds *float64 `json:"seconds"` // for one replica to take those steps alone; the median
}

// Optimum is the solver's answer x̂.
type Optimum struct {
	Value     Number  `json:"value"`    // f(x̂)
	Error     Number  `json:"error"`    // ≥ f(x̂) − f*; unknown when μ = 0
	Distance  Number  `json:"distance"` // ≥ ‖x̂ − x*‖; unknown when μ = 0
	Certified bool    `json:"certified"`
	Reason    string  `json:"reason,omitempty"` // why it is not certified
	Seconds   float64 `json:"seconds"`
}

// Constants are those of the run's [bound.Setting], as a result file holds them.
// One that does not exist is unknown.
type Constants struct {
	L     Number `json:"L"`
	Mu    Number `json:"mu"`
	C     Number `json:"C"`
	R     Number `json:"R"`
	LMax  Number `json:"L_max"`
	Sigma Number `json:"sigma"`
	A     Number `json:"A"`
}

// Checkpoint is the errors at one step, whichever bounds apply.
type Checkpoint struct {
	Step    int64                   `json:"step"`
	Seconds float64                 `json:"seconds"` // on a replica's clock so far; the median
	Errors  map[bound.Quantity]Band `json:"errors"`  // gap and distance; after step 0, mean-gap and any average-gap
}

// Band is one error over the replicas.
type Band struct {
	Mean Number `json:"mean"`
	Low  Number `json:"low"`  // the least replica
	High Number `json:"high"` // the greatest
	// Exact is the expectation itself. It is computed for the gap and the distance
	// of the squared loss, on few columns, with a constant step in random order.
	Exact *Number `json:"exact,omitempty"`
}

// Ending is each replica's errors at the end of a run, from which [FitLaws] works.
type Ending struct {
	Floors   []Number `json:"floors"`  // the mean of f(x_k) − f(x̂) over the last checkpoints
	Settled  bool     `json:"settled"` // the gap has stopped falling there, and is above rounding
	MeanGaps []Number `json:"mean_gaps"`
}
