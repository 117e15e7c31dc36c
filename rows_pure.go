package simdsgd

import "runtime"

// The pure-Go loops over drawn rows: the fallback, and the reference for the
// assembly. They take one model at a time.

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

func stepsGo[T Float](p piece[T], b *block[T]) {
	draws := p.own()
	for update := range len(draws) / b.batch {
		rows, gains := draws[update*b.batch:][:b.batch], b.gains[update*b.batch:]
		scale, rate := b.terms[termScale][0]*b.table[2*update], b.terms[termRate][0]*b.table[2*update+1]
		for k, i := range rows {
			margin := scale * rowDotGo(p.storage, i, b.weights)
			gains[k] = -rate * T(b.loss.Derivative(float64(margin), float64(p.Label(int(i)))))
		}
		for k, i := range rows {
			rowAxpyGo(gains[k], p.storage, i, b.weights)
		}
	}
}
