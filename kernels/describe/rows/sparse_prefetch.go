package rows

import (
	"github.com/simdsgd/simdsgd/internal/rows/abi"
	"github.com/simdsgd/simdsgd/kernels/vm"
)

const (
	// burstLines are prefetched with no branch between them, the last of a row
	// several times if need be. A branch on each row's length would often be mispredicted.
	burstLines = 8
	// burstBytes is the most of a row that is prefetched at once: more would stall the core until it came.
	burstBytes = 3 * burstLines * abi.LineBytes
	// pageRows is how many rows have their pages looked up together, so that the page walks overlap.
	pageRows = 4
)

// prefetchRow fetches in stages, each from what the one before brought in: the offsets
// of some very far rows, the pages of some nearer ones, and the lines of the far row.
//
// If the far row is too long for a burst, it moves ahead there, for the next loop to prefetch at
// its own pace. Otherwise ahead stays on the present row, which is in the cache already.
func (s sparse) prefetchRow(ahead vm.Reg) {
	far := s.Compute(s.draw, vm.Add, s.field("Far"))
	s.When(s.draw, vm.NoBits, vm.Imm((pageRows-1)*abi.DrawBytes), func() {
		s.withRows(far, 1, func(numbers []vm.Reg) {
			s.locate(numbers...)
			for _, row := range numbers {
				s.Prefetch(row.At(0))
			}
		})
		s.withOffsets(func(offsets vm.Reg) {
			s.withRows(far, 4, func(numbers []vm.Reg) {
				for _, number := range numbers {
					s.Prefetch(offsets.Indexed(number, 4))
				}
			})
		})
	})
	s.When(far, vm.LessEqual, s.field("LastKnown"), func() { s.prefetchLines(s.Uint(abi.DrawBytes, far.At(0)), ahead) })
}

// withRows runs body on the numbers of pageRows rows, drawn so many times that many after a draw, if they are known.
func (s sparse) withRows(draw vm.Reg, times int, body func(numbers []vm.Reg)) {
	last := s.Compute(draw, vm.Add, vm.Imm(((times+1)*pageRows-1)*abi.DrawBytes))
	s.When(last, vm.LessEqual, s.field("LastKnown"), func() {
		var numbers []vm.Reg
		for i := range pageRows {
			numbers = append(numbers, s.Uint(abi.DrawBytes, draw.At((times*pageRows+i)*abi.DrawBytes)))
		}
		body(numbers)
	})
}

func (s sparse) prefetchLines(number, ahead vm.Reg) {
	line, last := s.extent(number)
	limit := s.Compute(line, vm.Add, vm.Imm(burstBytes))
	s.When(last, vm.Greater, limit, func() {
		s.SetInt(last, limit)
		s.SetInt(ahead, line)
	})
	s.Repeat(line, vm.Less, last, func() {
		s.Prefetch(line.At(0))
		for i := 1; i < burstLines; i++ {
			at := s.Compute(line, vm.Add, vm.Imm(i*abi.LineBytes))
			s.Do(vm.Min, at, last)
			s.Prefetch(at.At(0))
		}
		s.Advance(burstLines*abi.LineBytes, line)
	})
	s.Prefetch(last.At(0))
}

// prefetchAlong prefetches that many bytes from ahead, and moves it past them.
func (s sparse) prefetchAlong(ahead vm.Reg, bytes int) {
	for at := 0; at < bytes; at += abi.LineBytes {
		s.Prefetch(ahead.At(at))
	}
	s.Advance(bytes, ahead)
}

// prefetchWeights prefetches the first weights of the near row's tail, which are the least often used.
func (s sparse) prefetchWeights() {
	if s.format.IndexBytes < 4 { // so few weights stay in the cache
		return
	}
	count := s.Int(s.field("ColdElements"))
	s.When(count, vm.NotEqual, vm.Imm(0), func() {
		row := s.address(s.later(s.field("Near")))
		s.Do(vm.Min, count, s.Uint(4, row.At(0)))
		indices, weights := s.Compute(s.head(row), vm.Add, s.field("DenseBytes")), s.Int(s.field("Weights"))
		s.While(count, vm.Greater, vm.Imm(0), func() {
			for _, at := range s.places(indices.At(0), weights) {
				s.Prefetch(at)
			}
			s.Advance(groupLength*int(s.format.IndexBytes), indices)
			s.Advance(-groupLength, count)
		})
	})
}
