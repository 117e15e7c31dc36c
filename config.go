package simdsgd

import (
	"errors"
	"fmt"
	"slices"

	"github.com/simdsgd/simdsgd/internal/finite"
)

// Config is what the models of one [SGD] have in common, or the like for a [Model]. They minimise
//
//	f(x) = mean of ℓ(a_i·x, y_i) + (Lambda/2)·‖x‖²
//
// over the rows a_i and labels y_i of a matrix.
type Config struct {
	Loss   Loss
	Lambda float64
	Batch  int       // rows whose gradients an update averages; 0 means 1
	Start  []float64 // x_0, one weight for each column; nil means zeros

	// Intercept gives a [Model] a term that is added to every margin, and is not regularised.
	// An [SGD] has none: give its rows a column of ones instead.
	Intercept bool
}

// MaxBatch is the most rows that one update can average.
const MaxBatch = 1 << 24

// Scheme is how one model steps: update k has the step α_k = Step/(1 + Decay·k).
type Scheme struct {
	Step    float64
	Decay   float64 // 0 for a constant step
	Average Averaging
}

func (s Scheme) step(k int64) float64 {
	if s.Decay == 0 { // spares a model's step a division
		return s.Step
	}
	return s.Step / (1 + s.Decay*float64(k))
}

// Averaging says which mean of the iterates x_0 … x_{k−1} [SGD.Average] reports.
type Averaging uint8

// The kinds of averaging.
const (
	NoAverage       Averaging = iota
	UniformAverage            // every iterate counts alike
	WeightedAverage           // x_j counts j+1 times
)

func (c Config) check(columns int, schemes []Scheme) error {
	usable := func(x float64) bool { return x >= 0 && finite.Is(x) }
	if err := c.Loss.derivative.Check(); err != nil {
		return err
	}
	switch {
	case !usable(c.Lambda):
		return fmt.Errorf("lambda is %v, but must be finite and not negative", c.Lambda)
	case c.Batch < 0 || c.Batch > MaxBatch:
		return fmt.Errorf("batch is %d, but must be from 1 to %d", c.Batch, MaxBatch)
	case c.Start != nil && len(c.Start) != columns:
		return fmt.Errorf("start has %d weights for %d columns", len(c.Start), columns)
	case len(schemes) == 0:
		return errors.New("no scheme is given")
	}
	if j := slices.IndexFunc(c.Start, func(x float64) bool { return !finite.Is(x) }); j >= 0 {
		return fmt.Errorf("start weight %d is %v, but must be finite", j, c.Start[j])
	}
	for _, s := range schemes {
		if !usable(s.Step) || s.Step == 0 || !usable(s.Decay) || s.Average > WeightedAverage {
			return fmt.Errorf("scheme %+v needs a finite step above 0, a finite decay of 0 or more, and a known average", s)
		}
	}
	return nil
}
