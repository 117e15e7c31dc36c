// Package bench runs many experiments and keeps their results: the standard
// matrix of workloads, the method that times them, a description of the
// machine, the result file, and the comparison of two such files.
//
// The sgdbench command and the Benchmark functions of this package time the
// same workloads under the same names. Package report presents the results.
package bench
