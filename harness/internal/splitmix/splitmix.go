// Package splitmix is the SplitMix64 generator. Unlike those of math/rand its state
// stays in a register, one output does not wait for the one before, and starting one costs nothing.
package splitmix

// Increment is what the state grows by before each output.
const Increment = 0x9e3779b97f4a7c15

// Output returns the random word of a state.
func Output(state uint64) uint64 {
	state = (state ^ state>>30) * 0xbf58476d1ce4e5b9
	state = (state ^ state>>27) * 0x94d049bb133111eb
	return state ^ state>>31
}
