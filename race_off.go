//go:build !race

package simdsgd

const raceEnabled = false

func raceRead[E any]([]E)  {}
func raceWrite[E any]([]E) {}
