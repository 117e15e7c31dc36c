package harness

import "cmp"

// memoryBound is the share of its speed in the cache below which memory limits a run.
const memoryBound = 0.85

// AllCores is a run's steps taken again, by an independent replica on every CPU at once.
type AllCores struct {
	Threads             int     `json:"threads"`
	TotalStepsPerSecond Rate    `json:"total_steps_per_second"`
	Scaling             float64 `json:"scaling"` // that over the rate on one core
	GBPerSecond         float64 `json:"gb_per_second"`

	// These are of one thread among the others, as in [Result].
	ReadFloor *ReadFloor  `json:"read_floor,omitempty"`
	InCache   *Comparison `json:"in_cache,omitempty"`
	Limit     string      `json:"limit,omitempty"`
}

// Timings is the steps per second from which all of a result's figures of speed follow.
// What was not timed is left zero.
type Timings struct {
	Threads int  // that took steps at once
	Steps   Rate // of one replica
	PureGo  Rate // likewise

	// These are of all the threads together.
	Floor, InCache Rate
	BesideInCache  Rate // the steps, if they were timed again in turns with InCache

	averages int // how many of the models keep an average
}

// SetSpeed replaces the rates of r, and works out what they come to in the hardware's units.
func (r *Result) SetSpeed(t Timings) {
	rows, threads := float64(r.Data.Rows), float64(t.Threads)
	elements := float64(r.Data.StoredColumns)
	if r.Data.Layout == "sparse" {
		elements = float64(r.Data.Nonzeros) / rows
	}
	operations := elements * float64(4*r.Models+2*t.averages) // a dot and an axpy, and another axpy for a sum
	throughput := func(steps float64) Throughput {
		drawn := steps * float64(r.Batch)
		return Throughput{drawn, drawn * float64(r.Data.Bytes) / rows / 1e9, drawn * operations / 1e9}
	}
	r.StepsPerSecond, r.TotalStepsPerSecond, r.Throughput = t.Steps, t.Steps.Times(threads), throughput(t.Steps.Median)
	if r.Hogwild {
		r.TotalStepsPerSecond = t.Steps
	}
	total := r.TotalStepsPerSecond.Median
	r.ReadFloor, r.InCache, r.Limit, r.PureGo = nil, nil, "", nil
	if t.Floor.Median > 0 {
		floor := t.Floor.Times(1 / threads)
		r.ReadFloor = &ReadFloor{floor, throughput(floor.Median).GBPerSecond, total / t.Floor.Median}
	}
	if t.InCache.Median > 0 {
		r.InCache, r.Limit = &Comparison{t.InCache.Times(1 / threads), cmp.Or(t.BesideInCache.Median, total) / t.InCache.Median}, "core"
		if r.InCache.Ratio < memoryBound {
			r.Limit = "memory"
		}
	}
	if t.PureGo.Median > 0 {
		r.PureGo = &Comparison{t.PureGo, t.Steps.Median / t.PureGo.Median}
	}
}
