// Package vector says what each kernel on vectors does, once, for every instruction set and precision.
package vector

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/simdsgd/simdsgd/internal/rows/abi"
	"github.com/simdsgd/simdsgd/kernels/vm"
)

var sizes = []int{4, 8}

// kernel is one function of package simdsgd.
type kernel struct {
	// params are those of its function in Go, after the kind of the call. In assembly, a slice is its address and its length.
	name, params string
	// admit jumps to inGo unless the lengths agree and are short enough for one call.
	admit    func(c *vm.Code, inGo vm.Label)
	describe func(*vm.Code)
	borrows  string // the kernel whose variants it jumps to, if it describes none
	noFloats bool   // whether one variant serves both sizes
}

const (
	indexedParams = "scalar *T, value []T, y []T, index []int32"
	sparseParams  = "scalar *T, value []T, y []T, index *int32, dim int"
)

var kernels = []kernel{
	{name: "dot", params: "scalar *T, x []T, y []T", admit: equal(argXLength, argYLength), describe: dot},
	{name: "axpy", params: "scalar *T, x []T, y []T", admit: equal(argXLength, argYLength), describe: axpy},
	{name: "axpyDot", params: "scalar *T, x []T, y []T, z []T", admit: equal(argXLength, argYLength, argZLength), describe: axpyDot},
	{name: "scale", params: "scalar *T, x []T", admit: equal(argXLength), describe: scale},
	{name: "dots", params: "out *T, rows []T, x []T, nout int", admit: admitDots, describe: dots},
	{name: "indexedDot", params: indexedParams, admit: equal(argXLength, argIndexLength), describe: indexedDot},
	{name: "indexedAxpy", params: indexedParams, admit: equal(argXLength, argIndexLength), describe: indexedAxpy},
	{name: "indexRange", params: indexedParams, admit: equal(argXLength), describe: indexRange, noFloats: true},
	{name: "sparseDot", params: sparseParams, admit: equal(argDim, argYLength), borrows: "indexedDot"},
	{name: "sparseAxpy", params: sparseParams, admit: equal(argDim, argYLength), borrows: "indexedAxpy"},
}

// Call is how a call of a kernel gets from its entry to its function in Go.
type Call struct {
	vm.Function          // the kernel's name, and the arguments of its entry
	Typed       []string // the same as Go's arguments, for floats of a type T; none if it has no floats
}

// Calls returns that for each kernel.
func Calls() (calls []Call) {
	for _, k := range kernels {
		calls = append(calls, k.call())
	}
	return calls
}

func (k kernel) call() Call {
	words, typed := []vm.Param{{Name: "kind"}}, []string{"kind"}
	for param := range strings.SplitSeq(k.params, ", ") {
		name, goType, _ := strings.Cut(param, " ")
		words = append(words, vm.Param{Name: name, Pointer: goType != "int"})
		if element, isSlice := strings.CutPrefix(goType, "[]"); isSlice {
			words = append(words, vm.Param{Name: "n" + name})
			typed = append(typed, fmt.Sprintf("mem.View[%s](%s, n%[2]s)", element, name))
		} else {
			typed = append(typed, fmt.Sprintf("(%s)(%s)", goType, name))
		}
	}
	if k.noFloats {
		typed = nil
	}
	return Call{vm.Function{Name: k.name, Params: words}, typed}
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
			f := vm.Function{Name: name, Params: kernel.call().Params}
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
