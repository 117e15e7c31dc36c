package simdsgd

import (
	"fmt"
	"math"

	"github.com/simdsgd/simdsgd/internal/audit"
	"github.com/simdsgd/simdsgd/internal/finite"
	"github.com/simdsgd/simdsgd/internal/rows"
	"github.com/simdsgd/simdsgd/internal/rows/abi"
)

// step takes one update. Nearly all need no more than one call of the kernel.
func (m *Model[T]) step(index []int32, value []T, label, weight float64) float64 {
	if !m.loss.derivative.Takes(label) || !(weight >= 0 && weight <= math.MaxFloat64) {
		m.refuse(label, weight)
	}
	step := m.schemes[0].step(m.updates)
	next := m.scales[0] * (1 - step*m.lambda)
	if m.updates < m.nextCheck && m.inRange(next) {
		z, taken := m.stepScaled(index, value, label, step*weight, next)
		if taken {
			return z
		}
	}
	return m.stepChecked(index, value, label, weight)
}

func (m *Model[T]) refuse(label, weight float64) {
	switch {
	case m.loss.derivative.Takes(label):
		panic(fmt.Sprintf("simdsgd: the example's weight is %v, but must be finite and not negative", weight))
	case m.loss.derivative.Classifies():
		panic(fmt.Sprintf("simdsgd: the label is %v, but this loss needs labels −1 and 1, or 0 and 1", label))
	default:
		panic(fmt.Sprintf("simdsgd: the label is %v, but must be finite", label))
	}
}

// stepScaled takes an update that moves the scale to next, unless the kernel declines it.
func (m *Model[T]) stepScaled(index []int32, value []T, label, step, next float64) (margin float64, taken bool) {
	u := rows.Update{Lanes: 1, Label: label, Rate: step / next}
	if m.averages() {
		u.Lanes, u.SumFactor = 2, m.scaleSum+m.schemes[0].Average.weight(m.updates)*m.scales[0]
	}
	margin, gain, outcome := m.online.Take(index, value, m.scales[0], m.intercept, u)
	if outcome != abi.Done {
		return margin, false
	}
	m.scales[0], m.scaleSum = next, u.SumFactor
	m.finishUpdate(gain * next)
	return margin, true
}

// finishUpdate counts an update that added factor times its example to the iterate.
func (m *Model[T]) finishUpdate(factor float64) {
	if m.hasIntercept {
		m.interceptSum += m.schemes[0].Average.weight(m.updates) * m.intercept
		m.intercept += factor
	}
	m.updates++
}

// stepChecked takes any update. It checks the example first, since the rest changes the model.
func (m *Model[T]) stepChecked(index []int32, value []T, label, weight float64) float64 {
	before := m.margin(index, value)
	if !finite.Is(before) {
		panicOn(finite.Check(value))
	}
	scheme := m.schemes[0]
	step := scheme.step(m.updates)
	slope := weight * m.loss.Derivative(before, label)
	m.checkRounding(index, value, before, slope)
	if m.averages() && m.settleIsDue() {
		m.settle()
	}

	z, taken := m.margin(index, value), false // again, for the weights may be wider now
	switch shrink := 1 - step*m.lambda; {
	case m.inRange(shrink):
		if !m.inRange(m.scales[0] * shrink) {
			m.fold()
		}
		_, taken = m.stepScaled(index, value, label, step*weight, m.scales[0]*shrink)
	case finite.Is(z):
		factor := -step * weight * m.loss.Derivative(z, label)
		m.shrinkNow()
		m.online.Add(factor, index, value)
		m.finishUpdate(factor)
		taken = true
	}
	m.overflowed = m.overflowed || !taken
	m.nextCheck = m.nextDue()
	return before
}

// checkRounding samples an example if an audit is due, and widens the weights if they need it.
func (m *Model[T]) checkRounding(index []int32, value []T, margin, slope float64) {
	if m.weights.Wide() {
		return
	}
	atRisk := !(math.Abs(margin) <= audit.SafeSize && math.Abs(slope) <= audit.SafeSize)
	if m.auditing() {
		audit.SampleRow(&m.audit, index, value)
		m.audit.Slopes[0].Add(slope)
		atRisk = m.concludeAudit() || atRisk
	}
	if atRisk {
		m.widen()
	}
}

// nextDue returns the first update at which an audit or a settlement is due.
func (m *Model[T]) nextDue() int64 {
	due := int64(math.MaxInt64)
	if !m.weights.Wide() {
		due = m.audit.Due
	}
	if m.averages() {
		due = min(due, m.settlementDue())
	}
	return due
}

func (m *Model[T]) checkIndices(index []int32) {
	for _, j := range index {
		if j < 0 || int(j) >= m.Columns() {
			panic(fmt.Sprintf("simdsgd: index %d is outside the model's %d columns", j, m.Columns()))
		}
	}
}
