package abi

// ISA is an instruction set.
type ISA uint8

// The instruction sets.
const (
	Go ISA = iota
	AVX2
	AVX512
	NEON
)

// Lanes is how many weights a kernel keeps for each column, and what they are for.
type Lanes uint8

// The arrangements of lanes.
const (
	OneModel Lanes = iota
	// ModelAndSum is a model and the sum behind its average. The second lane
	// takes the first lane's margin, at a rate of its own.
	ModelAndSum
	FourModels
)

// MaxLanes is the most weights for one column.
const MaxLanes = 4

// Count returns the number of lanes.
func (l Lanes) Count() int { return 1 << l }

// Models returns how many of the lanes have a margin of their own.
func (l Lanes) Models() int {
	if l == ModelAndSum {
		return 1
	}
	return l.Count()
}

// Kernel is a loop over drawn rows.
type Kernel uint8

// The kernels. All but Read take the same steps, up to rounding.
const (
	// Batch takes any rows, in batches, and can take one [Phase] alone.
	Batch Kernel = iota
	// Lookahead takes short dense rows, one at a time.
	Lookahead
	// Fused takes long dense rows, one at a time.
	Fused
	// Paired takes very long dense rows, two at a time.
	Paired
	// Gather takes sparse rows, one at a time.
	Gather
	// Read only reads the rows.
	Read
	// OneExample takes a dense or sparse example that is in no matrix. Its argument is an [Example].
	OneExample
	KernelCount
)

// Variant is one function in assembly.
type Variant struct {
	Kernel  Kernel
	ISA     ISA
	Format  Format
	Weights Number
	Lanes   Lanes
}

// Exists reports whether the variant is generated. Batch always is, and takes what the others leave.
func (v Variant) Exists() bool {
	if v.Weights.FloatBytes() < v.Format.Values.FloatBytes() {
		return false
	}
	switch v.Kernel {
	case Lookahead, Fused:
		return !v.Format.Sparse()
	case Paired:
		return v.Format == Format{Values: Float32} && v.Weights == Float32 && v.Lanes == OneModel
	case Gather:
		wide := v.Weights.FloatBytes() > v.Format.Values.FloatBytes()
		return v.Format.Sparse() && (v.Lanes == OneModel || v.Lanes == ModelAndSum && !wide)
	case OneExample:
		return v.Lanes == OneModel && v.Format.Values <= Float64 && v.Format.IndexBytes != 2
	case Read:
		return v == ReadVariant(v.ISA, v.Format)
	default:
		return true
	}
}

// ReadVariant returns the variant that reads rows of a format. Those that differ only inside a row share one.
func ReadVariant(isa ISA, f Format) Variant {
	switch {
	case f.Sparse():
		f = Format{Float32, 4}
	case f.Values == BFloat16:
		f.Values = Float32
	}
	return Variant{Kernel: Read, ISA: isa, Format: f, Weights: Float64}
}

// Key returns a number that is different for each variant.
func (v Variant) Key() int {
	return int(v.Kernel)<<20 | int(v.ISA)<<16 | int(v.Format.Values)<<12 | int(v.Format.IndexBytes)<<8 | int(v.Weights)<<4 | int(v.Lanes)
}

// ExampleKey is [Variant.Key] for the kernel OneExample, whose variants are numbered closely for a quicker switch.
func ExampleKey(isa ISA, sparse bool, values, weights Number) int {
	key := int(isa)*6 + int(values+weights)
	if sparse {
		key += 3
	}
	return key
}

// ISAShift makes the kind of a call on vectors, which is ISA<<ISAShift plus the size of its floats.
const ISAShift = 4

// PieceLength is the longest vector that the assembly takes in one call: well
// under a millisecond's worth, for it cannot be preempted.
const PieceLength = 1 << 16
