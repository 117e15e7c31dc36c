package dataset

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/simdsgd/simdsgd"
)

// blockValues is about how many values a goroutine takes on at a time.
const blockValues = 1 << 17

// generator makes any row of a spec on demand, from the seed and the row's number alone.
type generator struct {
	spec
	weights []float64 // planted, of variance 1, so a unit row has a margin of variance 1
	scales  []float64 // by column; nil if all are 1
	law     *zipf     // nil for dense rows
}

func generate[T simdsgd.Float](ctx context.Context, j *job, text string) (*Set[T], error) {
	s, err := parseSpec(text)
	if err != nil {
		return nil, err
	}
	if j.Label != "" || len(j.Drop) > 0 {
		return nil, errors.New("--label and --drop are for files, not generators")
	}
	if _, err := planSpec[T](j, s); err != nil {
		return nil, err
	}
	g, err := newGenerator(ctx, s)
	if err != nil {
		return nil, err
	}
	src := generated[T](g, true)
	var found survey
	switch {
	case j.Scale == ScaleColumns:
		found, err = newSurvey(ctx, src)
	case s.sparse:
		found, err = newSurvey(ctx, generated[T](g, false))
		found.peaks = nil
	default: // no value is ever zero
		found = survey{lengths: slices.Repeat([]int32{int32(s.columns)}, s.rows), rows: slices.Repeat([]int32{int32(s.rows)}, s.columns)}
	}
	if err != nil {
		return nil, err
	}
	return store(ctx, j, src, found)
}

func newGenerator(ctx context.Context, s spec) (g *generator, err error) {
	g = &generator{spec: s, weights: make([]float64, s.columns)}
	random := newStream(s.seed, forWeights, 0)
	for column := range g.weights {
		g.weights[column] = random.bell()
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
		g.law, err = newZipf(ctx, s.columns, s.zipf, newStream(s.seed, forNumbering, 0))
	}
	return g, err
}

// generated returns the rows of g. Unless whole, they have only their slots, in no order.
func generated[T simdsgd.Float](g *generator, whole bool) *source[T] {
	perBlock := max(1, blockValues/g.nonzeros)
	return &source[T]{
		rows: g.rows, blocks: (g.rows-1)/perBlock + 1, slots: g.columns, columns: int64(g.columns), phase: "generating",
		number: func(slot int) int64 { return int64(slot) + 1 },
		open: func() func(int, visitor[T]) {
			slot, raw, value := make([]uint32, g.nonzeros), make([]float64, g.nonzeros), make([]T, g.nonzeros)
			for k := range slot {
				slot[k] = uint32(k)
			}
			drawn, buckets, taken := make([]uint32, g.nonzeros), make([]int32, 2*g.nonzeros+1), make([]uint64, g.columns/64+1)
			return func(block int, visit visitor[T]) {
				first := block * perBlock
				for row := first; row < first+min(perBlock, g.rows-first); row++ {
					if g.sparse {
						g.law.fill(drawn, taken, newStream(g.seed, forColumns, row))
						if !whole {
							visit(row, drawn, value, 0)
							continue
						}
						sortScattered(slot, drawn, g.columns, buckets)
					}
					visit(row, slot, value, fillRow(g, row, slot, raw, value))
				}
			}
		},
	}
}

// fillRow sets the values of a row, with raw as scratch, and returns its label.
func fillRow[T simdsgd.Float](g *generator, row int, slot []uint32, raw []float64, value []T) T {
	random := newStream(g.seed, forValues, row)
	noise := product(g.noise, random.bell())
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
	for k, x := range raw[:len(value)] {
		value[k] = T(offMidpoint(x * toUnit))
	}
	if g.realLabels {
		return T(offMidpoint(response))
	}
	return T(math.Copysign(1, response))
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
	if isMidpoint(x) {
		return math.Float64frombits(math.Float64bits(x) + 1)
	}
	return x
}
