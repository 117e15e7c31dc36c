// Package pure is the kernels on vectors in portable Go. Those with a type W compute in
// it, on values stored as T. Their callers tell the race detector what they touch, as
// they do for the assembly.
package pure

// Float is the type of a value.
type Float interface{ float32 | float64 }

// Index is the type of a sparse index.
type Index interface{ int32 | uint16 }

// Dot returns the sum of x[i]*y[i].
//
//go:norace
func Dot[T, W Float](x []T, y []W) W {
	var s0, s1, s2, s3 W
	y = y[:len(x)]
	i := 0
	for ; i < len(x)-3; i += 4 {
		s0 += W(x[i]) * y[i]
		s1 += W(x[i+1]) * y[i+1]
		s2 += W(x[i+2]) * y[i+2]
		s3 += W(x[i+3]) * y[i+3]
	}
	for ; i < len(x); i++ {
		s0 += W(x[i]) * y[i]
	}
	return (s0 + s1) + (s2 + s3)
}

// Dots sets out[i] to the dot product of x and row i of rows. It takes four rows
// at a time, which share the loads of x.
//
//go:norace
func Dots[T Float](rows, x, out []T) {
	n := len(x)
	for ; len(out) >= 4; rows, out = rows[4*n:], out[4:] {
		r0, r1, r2, r3 := rows[:n], rows[n:][:n], rows[2*n:][:n], rows[3*n:][:n]
		var s0, s1, s2, s3 T
		for j, v := range x {
			s0 += r0[j] * v
			s1 += r1[j] * v
			s2 += r2[j] * v
			s3 += r3[j] * v
		}
		out[0], out[1], out[2], out[3] = s0, s1, s2, s3
	}
	for i := range out {
		var sum T // in the same order, so that a row gives the same result in any place
		for j, v := range rows[i*n:][:n] {
			sum += v * x[j]
		}
		out[i] = sum
	}
}

// Axpy does y[i] += a*x[i].
//
//go:norace
func Axpy[T, W Float](a W, x []T, y []W) {
	y = y[:len(x)]
	i := 0
	for ; i < len(x)-3; i += 4 {
		y[i] += a * W(x[i])
		y[i+1] += a * W(x[i+1])
		y[i+2] += a * W(x[i+2])
		y[i+3] += a * W(x[i+3])
	}
	for ; i < len(x); i++ {
		y[i] += a * W(x[i])
	}
}

// Scale does x[i] *= a.
//
//go:norace
func Scale[T Float](a T, x []T) {
	for i := range x {
		x[i] *= a
	}
}

// SparseDot returns the sum of value[k]*y[index[k]].
//
//go:norace
func SparseDot[I Index, T, W Float](index []I, value []T, y []W) W {
	var s0, s1 W
	value = value[:len(index)]
	k := 0
	for ; k < len(index)-1; k += 2 {
		s0 += W(value[k]) * y[index[k]]
		s1 += W(value[k+1]) * y[index[k+1]]
	}
	if k < len(index) {
		s0 += W(value[k]) * y[index[k]]
	}
	return s0 + s1
}

// SparseAxpy does y[index[k]] += a*value[k].
//
//go:norace
func SparseAxpy[I Index, T, W Float](a W, index []I, value []T, y []W) {
	value = value[:len(index)]
	k := 0
	for ; k < len(index)-3; k += 4 {
		y[index[k]] += a * W(value[k])
		y[index[k+1]] += a * W(value[k+1])
		y[index[k+2]] += a * W(value[k+2])
		y[index[k+3]] += a * W(value[k+3])
	}
	for ; k < len(index); k++ {
		y[index[k]] += a * W(value[k])
	}
}

// AxpyDot is [Axpy] and then Dot(y, z).
//
//go:norace
func AxpyDot[T Float](a T, x, y, z []T) T {
	var s0, s1 T
	y, z = y[:len(x)], z[:len(x)]
	i := 0
	for ; i < len(x)-1; i += 2 {
		y0, y1 := y[i]+a*x[i], y[i+1]+a*x[i+1]
		y[i], y[i+1] = y0, y1
		s0 += y0 * z[i]
		s1 += y1 * z[i+1]
	}
	if i < len(x) {
		y[i] += a * x[i]
		s0 += y[i] * z[i]
	}
	return s0 + s1
}
