//go:build purego || !(amd64 || arm64)

package rows

import "unsafe"

func run(int, unsafe.Pointer) { panic("simdsgd: this build has no assembly") }

func runExample(key int, e unsafe.Pointer) { run(key, e) }
