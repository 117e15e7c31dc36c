// Package harness runs one experiment: replicas of SGD on a data set, timed, and
// measured at checkpoints against a certified optimum and the proven bounds.
//
// A [Config] goes in and one [Result] for each step rule and length comes out.
// [Run] takes rows that are in memory, [RunSpec] a file or a generator, and a
// [Runner] solves for the optimum once for several experiments.
package harness
