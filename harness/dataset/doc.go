// Package dataset turns a file, a generator or rows in memory into a labelled
// matrix that is stored for SGD.
//
// [Load] reads LIBSVM files, tables and NumPy matrices, compressed or not, and
// runs the generators dense:… and sparse:…. [FromDense], [FromSparse] and
// [FromMatrix] take rows that a program already holds.
//
// Only columns that hold a nonzero are stored, and a sparse matrix has the most
// frequent first. [Set.Column] and [Set.Weights] lead back to the source's own
// numbers. The same rows give the same matrix, bit for bit, from any source, on
// any CPU and with any number of threads.
//
// Errors, notes and warnings name options as Options.Label, or Options.Missing=drop with a value.
package dataset
