// Command kernels times the vector kernels beside other libraries, all through
// their public APIs and interleaved, and prints nanoseconds per call as Markdown.
// The openblas build tag adds OpenBLAS.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"regexp"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/montanaflynn/stats"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/internal/timing"
)

var (
	filter  = flag.String("filter", "", "time only the rows whose `regexp` matches, such as 'dot f32 aligned'")
	rounds  = flag.Int("rounds", 15, "turns that each library gets on each row")
	lengths []int
)

func main() {
	flag.Func("lengths", "time these lengths, such as `4,5,27`, in place of the usual ones", func(list string) error {
		return json.Unmarshal([]byte("["+list+"]"), &lengths)
	})
	flag.Parse()
	only, err := regexp.Compile(*filter)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
	fmt.Println("simdsgd kernel:", simdsgd.Selected(), openBLASVersion())
	compareAll(only, "f32", peers32)
	compareAll(only, "f64", peers64)
}

func compareAll[T simdsgd.Float](only *regexp.Regexp, precision string, peers []entrant[T]) {
	all := []entrant[T]{selectedKernels[T]()}
	if simdsgd.Selected() == simdsgd.AVX512 {
		all = append(all, avx2Kernels[T]())
	}
	all = append(slices.Concat(all, []entrant[T]{plainDense[T](), plainSparse[T](), dotOfEach[T]()}, peers), openBLAS[T]())
	for _, c := range contests {
		entrants := slices.DeleteFunc(slices.Clone(all), func(e entrant[T]) bool { return e.loop(c) == nil })
		compare(only, string(c.operation)+" "+precision, c, entrants)
	}
}

// compare prints one table, and the geometric mean of its short rows. The first entrant is ours.
func compare[T simdsgd.Float](only *regexp.Regexp, title string, c contest, entrants []entrant[T]) {
	shapes := slices.DeleteFunc(withLengths(c.shapes), func(s shape) bool { return !only.MatchString(title + " " + s.String()) })
	if len(shapes) == 0 {
		return
	}
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 1, ' ', 0)
	fmt.Fprintf(out, "\n| %s\t", title)
	for _, e := range entrants {
		fmt.Fprintf(out, "| %s\t", e.name)
	}
	fmt.Fprint(out, "| best Go peer ÷ ours\t|\n")
	for range len(entrants) + 2 {
		fmt.Fprint(out, "|---\t")
	}
	fmt.Fprintln(out, "|")
	var short []float64
	for _, s := range shapes {
		times, best := measure(c, entrants, newWork[T](s)), math.Inf(1)
		fmt.Fprintf(out, "| %v\t", s)
		for i, t := range times {
			fmt.Fprintf(out, "| %.*f\t", max(0, 2-int(math.Log10(t))), t)
			if entrants[i].isGoPeer {
				best = min(best, t)
			}
		}
		fmt.Fprintf(out, "| %.2f\t|\n", best/times[0])
		if s.n <= 128 && s.rows*s.n <= 1<<20 && s.dim <= 1<<20 {
			short = append(short, best/times[0])
		}
	}
	out.Flush()
	if mean, err := stats.GeometricMean(short); err == nil {
		fmt.Printf("\ngeometric mean of the ratios up to 128, in the cache: %.2f\n", mean)
	}
}

// withLengths returns a copy of shapes, with the lengths that the flag asks for, if any.
func withLengths(shapes []shape) (all []shape) {
	if lengths == nil {
		return slices.Clone(shapes)
	}
	for i, s := range shapes {
		if i > 0 && s.n > shapes[i-1].n && s.placement == shapes[i-1].placement && s.dim == shapes[i-1].dim {
			continue // the same but for its length
		}
		for _, n := range lengths {
			all = append(all, shape{s.placement, n, s.dim, (s.rows*s.n + n - 1) / n})
		}
	}
	return all
}

// measure returns each entrant's median time for a call, or for a row of a flat slice.
func measure[T simdsgd.Float](c contest, entrants []entrant[T], w *work[T]) (nanoseconds []float64) {
	var tasks []*timing.Task
	for _, e := range entrants {
		loop := e.loop(c)
		tasks = append(tasks, timing.NewTask(time.Millisecond, func(passes int) {
			for range passes {
				loop(w)
			}
		}))
	}
	if err := timing.Interleave(context.Background(), *rounds, tasks...); err != nil {
		log.Fatal(err)
	}
	for _, t := range tasks {
		nanoseconds = append(nanoseconds, 1e9/t.Rate().Median/float64(max(len(w.calls), len(w.sparse), len(w.rows))))
	}
	return nanoseconds
}
