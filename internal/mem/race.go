//go:build race

package mem

import "runtime"

// RaceEnabled reports whether this build has the race detector.
const RaceEnabled = true

// RaceRead tells the race detector that s is read.
func RaceRead[E any](s []E) {
	if len(s) > 0 {
		runtime.RaceReadRange(Address(s), len(s)*SizeOf[E]())
	}
}

// RaceWrite tells the race detector that s is written.
func RaceWrite[E any](s []E) {
	if len(s) > 0 {
		runtime.RaceWriteRange(Address(s), len(s)*SizeOf[E]())
	}
}
