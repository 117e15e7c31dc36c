package vm

import "github.com/simdsgd/simdsgd/internal/rows/abi"

// Architecture is the instruction sets of one GOARCH, writing to one assembly file.
type Architecture struct {
	Name    string
	Targets []Target // best first
	// Text returns the file, once every function has been described.
	Text func() ([]byte, error)
}

// Target is an instruction set.
type Target struct {
	Name    string // in the names of its functions
	ISA     abi.ISA
	Machine Machine
}
