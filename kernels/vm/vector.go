package vm

// IndexChecker is the operations that check indices.
type IndexChecker interface {
	// MaxUints returns the greater of each pair of lanes, which hold 32-bit unsigned integers.
	MaxUints(a, b Vec) Vec
	// BranchIfAnyAtLeast jumps if any such lane of v is limit or more. The limit is below 2³².
	BranchIfAnyAtLeast(v Vec, limit Reg, l Label)
}

// LaneShifter is what a [MaskLoader] needs to align a loop without reading before its slices.
type LaneShifter interface {
	// ShiftLanes moves the lanes of v up by n, and clears the first n. The mask is MaskFrom(n).
	ShiftLanes(v Vec, n Reg, m Mask) Vec
}

// Joiner is a machine with registers of 32 bytes or more.
type Joiner interface {
	// Join returns the lanes of low and then those of high, each of which has 16 bytes.
	Join(low, high Vec) Vec
	// Upper returns the upper half of the lanes of v.
	Upper(v Vec) Vec
}
