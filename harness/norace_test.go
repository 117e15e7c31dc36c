//go:build !race

package harness

const hogwildThreads = 2
