// Package moments computes the expected errors of SGD on the squared loss exactly.
package moments

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/simdsgd/simdsgd"
)

// Recursion is that of the first two moments of the iterate, for a constant step
// and independent draws.
//
// With z = (x − x̂, 1), a step on row i is z ← (I − αG_i)z, where G_i has the
// Hessian of f_i beside its gradient at x̂, above a row of zeros. So Z = E zzᵀ follows
//
//	Z ← Z − α(ḠZ + ZḠᵀ) + α²·mean(G_i Z G_iᵀ)
//
// which is linear in Z: repeated squaring reaches step k in log k products.
type Recursion struct {
	optimum []float64
	size    int           // of z
	mean    []float64     // Ḡ, by rows
	second  *mat.SymDense // the mean of G_i[r,s]·G_i[c,t]
	pairs   [][2]int      // the upper triangle of Z, in the order it is stored
}

// IsCheap reports whether a [Recursion] on that shape takes about a second or less.
func IsCheap(rows, columns int) bool {
	return columns <= 24 && float64(rows)*math.Pow(float64(columns+1), 4) <= 4e9
}

// New prepares for errors that are measured against the point optimum.
func New[T simdsgd.Float](m simdsgd.Matrix[T], lambda float64, optimum []float64) *Recursion {
	d, p, n := m.Columns(), m.Columns()+1, m.Rows()
	e := &Recursion{optimum: optimum, size: p, mean: make([]float64, p*p), second: mat.NewSymDense(p*p, nil)}
	for r := range p {
		for c := r; c < p; c++ {
			e.pairs = append(e.pairs, [2]int{r, c})
		}
	}
	const chunkRows = 256
	a := make([]float64, p) // a row, then its residual at the optimum
	for first := 0; first < n; first += chunkRows {
		chunk := mat.NewDense(min(chunkRows, n-first), p*p, nil)
		for i := first; i < min(first+chunkRows, n); i++ {
			clear(a)
			for j, v := range m.Entries(i) {
				a[j] = float64(v)
			}
			a[d] = floats.Dot(a[:d], optimum) - float64(m.Label(i))
			g := chunk.RawRowView(i - first)
			for r := range d {
				floats.ScaleTo(g[r*p:][:p], a[r], a)
				g[r*p+r] += lambda
				g[r*p+d] += lambda * optimum[r]
			}
			floats.AddScaled(e.mean, 1/float64(n), g)
		}
		e.second.SymRankK(e.second, 1/float64(n), chunk.T())
	}
	return e
}

// Curve returns E f(x_k) − f(x̂) and E‖x_k − x̂‖² for each k in steps.
func (e *Recursion) Curve(start []float64, step float64, batch int, steps []int64) (gaps, distances []float64) {
	z := append(floats.SubTo(make([]float64, len(start)), start, e.optimum), 1)
	moments := make([]*mat.VecDense, len(steps))
	var bits int64
	for j, k := range steps {
		moments[j] = mat.NewVecDense(len(e.pairs), nil)
		for at, pair := range e.pairs {
			moments[j].SetVec(at, z[pair[0]]*z[pair[1]])
		}
		bits |= k
	}
	// The map less the identity is what gets squared: adding 1 would round a small step away.
	change := e.change(step, float64(batch))
	var delta mat.VecDense
	var square mat.Dense
	for bit := 0; bits>>bit > 0; bit++ {
		if bit > 0 {
			square.Mul(change, change)
			change.Scale(2, change)
			change.Add(change, &square)
		}
		for j, k := range steps {
			if k>>bit&1 == 1 {
				delta.MulVec(change, moments[j])
				moments[j].AddVec(moments[j], &delta)
			}
		}
	}
	for _, moment := range moments {
		gap, distance := e.errors(moment)
		gaps, distances = append(gaps, gap), append(distances, distance)
	}
	return gaps, distances
}

// change returns the matrix of what one update adds to Z.
func (e *Recursion) change(step, batch float64) *mat.Dense {
	p := e.size
	effect := func(r, c, s, t int) float64 { // of Z[s,t] on Z[r,c]
		left, right := e.mean[r*p+s], e.mean[c*p+t]
		sum := step * (e.second.At(r*p+s, c*p+t)/batch + (1-1/batch)*left*right)
		if c == t {
			sum -= left
		}
		if r == s {
			sum -= right
		}
		return step * sum
	}
	change := mat.NewDense(len(e.pairs), len(e.pairs), nil)
	for i, to := range e.pairs {
		for j, from := range e.pairs {
			sum := effect(to[0], to[1], from[0], from[1])
			if from[0] != from[1] {
				sum += effect(to[0], to[1], from[1], from[0])
			}
			change.Set(i, j, sum)
		}
	}
	return change
}

func (e *Recursion) errors(moment *mat.VecDense) (gap, distance float64) {
	for at, pair := range e.pairs {
		term := e.mean[pair[0]*e.size+pair[1]] * moment.AtVec(at)
		if pair[0] == pair[1] && pair[0] < len(e.optimum) {
			term /= 2
			distance += moment.AtVec(at)
		}
		gap += term
	}
	return gap, distance
}
