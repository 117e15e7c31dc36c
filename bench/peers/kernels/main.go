// Command kernels times the vector kernels beside other libraries, all through
// their public APIs and interleaved, and prints nanoseconds per call as Markdown.
// The openblas build tag adds OpenBLAS.
package main

import (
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
	filter = flag.String("filter", "", "time only the rows whose `regexp` matches, such as 'dot f32 aligned'")
	rounds = flag.Int("rounds", 15, "turns that each library gets on each row")
)

func main() {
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
	shapes := slices.DeleteFunc(slices.Clone(c.shapes), func(s shape) bool { return !only.MatchString(title + " " + s.String()) })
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
		times, best := measure(c.entrants, newWork[T](s)), math.Inf(1)
		fmt.Fprintf(out, "| %v\t", s)
		for i, t := range times {
			fmt.Fprintf(out, "| %.*f\t", max(0, 2-int(math.Log10(t))), t)
			if c.entrants[i].role == goPeer {
				best = min(best, t)
			}
		}
		fmt.Fprintf(out, "| %.2f\t|\n", best/times[0])
		if s.n <= 128 {
			short = append(short, best/times[0])
		}
	}
	out.Flush()
	if len(short) > 0 {
		fmt.Printf("\ngeometric mean of the ratios up to 128: %.2f\n", stat.GeometricMean(short, nil))
	}
}

// measure returns each entrant's median time for a call.
func measure[T simdsgd.Float](entrants []entrant[T], w *work[T]) []float64 {
	samples := make([][]float64, len(entrants))
	for range *rounds {
		for i, e := range entrants {
			e.run(w) // warms the caches and the branch predictor
			start := time.Now()
			for range w.repeats {
				e.run(w)
			}
			samples[i] = append(samples[i], float64(time.Since(start))/float64(w.repeats*len(w.calls)))
		}
	}
	medians := make([]float64, len(entrants))
	for i, s := range samples {
		medians[i] = slices.Sorted(slices.Values(s))[len(s)/2]
	}
	return medians
}
