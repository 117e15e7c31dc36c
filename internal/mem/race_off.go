//go:build !race

package mem

// RaceEnabled reports whether this build has the race detector.
const RaceEnabled = false

// RaceRead tells the race detector that s is read.
func RaceRead[E any]([]E) {}

// RaceWrite tells the race detector that s is written.
func RaceWrite[E any]([]E) {}
