package rows

import (
	"runtime"

	"github.com/simdsgd/simdsgd/internal/mem"
	"github.com/simdsgd/simdsgd/internal/pure"
	"github.com/simdsgd/simdsgd/internal/rows/abi"
	"github.com/simdsgd/simdsgd/internal/rows/bfloat16"
)

// The loops over drawn rows in pure Go. They compute in W, the type of the weights.

//go:norace
func dotGo[T, W Float](s *Store[T], i int32, x []W) (sum W) {
	r := s.row(int(i))
	if s.format.Values == abi.BFloat16 {
		return bfloat16.Dot(r.dense, x[:s.denseColumns])
	}
	if s.denseColumns > 0 {
		sum = pure.Dot(mem.View[T](r.dense, min(s.columns, s.denseColumns)), x)
	}
	switch s.format.IndexBytes {
	case 2:
		sum += pure.SparseDot(mem.View[uint16](r.indices, r.count), mem.View[T](r.values, r.count), x)
	case 4:
		r = s.withoutPadding(r, int(i))
		sum += pure.SparseDot(mem.View[int32](r.indices, r.count), mem.View[T](r.values, r.count), x)
	}
	return sum
}

//go:norace
func axpyGo[T, W Float](a W, s *Store[T], i int32, x []W) {
	r := s.row(int(i))
	if s.format.Values == abi.BFloat16 {
		bfloat16.Axpy(a, r.dense, x[:s.denseColumns])
		return
	}
	if s.denseColumns > 0 {
		pure.Axpy(a, mem.View[T](r.dense, min(s.columns, s.denseColumns)), x)
	}
	switch s.format.IndexBytes {
	case 2:
		pure.SparseAxpy(a, mem.View[uint16](r.indices, r.count), mem.View[T](r.values, r.count), x)
	case 4:
		r = s.withoutPadding(r, int(i))
		pure.SparseAxpy(a, mem.View[int32](r.indices, r.count), mem.View[T](r.values, r.count), x)
	}
}

// readGo loads the labels of the rows, and one byte of each of their cache lines.
func readGo[T Float](s *Store[T], draws []int32) {
	var sum byte
	for _, i := range draws {
		sum += byte(s.stepLabel(int(i)))
		bytes := s.data[s.start(int(i)):s.start(int(i)+1)]
		for at := 0; at < len(bytes); at += abi.LineBytes {
			sum += bytes[at]
		}
		sum += bytes[len(bytes)-1]
	}
	runtime.KeepAlive(sum)
}

// Go cannot prefetch, but the cache misses of several short rows overlap if they are read together.
const (
	readTogether      = 16
	readTogetherBytes = 2 << 10
)

// stepsGo is [Stepper.run], for one model and perhaps the sum behind its average.
func stepsGo[T, W Float](s *Stepper[T], p Piece, phase abi.Phase, batch, update, record int) {
	weights, lanes, draws := view[W](&s.weights.Floats), s.weights.lanes.Count(), p.Draws()
	records := view[W](&s.records)[record*lanes:]
	for first := 0; first < len(draws); first += batch {
		rows, table := draws[first:][:batch], view[W](s.table)[2*update*lanes:]
		update++
		for k := 0; phase != abi.ApplyGains && k < batch; k++ {
			if at := first + k; at%readTogether == 0 && s.store.rowBytes < readTogetherBytes {
				readGo(s.store, draws[at:min(at+readTogether, len(draws))])
			}
			dot := dotGo(s.store, rows[k], weights)
			if phase == abi.FindMargins {
				records[k*lanes] = dot
				continue
			}
			margin := s.scale * float64(table[0]*dot)
			slope := s.loss.Derivative(margin, float64(s.store.stepLabel(int(rows[k]))))
			for lane := range lanes {
				records[k*lanes+lane] = W(-s.terms.wide[abi.Rate][lane] * float64(table[lanes+lane]) * slope)
			}
		}
		if phase != abi.WholeUpdates && phase != abi.ApplyGains {
			continue
		}
		for lane := range lanes {
			for k, i := range rows {
				axpyGo(records[k*lanes+lane], s.store, i, weights[lane*s.store.Width():])
			}
		}
	}
}
