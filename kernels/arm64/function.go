package arm64

import (
	"fmt"
	"slices"

	"github.com/simdsgd/simdsgd/kernels/vm"
)

// function is instructions on registers that have yet to be given numbers.
type function struct {
	vm.Function
	code      []instruction
	registers []*register
	sums      map[vm.Mem]vm.Reg // see [file.base]
	usesPool  bool
}

// register is live from the instruction first to the instruction last.
type register struct {
	vector      bool
	first, last int
	number      int
}

// use is a register as an operand, with the letter that the instruction wants.
type use struct {
	*register
	letter string
}

func (u use) String() string { return fmt.Sprintf("%s%d", u.letter, u.number) }

type instruction struct {
	format string
	args   []any
	// word is the encoding, less its registers, of an instruction that Go's
	// assembler lacks. The args go in its Rd, Rn and Rm fields.
	word          uint32
	label, target vm.Label
}

func (in instruction) String() string {
	if in.label != "" {
		return "\n" + string(in.label) + ":"
	}
	text := fmt.Sprintf(in.format, in.args...)
	if in.word == 0 {
		return "\t" + text
	}
	for i, arg := range in.args {
		in.word |= uint32(arg.(use).number) << []int{0, 5, 16}[i]
	}
	return fmt.Sprintf("\tWORD $0x%08x // %s", in.word, text)
}

func (f *function) newRegister(vector bool) int {
	f.registers = append(f.registers, &register{vector: vector, first: -1})
	return len(f.registers) - 1
}

func (f *function) emit(format string, args ...any) { f.encode(0, format, args...) }

func (f *function) encode(word uint32, format string, args ...any) {
	for _, arg := range args {
		if u, ok := arg.(use); ok {
			if u.first < 0 {
				u.first = len(f.code)
			}
			u.last = len(f.code)
		}
	}
	f.code = append(f.code, instruction{format: format, args: args, word: word})
}

// allocate numbers the registers by a linear scan.
func (f *function) allocate() error {
	// What is live at the top of a loop is live through all of it.
	for end, in := range f.code {
		top := slices.IndexFunc(f.code[:end], func(l instruction) bool { return in.target != "" && l.label == in.target })
		for _, r := range f.registers {
			if top >= 0 && r.first < top && r.last > top {
				r.last = max(r.last, end)
			}
		}
	}
	// R16 and R17 are the linker's, R18 the platform's, R27 the assembler's and R28 the goroutine's.
	integers := []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 19, 20, 21, 22, 23, 24, 25}
	vectors := make([]int, 32)
	for i := range vectors {
		vectors[i] = i
	}
	var placed []*register
	// The halves of a vector may be one register, listed twice running, which Compact drops.
	byFirst := func(a, b *register) int { return a.first - b.first }
	for _, r := range slices.Compact(slices.SortedStableFunc(slices.Values(f.registers), byFirst)) {
		if r.first < 0 {
			continue
		}
		free := slices.Clone(integers)
		if r.vector {
			free = slices.Clone(vectors)
		}
		for _, other := range placed {
			if other.vector == r.vector && other.last >= r.first {
				free = slices.DeleteFunc(free, func(n int) bool { return n == other.number })
			}
		}
		if len(free) == 0 {
			return fmt.Errorf("%s needs more registers than arm64 has", f.Name)
		}
		r.number = free[0]
		placed = append(placed, r)
	}
	return nil
}
