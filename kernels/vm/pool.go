package vm

import "slices"

// Pool is the constants of one assembly file, as little-endian words.
type Pool struct{ Words []uint64 }

// Offset returns where the pool holds these words, adding them if need be.
func (p *Pool) Offset(words []uint64) int {
	for at := 0; at+len(words) <= len(p.Words); at += 4 {
		if slices.Equal(p.Words[at:at+len(words)], words) {
			return 8 * at
		}
	}
	p.Words = append(p.Words, words...)
	return 8 * (len(p.Words) - len(words))
}

// Splat returns where the pool holds the constant v.
func (p *Pool) Splat(v Vec) int {
	return p.Offset(slices.Repeat([]uint64{*v.Splat}, max(4, v.Bytes()/8)))
}
