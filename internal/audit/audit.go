// Package audit finds out when float32 weights must be widened to float64.
//
// A float32 weight is rounded at each addition, by up to u = 2⁻²⁴ of itself. An update smaller than
// that is lost altogether, while the float64 scale goes on shrinking. So the weights are audited now
// and then, on a sample of the rows, and widened before the errors could add up to much.
package audit

import (
	"slices"

	"github.com/simdsgd/simdsgd/internal/rows"
	"github.com/simdsgd/simdsgd/internal/rows/abi"
)

// The audits come after First additions to the weights, which is too few to pass the tolerance,
// and then at intervals that double up to LongestInterval. Rows can be set anew at any time.
const (
	First           = 1 << 12
	LongestInterval = 1 << 18
	// An audit samples the columns of this many rows. It goes on, up to mostRows, until it has
	// met a value that is not 0, and each model has had sampleRows/2 derivatives that are not 0.
	sampleRows = rows.SampleRows
	mostRows   = 1024
	// MostColumns is how many columns an audit can keep track of.
	MostColumns = 4096
	// A rare column with one tiny value can spoil a sample, so this many in a row must raise the alarm.
	alarmsToWiden = 3
)

// SafeSize is so large that the product of three such numbers is still a float32.
const SafeSize = 0x1p40

// Subject is the models that an audit watches, which are in the first lanes of some weights.
type Subject struct {
	Weights *rows.Weights
	Models  int
	Lambda  float64
	Batch   int
	Summed  int // the leading columns on which a batch is summed before it is added, if any
}

// Model is one of them at some update.
type Model struct {
	Scale, Step float64
	Decays      bool
}

// Audit is a sample of the sizes of the coming updates, and what earlier samples have shown.
type Audit struct {
	Due       int64               // the update at which the sampling starts
	Completed int64               // audits that raised no alarm
	Alarms    int                 // in a row
	Rows      int                 // in the sample
	Slopes    [abi.MaxLanes]Sizes // of each model's derivatives

	subject    Subject
	variedRows int      // how many rows the sample stands for, if its derivatives all differ; else 0
	hasValues  bool     // whether any of the columns has been sampled
	columns    []Column // a column takes the slot of its number modulo their count, if that is free
}

// New returns an audit that is due at once.
func New(s Subject) Audit {
	slots := 1
	for slots < min(s.Weights.Columns(), MostColumns) {
		slots *= 2
	}
	return Audit{subject: s, columns: make([]Column, slots)}
}

// Conclude ends the audit if its sample is complete, and reports whether the weights must be widened.
// The models have taken that many updates, and model gives the one in a lane as it will be at a later one.
func (a *Audit) Conclude(updates int64, model func(lane int, update int64) Model) bool {
	few := !a.hasValues || slices.ContainsFunc(a.Slopes[:a.subject.Models], func(s Sizes) bool { return s.Count < sampleRows/2 })
	if a.Rows < sampleRows || few && a.Rows < mostRows {
		return false
	}
	additions := int64(a.subject.Batch)
	if a.subject.Summed > 0 {
		additions = 1
	}
	a.Due = updates + max(1, min(max(updates*additions, First), LongestInterval)/additions)
	atRisk := false
	for lane := range a.subject.Models {
		atRisk = atRisk || a.raisesAlarm(lane, model(lane, a.Due))
	}
	a.Rows, a.hasValues, a.Slopes = 0, false, [abi.MaxLanes]Sizes{}
	clear(a.columns)
	if atRisk {
		a.Alarms++
		a.Due = updates
	} else {
		a.Completed++
		a.Alarms = 0
	}
	return a.Alarms >= alarmsToWiden
}
