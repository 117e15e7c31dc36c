//go:build race

package harness

// Two hogwild threads race by design.
const hogwildThreads = 1
