// Package simdsgd provides SIMD kernels for stochastic gradient descent: dense
// and sparse dot and axpy, the row storage they run on, a whole block of SGD steps
// in one call ([SGD]), and a model that learns an example at a time ([Model]).
//
// Each kernel exists for AVX-512, AVX2 with FMA, NEON and pure Go. The functions
// of the package use the instruction set that [Selected] reports; [For] gives
// the same kernels on any other that the CPU supports. The purego build tag
// leaves the assembly out.
//
// # Rounding
//
// With u = 2⁻²⁴ for float32 and 2⁻⁵³ for float64, and barring overflow and
// underflow, a dot product of n terms is within nu/(1−nu) · Σ|x[i]·y[i]| of the
// exact one, and each element of an axpy is within 2u/(1−2u) · (|a·x[i]| + |y[i]|).
// Results may differ between instruction sets, which sum in different orders.
// They do not differ between calls, or with the address of a slice.
//
// # Safety
//
// Lengths that differ panic. No argument can make a kernel touch memory outside
// its slices. The race detector sees what the kernels read and write, and long
// calls are cut into pieces so that they do not hold up the garbage collector.
package simdsgd

//go:generate go run -C kernels .
