package simdsgd

import "runtime"

// The pure-Go loops over drawn rows: the fallback, and the reference for the
// assembly.

func rowDotGo[T, W Float](s *storage[T], i int32, x []W) W {
	index, value := s.row(int(i))
	if s.sparse {
		return sparseDotGo(index, value, x)
	}
	return dotGo(value, x)
}

func rowAxpyGo[T, W Float](a W, s *storage[T], i int32, x []W) {
	index, value := s.row(int(i))
	if s.sparse {
		sparseAxpyGo(a, index, value, x)
	} else {
		axpyGo(a, value, x)
	}
}

func marginsGo[T Float](p piece[T], x, out []float64) {
	for k, i := range p.own() {
		out[k] = rowDotGo(p.storage, i, x)
	}
}

func addRowsGo[T Float](p piece[T], factor, sum []float64) {
	for k, i := range p.own() {
		rowAxpyGo(factor[k], p.storage, i, sum)
	}
}

// readRowsGo loads one element of each cache line.
func readRowsGo[T Float](p piece[T]) {
	var values T
	var indices int32
	for _, i := range p.own() {
		index, value := p.row(int(i))
		for j := 0; j < len(value); j += lineLength[T]() {
			values += value[j]
		}
		for j := 0; j < len(index); j += lineBytes / 4 {
			indices += index[j]
		}
	}
	runtime.KeepAlive(values + T(indices))
}

const readAhead = 16

// stepsGo takes one model, and in a second lane perhaps the sum behind its average.
func stepsGo[T Float](p piece[T], b *block[T], s stage) {
	draws, batch, slopes := p.own(), b.rowsPerUpdate(p, s), b.gains[s.row:]
	for update := range len(draws) / batch {
		rows, table := draws[update*batch:][:batch], b.table[2*(s.update+update)*b.lanes:]
		if s.phase != applyPhase {
			for k, i := range rows {
				// Go cannot prefetch, but the misses of several short rows read together overlap.
				if at := update*batch + k; at%readAhead == 0 && p.rowBytes < 2<<10 {
					readRowsGo(piece[T]{p.storage, draws, at, min(readAhead, len(draws)-at)})
				}
				margin := b.terms[termScale][0] * table[0] * rowDotGo(p.storage, i, b.weights)
				slopes[k] = T(b.loss.Derivative(float64(margin), float64(p.Label(int(i)))))
			}
		}
		for lane := 0; lane < b.lanes && s.phase != gainsPhase; lane++ {
			rate := b.terms[termRate][lane] * table[b.lanes+lane]
			for k, i := range rows {
				rowAxpyGo(-rate*slopes[k], p.storage, i, b.weights[lane*p.width:])
			}
		}
	}
}
