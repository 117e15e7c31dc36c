//go:build race

package simdsgd

import "runtime"

const raceEnabled = true

func raceRead[E any](s []E) {
	if len(s) > 0 {
		runtime.RaceReadRange(address(s), len(s)*sizeOf[E]())
	}
}

func raceWrite[E any](s []E) {
	if len(s) > 0 {
		runtime.RaceWriteRange(address(s), len(s)*sizeOf[E]())
	}
}
