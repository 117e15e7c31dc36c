package main

import (
	"github.com/simdsgd/simdsgd/kernels/describe/rows"
	"github.com/simdsgd/simdsgd/kernels/vm"
)

// declarations is the Go side of one assembly file.
type declarations struct {
	Package string
	Vectors []vm.Function
	Rows    map[string][]rows.Function
}

const declarationsTemplate = `
//go:build !purego

package {{.Package}}

import "unsafe"
{{if .Vectors}}
const hasAssembly = true
{{end}}
{{- range $chooser, $functions := .Rows}}
// {{$chooser}} calls the variant with that key.
func {{$chooser}}(key int, c unsafe.Pointer) {
	switch key {
{{- range $functions}}
	case {{printf "%#06x" .Key}}:
		{{.Name}}(c)
{{- end}}
	default:
		panic("simdsgd: no such kernel")
	}
}
{{end}}
{{- range .Vectors}}{{template "declaration" .}}{{end}}
{{- range .Rows}}{{range .}}{{template "declaration" .}}{{end}}{{end}}
{{- define "declaration"}}
//go:noescape
func {{.Name}}{{template "params" .}}
{{end}}`
