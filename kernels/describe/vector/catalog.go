// Package vector says what each kernel on vectors does, once, for every instruction set and precision.
package vector

import (
	"cmp"
	"fmt"

	"github.com/simdsgd/simdsgd/internal/rows/abi"
	"github.com/simdsgd/simdsgd/kernels/vm"
)

var sizes = []int{4, 8}

// kernel is one function of package simdsgd.
type kernel struct {
	name, params string // a star marks a pointer
	// admit jumps to inGo unless the lengths agree and are short enough for one call.
	admit    func(c *vm.Code, inGo vm.Label)
	describe func(*vm.Code)
	borrows  string // the kernel whose variants it jumps to, if it describes none
	noFloats bool   // whether one variant serves both sizes
}

const (
	indexedParams = "*scalar *value count *y ny *index nindex"
	sparseParams  = "*scalar *value count *y ny *index dim"
)

var kernels = []kernel{
	{name: "dot", params: "*scalar *x nx *y ny", admit: equal(argXLength, argYLength), describe: dot},
	{name: "axpy", params: "*scalar *x nx *y ny", admit: equal(argXLength, argYLength), describe: axpy},
	{name: "axpyDot", params: "*scalar *x nx *y ny *z nz", admit: equal(argXLength, argYLength, argZLength), describe: axpyDot},
	{name: "scale", params: "*scalar *x nx", admit: equal(argXLength), describe: scale},
	{name: "dots", params: "*out *rows nrows *x nx nout", admit: admitDots, describe: dots},
	{name: "indexedDot", params: indexedParams, admit: equal(argXLength, argIndexLength), describe: indexedDot},
	{name: "indexedAxpy", params: indexedParams, admit: equal(argXLength, argIndexLength), describe: indexedAxpy},
	{name: "indexRange", params: indexedParams, admit: equal(argXLength), describe: indexRange, noFloats: true},
	{name: "sparseDot", params: sparseParams, admit: equal(argDim, argYLength), borrows: "indexedDot"},
	{name: "sparseAxpy", params: sparseParams, admit: equal(argDim, argYLength), borrows: "indexedAxpy"},
}

// equal admits a call if those arguments are equal, and x is no longer than a piece.
func equal(first vm.Arg, others ...vm.Arg) func(*vm.Code, vm.Label) {
	return func(c *vm.Code, inGo vm.Label) {
		length := c.Int(first)
		for _, other := range others {
			c.Branch(length, vm.NotEqual, other, inGo)
		}
		if first != argXLength {
			length = c.Int(argXLength)
		}
		c.Branch(length, vm.Greater, vm.Imm(abi.PieceLength), inGo)
	}
}

// Describe describes the kernels on vectors for targets, which share a file and
// are listed best first, and returns their functions.
//
// Each kernel has an entry that checks the lengths and jumps to the variant for
// the kind of call. Go can inline one call but not a choice among several, and a
// second call makes a short dot product about 7% slower. What the entry cannot
// take, it passes to a Go function named after it.
func Describe(targets []vm.Target) (functions []vm.Function) {
	for _, kernel := range kernels {
		begin := func(m vm.Machine, name string, size int) *vm.Code {
			f := vm.Function{Name: name, Params: vm.Params("kind " + kernel.params)}
			functions = append(functions, f)
			m.Begin(f)
			return &vm.Code{Machine: m, FloatSize: size}
		}

		name := func(t vm.Target, size int) string {
			if kernel.noFloats {
				return kernel.name + t.Name
			}
			return fmt.Sprint(cmp.Or(kernel.borrows, kernel.name), t.Name, "F", 8*size)
		}

		c := begin(targets[0].Machine, kernel.name+"Entry", 0)
		inGo := c.NewLabel("inGo")
		kernel.admit(c, inGo)
		kind := c.Int(argKind)
		for _, t := range targets {
			for _, size := range sizes {
				c.When(kind, vm.Equal, vm.Imm(int(t.ISA)<<abi.ISAShift+size), func() { c.TailCall(name(t, size)) })
			}
		}
		c.Mark(inGo)
		c.TailCall(kernel.name + "InGo")

		if kernel.borrows != "" {
			continue
		}
		for _, t := range targets {
			for _, size := range sizes {
				kernel.describe(begin(t.Machine, name(t, size), size))
				if kernel.noFloats {
					break
				}
			}
		}
	}
	return functions
}
