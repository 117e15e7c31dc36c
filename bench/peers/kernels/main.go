// Command kernels times the vector kernels beside other libraries, all through
// their public APIs and interleaved, and prints nanoseconds per call as Markdown.
// The openblas build tag adds OpenBLAS.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"text/tabwriter"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/simdsgd/simdsgd"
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
	compareAll(only, "f32", contests32())
	compareAll(only, "f64", contests64())
}

func compareAll[T simdsgd.Float](only *regexp.Regexp, precision string, contests []contest[T]) {
	for _, c := range contests {
		compare(only, c.name+" "+precision, c)
	}
}

// compare prints one table, and the geometric mean of its short rows.
func compare[T simdsgd.Float](only *regexp.Regexp, title string, c contest[T]) {
	shapes := slices.DeleteFunc(withLengths(c.shapes), func(s shape) bool { return !only.MatchString(title + " " + s.String()) })
	avx2, err := simdsgd.For[T](simdsgd.AVX2)
	if err != nil || simdsgd.Selected() == simdsgd.AVX2 {
		c.entrants = slices.DeleteFunc(c.entrants, func(e entrant[T]) bool { return e.role == lower })
	}
	if len(shapes) == 0 {
		return
	}
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 1, ' ', 0)
	fmt.Fprintf(out, "\n| %s\t", title)
	for _, e := range c.entrants {
		fmt.Fprintf(out, "| %s\t", e.name)
	}
	fmt.Fprint(out, "| best Go peer ÷ ours\t|\n")
	for range len(c.entrants) + 2 {
		fmt.Fprint(out, "|---\t")
	}
	fmt.Fprintln(out, "|")
	var short []float64
	for _, s := range shapes {
		w := newWork[T](s)
		w.lower = avx2
		times, best := measure(c.entrants, w), math.Inf(1)
		fmt.Fprintf(out, "| %v\t", s)
		for i, t := range times {
			fmt.Fprintf(out, "| %.*f\t", max(0, 2-int(math.Log10(t))), t)
			if c.entrants[i].role == goPeer {
				best = min(best, t)
			}
		}
		fmt.Fprintf(out, "| %.2f\t|\n", best/times[0])
		if s.n <= 128 && s.rows*s.n <= 1<<20 && s.dim <= 1<<20 {
			short = append(short, best/times[0])
		}
	}
	out.Flush()
	if len(short) > 0 {
		fmt.Printf("\ngeometric mean of the ratios up to 128, in the cache: %.2f\n", stat.GeometricMean(short, nil))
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
func measure[T simdsgd.Float](entrants []entrant[T], w *work[T]) []float64 {
	samples := make([][]float64, len(entrants))
	for range *rounds {
		for i, e := range entrants {
			e.run(w) // warms the caches and the branch predictor
			start := time.Now()
			for range w.repeats {
				e.run(w)
			}
			samples[i] = append(samples[i], float64(time.Since(start))/float64(w.repeats*max(len(w.calls), len(w.sparse), len(w.rows))))
		}
	}
	medians := make([]float64, len(entrants))
	for i, s := range samples {
		medians[i] = slices.Sorted(slices.Values(s))[len(s)/2]
	}
	return medians
}
