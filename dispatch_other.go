package simdsgd

func detect() []ISA { return nil }

func margins[T Float](_ ISA, p piece[T], _ int, x, out []float64) { marginsGo(p, x, out) }
func addRows[T Float](_ ISA, p piece[T], factor, sum []float64)   { addRowsGo(p, factor, sum) }
func readRows[T Float](_ ISA, p piece[T])                         { readRowsGo(p) }
func steps[T Float](_ ISA, p piece[T], b *block[T])               { stepsGo(p, b) }
