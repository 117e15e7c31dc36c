package harness

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/dataset"
	"github.com/simdsgd/simdsgd/harness/loss"
	"github.com/simdsgd/simdsgd/harness/sgd"
	"github.com/simdsgd/simdsgd/internal/finite"
	"github.com/simdsgd/simdsgd/internal/mem"
)

// Config describes an experiment. Every field but Lambda and Seed takes its
// default when it is zero; [DefaultConfig] sets those two as the command does.
type Config struct {
	Loss   string  // default: logistic for two label values, else squared
	Delta  float64 // of the huber loss; default 1
	Lambda float64 // the L2 weight

	// There is one run for each step and each length. Those of one length share their drawn rows.
	Step   []Step  // default: auto
	Steps  []int64 // updates of a replica; default: enough to show the fall and the floor, within a cap on work
	Epochs float64 // the length in passes over the rows, in place of Steps

	// Target, if above 0, is a gap. Each run then has its own clock, and finds its time to that gap.
	Target float64

	Replicas int // default 8
	Seed     uint64
	Order    sgd.Order // default: random
	Batch    int       // default 1
	Average  bool      // report the averaged iterate, as the weighted rule always does
	Start    []float64 // x_0, one weight for each stored column; default: zeros

	Precision string // f32 (default), f64 or bf16; only for RunSpec, since a Set has its own
	Kernel    string // auto (default), go, avx2, avx512 or neon
	Threads   int    // replicas that run at once (default 1), or threads on each under Hogwild (default: all)
	Hogwild   bool

	RateOnly    bool // time the steps, and skip the optimum and the bounds
	NoBaselines bool // skip the choice of a prefetch distance, and the timings of the read floor, the cache and pure Go
	Checkpoints int  // the most after step 0; default 13 to 49, by the size of the data

	// Progress, if set, is called as each phase begins and about ten times a
	// second while steps are taken, by one goroutine at a time.
	Progress func(Progress)
}

// DefaultConfig returns the command's defaults.
func DefaultConfig() Config { return Config{Lambda: 0.01, Seed: 1} }

// DefaultData returns the specs of the built-in dense and sparse problems. Under
// [DefaultConfig] all three core bounds hold on each, and none is vacuous.
func DefaultData() []string {
	return []string{"dense:n=20000,d=128", "sparse:n=50000,d=20000,nnz=30"}
}

// Limits on a [Config].
const (
	maxSteps       = 1 << 53 // float64 counts exactly up to here
	maxReplicas    = 10_000
	maxThreads     = 4096
	maxCheckpoints = 10_000
)

func (c Config) withDefaults() Config {
	if len(c.Step) == 0 {
		c.Step = []Step{{Rule: Auto}}
	}
	if c.Hogwild {
		c.Threads = cmp.Or(c.Threads, runtime.GOMAXPROCS(0))
	}
	c.Delta, c.Replicas, c.Batch, c.Threads = cmp.Or(c.Delta, 1), cmp.Or(c.Replicas, 8), cmp.Or(c.Batch, 1), cmp.Or(c.Threads, 1)
	c.Order, c.Precision, c.Kernel = cmp.Or(c.Order, sgd.Random), cmp.Or(c.Precision, "f32"), cmp.Or(c.Kernel, "auto")
	return c
}

// Validate returns the first fault of c that can be found without the data.
func (c Config) Validate() error {
	c = c.withDefaults()
	_, kernelErr := kernelsFor[float64](c.Kernel)
	_, lossErr := loss.Parse(cmp.Or(c.Loss, loss.Squared().Name), c.Delta)
	errs := []error{
		kernelErr, lossErr,
		require(c.Lambda >= 0 && finite.Is(c.Lambda), "lambda is %v, but must be finite and not negative", c.Lambda),
		require(c.Epochs >= 0 && finite.Is(c.Epochs), "epochs is %v, but must be finite and above 0", c.Epochs),
		require(c.Epochs == 0 || len(c.Steps) == 0, "give the length in steps or in epochs, not both"),
		require(c.Target >= 0 && finite.Is(c.Target), "target is %v, but must be finite and above 0", c.Target),
		require(c.Target == 0 || !c.RateOnly, "a target needs the optimum, which rate-only skips"),
		within("replicas", int64(c.Replicas), maxReplicas),
		within("batch", int64(c.Batch), simdsgd.MaxBatch),
		within("threads", int64(c.Threads), maxThreads),
		within("checkpoints", int64(cmp.Or(c.Checkpoints, 1)), maxCheckpoints),
		c.Order.Validate(),
		require(slices.Contains([]string{"f32", "f64", "bf16"}, c.Precision), "unknown precision %q: choose from f32, f64, bf16", c.Precision),
		require(allFinite(c.Start), "the start has a weight that is infinite or NaN"),
		require(!c.Hogwild || c.Order == sgd.Random, "hogwild needs the random order, not %s", c.Order),
		require(!c.Hogwild || !c.Average, "hogwild cannot average its iterates"),
	}
	for _, steps := range c.Steps {
		errs = append(errs, within("steps", steps, maxSteps))
	}
	for _, step := range c.Step {
		errs = append(errs, c.validateStep(step))
	}
	return cmp.Or(errs...)
}

func (c Config) validateStep(step Step) error {
	switch {
	case !step.valid():
		return stepError(step.String())
	case step.Rule.Decays() && c.Lambda == 0:
		return fmt.Errorf("step %v needs lambda > 0, since it starts at 1/lambda", step)
	case step.Rule.Decays() && c.Hogwild:
		return fmt.Errorf("hogwild needs a constant step, not %v", step)
	case c.Hogwild && step.Size*c.Lambda >= 1:
		return fmt.Errorf("hogwild needs step·lambda below 1, not %g", step.Size*c.Lambda)
	case step.Rule == Horizon && c.RateOnly:
		return errors.New("step horizon needs the optimum, which rate-only skips: give a number")
	}
	return nil
}

func kernelsFor[T simdsgd.Float](name string) (simdsgd.Kernels[T], error) {
	isa, err := simdsgd.ParseISA(name)
	if err != nil {
		return simdsgd.Kernels[T]{}, err
	}
	return simdsgd.For[T](isa)
}

func require(ok bool, format string, args ...any) error {
	if ok {
		return nil
	}
	return fmt.Errorf(format, args...)
}

func within(name string, value, most int64) error {
	return require(value >= 1 && value <= most, "%s is %d, but must be from 1 to %d", name, value, most)
}

func allFinite(x []float64) bool {
	return !slices.ContainsFunc(x, func(v float64) bool { return !finite.Is(v) })
}

// precisionOf returns what [Config.Precision] calls the rows of a set.
func precisionOf[T simdsgd.Float](set *dataset.Set[T]) string {
	if set.BFloat16 {
		return "bf16"
	}
	return fmt.Sprint("f", 8*mem.SizeOf[T]())
}
