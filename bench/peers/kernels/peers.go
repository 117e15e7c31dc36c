package main

import (
	sparseblas "github.com/james-bowman/sparse/blas"
	"github.com/tphakala/simd/f32"
	"github.com/tphakala/simd/f64"
	"github.com/viterin/vek"
	"github.com/viterin/vek/vek32"
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum" // what blas32 calls, without its wrapper
	"gonum.org/v1/gonum/floats"
)

// No peer has an axpy and a dot in one call, and vek has no axpy.
var (
	peers32 = []entrant[float32]{gonum32, tphakala32, tphakalaStrided32, vek32Peer}
	peers64 = []entrant[float64]{gonum64, tphakala64, vek64Peer, jamesBowman64}
)

var gonum32 = entrant[float32]{name: "gonum", isGoPeer: true, loops: loops[float32]{
	dot: func(w *work[float32]) {
		for _, c := range w.calls {
			w.sink = gonum.Implementation{}.Sdot(len(c.x), c.x, 1, c.y, 1)
		}
	},
	axpy: func(w *work[float32]) {
		for _, c := range w.calls {
			gonum.Implementation{}.Saxpy(len(c.x), factor, c.x, 1, c.y, 1)
		}
	},
	axpyDot: func(w *work[float32]) {
		for _, c := range w.calls {
			gonum.Implementation{}.Saxpy(len(c.x), factor, c.x, 1, c.y, 1)
			w.sink = gonum.Implementation{}.Sdot(len(c.x), c.x, 1, c.y, 1)
		}
	},
	step: func(w *work[float32]) {
		for _, c := range w.calls {
			margin := gonum.Implementation{}.Sdot(len(c.x), c.x, 1, c.y, 1)
			gonum.Implementation{}.Saxpy(len(c.x), factor*(1-margin), c.x, 1, c.y, 1)
		}
	},
	scale: func(w *work[float32]) {
		for _, c := range w.calls {
			gonum.Implementation{}.Sscal(len(c.y), -1, c.y, 1)
		}
	},
	dots: func(w *work[float32]) {
		for _, c := range w.calls {
			gonum.Implementation{}.Sgemv(blas.NoTrans, len(w.out), len(c.y), 1, c.x, len(c.y), c.y, 1, 0, w.out, 1)
		}
	},
}}

var gonum64 = entrant[float64]{name: "gonum", isGoPeer: true, loops: loops[float64]{
	dot: func(w *work[float64]) {
		for _, c := range w.calls {
			w.sink = floats.Dot(c.x, c.y)
		}
	},
	axpy: func(w *work[float64]) {
		for _, c := range w.calls {
			floats.AddScaled(c.y, factor, c.x)
		}
	},
	axpyDot: func(w *work[float64]) {
		for _, c := range w.calls {
			floats.AddScaled(c.y, factor, c.x)
			w.sink = floats.Dot(c.x, c.y)
		}
	},
	step: func(w *work[float64]) {
		for _, c := range w.calls {
			floats.AddScaled(c.y, factor*(1-floats.Dot(c.x, c.y)), c.x)
		}
	},
	scale: func(w *work[float64]) {
		for _, c := range w.calls {
			floats.Scale(-1, c.y)
		}
	},
	dots: func(w *work[float64]) {
		for _, c := range w.calls {
			gonum.Implementation{}.Dgemv(blas.NoTrans, len(w.out), len(c.y), 1, c.x, len(c.y), c.y, 1, 0, w.out, 1)
		}
	},
}}

var tphakala32 = entrant[float32]{name: "tphakala", isGoPeer: true, loops: loops[float32]{
	dot: func(w *work[float32]) {
		for _, c := range w.calls {
			w.sink = f32.DotProduct(c.x, c.y)
		}
	},
	axpy: func(w *work[float32]) {
		for _, c := range w.calls {
			f32.AddScaled(c.y, factor, c.x)
		}
	},
	axpyDot: func(w *work[float32]) {
		for _, c := range w.calls {
			f32.AddScaled(c.y, factor, c.x)
			w.sink = f32.DotProduct(c.x, c.y)
		}
	},
	step: func(w *work[float32]) {
		for _, c := range w.calls {
			f32.AddScaled(c.y, factor*(1-f32.DotProduct(c.x, c.y)), c.x)
		}
	},
	scale: func(w *work[float32]) {
		for _, c := range w.calls {
			f32.Scale(c.y, c.y, -1)
		}
	},
	dots: func(w *work[float32]) {
		for _, c := range w.calls {
			f32.DotProductBatch(w.out, w.rows, c.y)
		}
	},
}}

var tphakala64 = entrant[float64]{name: "tphakala", isGoPeer: true, loops: loops[float64]{
	dot: func(w *work[float64]) {
		for _, c := range w.calls {
			w.sink = f64.DotProduct(c.x, c.y)
		}
	},
	axpy: func(w *work[float64]) {
		for _, c := range w.calls {
			f64.AddScaled(c.y, factor, c.x)
		}
	},
	axpyDot: func(w *work[float64]) {
		for _, c := range w.calls {
			f64.AddScaled(c.y, factor, c.x)
			w.sink = f64.DotProduct(c.x, c.y)
		}
	},
	step: func(w *work[float64]) {
		for _, c := range w.calls {
			f64.AddScaled(c.y, factor*(1-f64.DotProduct(c.x, c.y)), c.x)
		}
	},
	scale: func(w *work[float64]) {
		for _, c := range w.calls {
			f64.Scale(c.y, c.y, -1)
		}
	},
	dots: func(w *work[float64]) {
		for _, c := range w.calls {
			f64.DotProductBatch(w.out, w.rows, c.y)
		}
	},
}}

var vek32Peer = entrant[float32]{name: "vek", isGoPeer: true, loops: loops[float32]{
	dot: func(w *work[float32]) {
		for _, c := range w.calls {
			w.sink = vek32.Dot(c.x, c.y)
		}
	},
	scale: func(w *work[float32]) {
		for _, c := range w.calls {
			vek32.MulNumber_Inplace(c.y, -1)
		}
	},
}}

var vek64Peer = entrant[float64]{name: "vek", isGoPeer: true, loops: loops[float64]{
	dot: func(w *work[float64]) {
		for _, c := range w.calls {
			w.sink = vek.Dot(c.x, c.y)
		}
	},
	scale: func(w *work[float64]) {
		for _, c := range w.calls {
			vek.MulNumber_Inplace(c.y, -1)
		}
	},
}}

var tphakalaStrided32 = entrant[float32]{name: "tphakala strided", isGoPeer: true, loops: loops[float32]{
	dots: func(w *work[float32]) {
		for _, c := range w.calls {
			f32.DotProductStrided(w.out, c.x, c.y, len(w.out), len(c.y), len(c.y))
		}
	},
}}

// james-bowman has only float64, and does not check its indices.
var jamesBowman64 = entrant[float64]{name: "james-bowman", isGoPeer: true, loops: loops[float64]{
	sparseDot: func(w *work[float64]) {
		for i := range w.sparse {
			c := &w.sparse[i]
			w.sink = sparseblas.Dusdot(c.value, c.indexes, w.y, 1)
		}
	},
	sparseAxpy: func(w *work[float64]) {
		for i := range w.sparse {
			c := &w.sparse[i]
			sparseblas.Dusaxpy(factor, c.value, c.indexes, w.y, 1)
		}
	},
}}
