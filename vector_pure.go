package simdsgd

// The pure-Go kernels. Those with two type parameters compute in W on rows stored as T.
// Their callers tell the race detector what they touch, as they do for the assembly.

//go:norace
func dotGo[T, W Float](x []T, y []W) W {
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

//go:norace
func axpyGo[T, W Float](a W, x []T, y []W) {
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

//go:norace
func scaleGo[T Float](a T, x []T) {
	for i := range x {
		x[i] *= a
	}
}

//go:norace
func sparseDotGo[T, W Float](index []int32, value []T, y []W) W {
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

//go:norace
func sparseAxpyGo[T, W Float](a W, index []int32, value []T, y []W) {
	value = value[:len(index)]
	for k, j := range index {
		y[j] += a * W(value[k])
	}
}

//go:norace
func axpyDotGo[T Float](a T, x, y, z []T) T {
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
