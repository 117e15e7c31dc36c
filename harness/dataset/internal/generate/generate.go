// Package generate makes rows with a planted linear model, the same on every CPU and with any number of threads.
package generate

import (
	"context"
	"math"
	"runtime"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/number"
	"github.com/simdsgd/simdsgd/harness/dataset/internal/store"
	"github.com/simdsgd/simdsgd/internal/parallel"
)

// blockValues is about how many values a goroutine takes on at a time.
const blockValues = 1 << 17

// generator makes any row of a spec on demand, from the seed and the row's number alone.
type generator struct {
	Spec
	weights []float64 // planted, of variance 1, so a unit row has a margin of variance 1
	scales  []float64 // by column; nil if all are 1
	sampler *zipf     // nil for dense rows
}

func newGenerator(ctx context.Context, s Spec) (g *generator, err error) {
	g = &generator{Spec: s, weights: make([]float64, s.columns)}
	random := newStream(s.seed, forWeights, 0)
	for column := range g.weights {
		g.weights[column] = random.nearNormal()
	}
	if s.condition > 1 {
		// Variances fall geometrically, from 1 in the first column to 1/condition in the last.
		g.scales = make([]float64, s.columns)
		for column := range g.scales {
			if column%blockValues == 0 && ctx.Err() != nil {
				return nil, ctx.Err()
			}
			g.scales[column] = 1 / power(s.condition, float64(column)/float64(2*max(1, s.columns-1)))
		}
	}
	if s.sparse {
		g.sampler, err = newZipf(ctx, s.columns, s.zipf, newStream(s.seed, forNumbering, 0))
	}
	return g, err
}

// Source returns the rows of a spec. Its slots are the columns, from 0.
func Source[T simdsgd.Float](ctx context.Context, s Spec) (*store.Source[T], error) {
	g, err := newGenerator(ctx, s)
	if err != nil {
		return nil, err
	}
	perBlock := max(1, blockValues/g.nonzeros)
	eachRow := func(block int, do func(row int)) {
		first := block * perBlock
		for i := range min(perBlock, g.rows-first) {
			do(first + i)
		}
	}
	newReader := func(slotsOnly bool) store.Reader[T] {
		m := &rowMaker[T]{generator: g, slotsOnly: slotsOnly, taken: make([]uint64, g.columns/64+1)}
		return func(block int, visit store.Visitor[T]) { eachRow(block, func(row int) { m.visit(row, visit) }) }
	}
	src := &store.Source[T]{
		Blocks: (g.rows-1)/perBlock + 1, Lengths: make([]int32, g.rows), Slots: g.columns, Columns: int64(g.columns),
		Number:        func(slot int) int64 { return int64(slot) + 1 },
		NewReader:     func() store.Reader[T] { return newReader(false) },
		NewSlotReader: func() store.Reader[T] { return newReader(true) },
	}
	return src, parallel.Each(ctx, src.Blocks, runtime.GOMAXPROCS(0), func(block int) error {
		eachRow(block, func(row int) { src.Lengths[row] = int32(g.length(row)) })
		return nil
	})
}

// length returns the nonzeros of a row. A log-normal length is rounded up or down at random, which keeps its mean.
func (g *generator) length(row int) int {
	if g.spread == 0 {
		return g.nonzeros
	}
	random := newStream(g.seed, forLengths, row)
	factor := exp(product(g.spread, random.normal()-product(g.spread, 0.5)))
	return int(min(max(1, product(float64(g.nonzeros), factor)+random.uniform()), float64(g.columns)))
}

// rowMaker holds the buffers of one goroutine.
type rowMaker[T simdsgd.Float] struct {
	*generator
	slotsOnly   bool // in no order, and with every value 1
	slot, drawn []uint32
	raw         []float64
	value       []T
	buckets     []int32
	taken       []uint64
}

func (m *rowMaker[T]) visit(row int, visit store.Visitor[T]) {
	n := m.length(row)
	if n > len(m.slot) {
		m.slot, m.drawn, m.raw, m.value, m.buckets = make([]uint32, n), make([]uint32, n), make([]float64, n), make([]T, n), make([]int32, 2*n+1)
		for k := range m.slot {
			m.slot[k], m.drawn[k], m.value[k] = uint32(k), uint32(k), 1
		}
	}
	slot, drawn, value := m.slot[:n], m.drawn[:n], m.value[:n]
	if m.sparse {
		m.sampler.fill(drawn, m.taken, newStream(m.seed, forColumns, row))
	}
	if m.slotsOnly {
		visit(row, drawn, value, 0)
		return
	}
	if m.sparse {
		sortScattered(slot, drawn, m.columns, m.buckets[:2*n+1])
	}
	label := m.fillRow(row, slot, m.raw[:n])
	for k, x := range m.raw[:len(value)] {
		value[k] = T(x)
	}
	visit(row, slot, value, T(label))
}

// fillRow sets raw to the values of a row, and returns its label. It is not generic, since
// the compiler does not inline its calls when another package instantiates it.
func (g *generator) fillRow(row int, slot []uint32, raw []float64) float64 {
	random := newStream(g.seed, forValues, row)
	noise := product(g.noise, random.nearNormal())
	g.draw(raw, slot, random)
	var squares, margin float64
	weights := g.weights
	for k, x := range raw[:len(slot)] {
		squares += product(x, x)
		margin += product(x, weights[slot[k]])
	}
	toUnit := 1 / math.Sqrt(squares)
	response := product(margin, toUnit) + noise
	if g.ones {
		toUnit = 1
	}
	for k, x := range raw {
		raw[k] = offMidpoint(x * toUnit)
	}
	if g.realLabels {
		return offMidpoint(response)
	}
	return math.Copysign(1, response)
}

// draw sets raw to uniform odd numbers, times the scales of their columns.
func (g *generator) draw(raw []float64, slot []uint32, random stream) {
	if g.ones {
		for k := range raw {
			raw[k] = 1
		}
		return
	}
	for k := 0; k < len(raw); k += 2 {
		z := random.next()
		raw[min(k+1, len(raw)-1)] = float64(int32(z>>32) | 1)
		raw[k] = float64(int32(z) | 1)
	}
	if g.scales != nil {
		for k, column := range slot {
			raw[k] *= g.scales[column]
		}
	}
}

// offMidpoint moves x by one unit if it lies halfway between two float32. Its decimal
// digits then round to the same float32 as x does, so one file serves both precisions.
func offMidpoint(x float64) float64 {
	if number.IsMidpoint(x) {
		return math.Float64frombits(math.Float64bits(x) + 1)
	}
	return x
}
