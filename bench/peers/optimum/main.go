// Command optimum times the certified solver beside LIBLINEAR and scikit-learn
// on the same stored values, and checks that they all find the same optimum.
//
//	go run ./optimum [-python PYTHON] [-losses a,b] [-lambdas x,y] DATA...
package main

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/bench/peers/internal/csr"
	"github.com/simdsgd/simdsgd/harness/dataset"
	"github.com/simdsgd/simdsgd/harness/loss"
	"github.com/simdsgd/simdsgd/harness/optimum"
	"github.com/simdsgd/simdsgd/internal/timing"
)

//go:embed peers.py
var peers string

// accuracy is the relative error at which every solver is timed.
const accuracy = 1e-9

// A result is one problem and what the solver made of it, for peers.py.
type result struct {
	Loss    string  `json:"loss"`
	Lambda  float64 `json:"lambda"`
	Value   float64 `json:"value"`
	Seconds float64 `json:"seconds"`
	Default float64 `json:"default"`
}

func main() {
	python := flag.String("python", cmp.Or(os.Getenv("PYTHON"), ".env/bin/python"), "a Python that has scikit-learn")
	losses := flag.String("losses", "logistic,hinge,squared-hinge,squared", "the losses, of which LIBLINEAR has all but huber")
	lambdas := flag.String("lambdas", "0.01,0.0001", "the L2 weights")
	flag.Parse()
	fmt.Println("| data | loss | λ | default, ms | to 1e-9, ms | LIBLINEAR | scikit-learn | best peer / ours | optima differ by |")
	fmt.Println("|---|---|--:|--:|--:|--:|--:|--:|--:|")
	for _, name := range flag.Args() {
		if err := compare(*python, name, strings.Split(*losses, ","), strings.Split(*lambdas, ",")); err != nil {
			log.Fatal(err)
		}
	}
}

func compare(python, name string, losses, lambdas []string) error {
	set, err := dataset.Load[float32](context.Background(), name, dataset.Options{})
	if err != nil {
		return err
	}
	if err := set.UseLabels(set.Labels.Binary()); err != nil {
		return err
	}
	var results []result
	for _, name := range losses {
		l, err := loss.Parse(name, 1)
		if err != nil {
			return err
		}
		if l.Classifying && !set.Labels.Binary() {
			continue
		}
		for _, text := range lambdas {
			lambda, err := strconv.ParseFloat(text, 64)
			if err != nil {
				return err
			}
			r, err := solve(optimum.Problem[float32]{Kernels: simdsgd.Best[float32](), Matrix: set.Matrix, Loss: l, Lambda: lambda})
			if err != nil {
				return err
			}
			results = append(results, r)
		}
	}
	return csr.RunPeer(set.Matrix, results, func(dir string) *exec.Cmd {
		return exec.Command(python, "-c", peers, set.Name, dir, fmt.Sprint(accuracy))
	})
}

func solve(p optimum.Problem[float32]) (result, error) {
	_, seconds, err := fastest(p, optimum.Options{Tolerance: accuracy, LooseL: true})
	if err != nil {
		return result{}, err
	}
	o, byDefault, err := fastest(p, optimum.Options{})
	if err != nil {
		return result{}, err
	}
	return result{p.Loss.Name, p.Lambda, o.Value, seconds, byDefault}, nil
}

// fastest returns the least time of up to five solves, fewer if they take over a second.
func fastest(p optimum.Problem[float32], options optimum.Options) (o *optimum.Optimum, seconds float64, err error) {
	seconds = math.Inf(1)
	for repeat, spent := 0, time.Duration(0); repeat < 5 && spent < time.Second; repeat++ {
		took := timing.Time(func() { o, err = optimum.Solve(context.Background(), p, options) })
		if err != nil {
			return nil, 0, err
		}
		if !o.Certified {
			return nil, 0, errors.New(o.Reason)
		}
		seconds, spent = min(seconds, took.Seconds()), spent+took
	}
	return o, seconds, nil
}
