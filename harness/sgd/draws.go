package sgd

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/simdsgd/simdsgd/harness/internal/splitmix"
)

// Order is how a replica chooses its rows.
type Order string

// The orders.
const (
	Random  Order = "random"  // independent and uniform, with replacement
	Shuffle Order = "shuffle" // a new permutation each epoch
	File    Order = "file"    // as stored, epoch after epoch
)

var orders = []Order{Random, Shuffle, File}

// Validate returns an error unless o is one of the orders.
func (o Order) Validate() error {
	if !slices.Contains(orders, o) {
		return fmt.Errorf("unknown order %q: choose from random, shuffle, file", o)
	}
	return nil
}

// NewSampler returns the sampler of a replica on n ≥ 1 rows: a function that fills its argument with the next
// draws. They depend on the seed and the replica's number, and not on the CPU or on how they are cut into calls.
func NewSampler(order Order, n int, seed uint64, replica int) func(rows []int32) {
	return newSampler(order, n, source(seed, replica, rowStream))
}

func newSampler(order Order, n int, source rand.Source) func(rows []int32) {
	switch order {
	case Random:
		return newUniform(n, source.Uint64()).draw
	case Shuffle:
		return newShuffler(n, source.Uint64()).draw
	case File:
		return (&cycle{n: int32(n)}).draw
	}
	panic("sgd: unknown order " + string(order))
}

// A replica's independent random streams. Hogwild thread t draws from rowStream+t.
const (
	callerStream = iota
	rowStream
)

func source(seed uint64, replica, stream int) rand.Source {
	var key [32]byte
	for i, word := range []uint64{seed, uint64(replica), uint64(stream)} {
		binary.LittleEndian.PutUint64(key[8*i:], word)
	}
	return rand.NewChaCha8(key)
}

// uniform takes several draws from each random word: the leading digits, in base
// n, of the word read as a fraction. Refusing the words whose remainder is below
// 2⁶⁴ mod n^digits leaves every string of digits exactly as likely.
type uniform struct {
	state           uint64
	n               uint64
	digits          int
	power, least    uint64 // n^digits, and 2⁶⁴ mod that
	spare           [maxDigits]int32
	spareAt, spares int
}

const maxDigits = 8

func newUniform(n int, state uint64) *uniform {
	u := &uniform{state: state, n: uint64(n), digits: 2, power: uint64(n) * uint64(n)}
	// Up to 2⁶⁰, at most one word in 16 is refused.
	for u.digits < maxDigits && u.power <= 1<<60/u.n {
		u.digits++
		u.power *= u.n
	}
	u.least = -u.power % u.power
	return u
}

func (u *uniform) draw(rows []int32) {
	taken := copy(rows, u.spare[u.spareAt:u.spares])
	u.spareAt += taken
	if rest := u.fill(rows[taken:]); len(rest) > 0 {
		u.fill(u.spare[:u.digits])
		u.spareAt, u.spares = copy(rest, u.spare[:]), u.digits
	}
}

// fill draws whole words into rows, and returns the end that is too short for one.
func (u *uniform) fill(rows []int32) []int32 {
	state, n, digits, power, least := u.state, u.n, u.digits, u.power, u.least
	at := 0
	for at+digits <= len(rows) {
		state += splitmix.Increment
		word := splitmix.Output(state)
		if word*power < least {
			continue
		}
		// Large n have the fewest digits to share the cost of a word, so two need no loop.
		first, word := bits.Mul64(word, n)
		digit, word := bits.Mul64(word, n)
		rows[at], rows[at+1] = int32(first), int32(digit)
		end := at + digits
		for at += 2; at < end; at++ {
			digit, word = bits.Mul64(word, n)
			rows[at] = int32(digit)
		}
	}
	u.state = state
	return rows[at:]
}

// shuffler runs the Fisher–Yates shuffle a little ahead of the draws, so that no
// call pays for a whole epoch.
type shuffler struct {
	state        uint64
	rows         []int32
	drawn, ready int
}

func newShuffler(n int, state uint64) *shuffler {
	s := &shuffler{state: state, rows: make([]int32, n)}
	(&cycle{n: int32(n)}).draw(s.rows)
	return s
}

func (s *shuffler) draw(rows []int32) {
	for len(rows) > 0 {
		if s.drawn == len(s.rows) {
			s.drawn, s.ready = 0, 0
		}
		s.shuffleTo(min(s.drawn+len(rows), len(s.rows)-1))
		taken := copy(rows, s.rows[s.drawn:])
		s.drawn += taken
		rows = rows[taken:]
	}
}

// shuffleTo settles the places before end, two from each word as in [uniform].
func (s *shuffler) shuffleTo(end int) {
	state, rows, i := s.state, s.rows, s.ready
	for i < end {
		state += splitmix.Increment
		word := splitmix.Output(state)
		left := uint64(len(rows) - i)
		first, word := bits.Mul64(word, left)
		second, word := bits.Mul64(word, left-1)
		if product := left * (left - 1); word < product && word < -product%product {
			continue
		}
		j, k := i+int(first), i+1+int(second)
		rows[i], rows[j] = rows[j], rows[i]
		rows[i+1], rows[k] = rows[k], rows[i+1]
		i += 2
	}
	s.state, s.ready = state, i
}

type cycle struct{ n, next int32 }

func (c *cycle) draw(rows []int32) {
	for len(rows) > 0 {
		run, next := rows[:min(len(rows), int(c.n-c.next))], c.next
		for k := range run {
			run[k] = next + int32(k)
		}
		c.next = (next + int32(len(run))) % c.n
		rows = rows[len(run):]
	}
}
