package vm

// Architecture is the instruction sets of one GOARCH, which share an assembly file.
type Architecture struct {
	Name    string
	Targets []Target // best first
	// Text returns the file, once every function has been described.
	Text func() ([]byte, error)
}

// Target is an instruction set.
type Target struct {
	Name    string // of its ISA constant in package simdsgd
	Value   int    // of that constant
	Machine Machine
}
