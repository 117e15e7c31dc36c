package main

import (
	"errors"
	"os"
	"regexp"

	"github.com/simdsgd/simdsgd/kernels/describe/vector"
)

// writeCalls writes the Go that every kernel on vectors needs in the same form.
func writeCalls() error {
	functions, err := os.ReadFile("../vector.go")
	if err != nil {
		return err
	}
	return errors.Join(
		writeGo("../kernels_methods.go", methodsTemplate, onSelected.FindAllStringSubmatch(string(functions), -1)),
		writeGo("../kernels_go.go", inGoTemplate, vector.Calls()),
		writeGo("../kernels_other.go", entriesTemplate, vector.Calls()),
	)
}

// onSelected matches a function on the selected instruction set: its name, and what stands before and after the kind of its call.
var onSelected = regexp.MustCompile(`(?m)^func (\w+)\[T Float\](.*\n.*)selectedKind((?:.*\n)+?\})$`)

// A method of Kernels has the body of its function. If one called the other, Go would not inline it.
const methodsTemplate = `
package simdsgd

import "unsafe"
{{range .}}{{$name := index . 1}}
// {{$name}} is [{{$name}}] on the instruction set of k.
func (k Kernels[T]) {{$name}}{{index . 2}}k.kind{{index . 3}}
{{end}}`

// Assembly cannot jump to a generic function, so one for each kernel restores the types of its arguments.
const inGoTemplate = `
package simdsgd

import (
	"unsafe"

	"github.com/simdsgd/simdsgd/internal/mem"
)
{{range .}}{{if .Typed}}
func {{.Name}}InGo{{template "params" .}} {
	if isFloat32(kind) {
		type T = float32
		{{template "call" .}}
	} else {
		type T = float64
		{{template "call" .}}
	}
}
{{end}}{{end}}
{{- define "call"}}{{.Name}}Pieces({{range .Typed}}{{.}}, {{end}}){{end}}`

// Without assembly, an entry leaves every call to Go.
const entriesTemplate = `
//go:build purego || !(amd64 || arm64)

package simdsgd

import "unsafe"

const hasAssembly = false
{{range .}}
func {{.Name}}Entry{{template "params" .}} {
	{{.Name}}InGo({{range .Params}}{{.Name}}, {{end}})
}
{{end}}`
