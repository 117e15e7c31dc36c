package timing

import (
	"sync/atomic"
	"time"
)

// Hertz measures the clock of the calling thread's CPU for about that long. It times short
// chains of dependent instructions, and takes the fastest, which nothing has interrupted.
func Hertz(length time.Duration) float64 {
	const rounds = 1 << 15
	fastest := time.Hour
	for elapsed := time.Duration(0); elapsed <= length; {
		took := Time(func() { chainResult.Store(uint64(chain(rounds, 1, 2))) })
		fastest, elapsed = min(fastest, took), elapsed+took
	}
	return rounds * chainCycles / fastest.Seconds()
}

// chainResult keeps the chain from being optimised away.
var chainResult atomic.Uint64

// chainCycles is the length of one round of [chain].
const chainCycles = 8

// chain is instructions that each take one cycle and need the result of the one before.
// Their operands are registers, since some CPUs add a constant in no time.
//
//go:noinline
func chain(rounds int, a, b uint) uint {
	for range rounds {
		a += b
		b ^= a
		a += b
		b ^= a
		a += b
		b ^= a
		a += b
		b ^= a
	}
	return b
}
