//go:build !openblas

package main

import "github.com/simdsgd/simdsgd"

func openBLASVersion() string { return "" }

func openBLAS[T simdsgd.Float]() entrant[T] { return entrant[T]{} }
