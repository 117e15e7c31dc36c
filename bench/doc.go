// Package bench is the result file, which holds what sgdbench measured on one
// machine, and the comparison of two such files. Package report presents both.
//
// The Benchmark functions of this package time the same workloads as sgdbench
// bench, under the same names.
package bench
