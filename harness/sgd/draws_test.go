package sgd

import (
	"fmt"
	"math/big"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/internal/splitmix"
)

func draw(sampler func([]int32), n int) []int32 {
	rows := make([]int32, n)
	sampler(rows)
	return rows
}

func checkUniform[K comparable](t *testing.T, counts map[K]float64, cells int) {
	t.Helper()
	if len(counts) != cells {
		t.Fatalf("%d outcomes occurred, want %d", len(counts), cells)
	}
	var total, squares float64
	for _, count := range counts {
		total += count
		squares += count * count
	}
	statistic := squares*float64(cells)/total - total
	if p := (distuv.ChiSquared{K: float64(cells - 1)}).Survival(statistic); p < 1e-5 {
		t.Errorf("χ² = %.0f on %d cells: p = %.2g", statistic, cells, p)
	}
}

func TestSequenceDoesNotDependOnTheCalls(t *testing.T) {
	for _, order := range orders {
		for _, n := range []int{1, 2, 3, 10, 1000, 70000} {
			whole := draw(NewSampler(order, n, 7, 3), 3000)
			s := NewSampler(order, n, 7, 3)
			var cut []int32
			for k := 0; len(cut) < len(whole); k++ {
				cut = append(cut, draw(s, k%13)...)
			}
			if !slices.Equal(whole, cut[:len(whole)]) {
				t.Errorf("%s on %d rows: the draws change with the calls", order, n)
			}
			if slices.Min(whole) < 0 || int(slices.Max(whole)) >= n {
				t.Errorf("%s on %d rows: a draw is out of range", order, n)
			}
		}
	}
}

func TestSuccessiveDrawsAreUniformAndIndependent(t *testing.T) {
	for _, n := range []int{5, 1000, 30000, 1000000, 1100000, simdsgd.MaxDimension} {
		rows := draw(NewSampler(Random, n, 1, 0), 100000)
		counts := map[[3]int64]float64{}
		for triple := range slices.Chunk(rows[1:], 3) {
			fifth := func(row int32) int64 { return int64(row) * 5 / int64(n) }
			counts[[3]int64{fifth(triple[0]), int64(triple[1] % 5), fifth(triple[2])}]++
		}
		checkUniform(t, counts, 125)
	}
}

// No test by counting could see a bias of one word in 2⁶⁴/n^digits, so this one does the arithmetic.
func TestUniformRefusesExactlyTheSurplusWords(t *testing.T) {
	for _, n := range []int{3, 1000, 1000000, simdsgd.MaxDimension} {
		u := newUniform(n, 1)
		base, words := big.NewInt(int64(n)), new(big.Int).Lsh(big.NewInt(1), 64)
		power := new(big.Int).Exp(base, big.NewInt(int64(u.digits)), nil)
		surplus := new(big.Int).Mod(words, power)
		state := u.state
		for accepted := 0; accepted < 2000; {
			state += splitmix.Increment
			word := splitmix.Output(state)
			scaled := new(big.Int).Mul(new(big.Int).SetUint64(word), power)
			want, remainder := new(big.Int).DivMod(scaled, words, new(big.Int))
			if remainder.Cmp(surplus) < 0 {
				continue
			}
			accepted++
			got := new(big.Int)
			for _, digit := range draw(u.draw, u.digits) {
				got.Add(got.Mul(got, base), big.NewInt(int64(digit)))
			}
			if got.Cmp(want) != 0 {
				t.Fatalf("n = %d: the draws spell %v, want %v", n, got, want)
			}
		}
	}
}

func TestEachShuffleIsUniformAndNew(t *testing.T) {
	for n, permutations := range map[int]int{2: 2, 3: 6, 4: 24} {
		s := NewSampler(Shuffle, n, 1, 0)
		counts := map[string]float64{}
		for range 20000 {
			counts[fmt.Sprint(draw(s, 2*n))]++
		}
		checkUniform(t, counts, permutations*permutations)
	}
}

func TestAnEpochHasEveryRowOnce(t *testing.T) {
	const n = 1001
	inOrder := draw(NewSampler(File, n, 1, 0), n)
	for i, row := range inOrder {
		if int(row) != i {
			t.Fatalf("draw %d in file order is row %d", i, row)
		}
	}
	for _, order := range []Order{Shuffle, File} {
		for epoch := range slices.Chunk(draw(NewSampler(order, n, 1, 0), 3*n), n) {
			if !slices.Equal(slices.Sorted(slices.Values(epoch)), inOrder) {
				t.Errorf("an epoch of %s is not a permutation", order)
			}
		}
	}
}

func TestSeedsAndReplicasHaveTheirOwnDraws(t *testing.T) {
	for _, order := range []Order{Random, Shuffle} {
		seen := map[int32]bool{}
		for seed := range uint64(4) {
			for replica := range 4 {
				seen[draw(NewSampler(order, 100000, seed, replica), 1)[0]] = true
			}
		}
		if len(seen) != 16 {
			t.Errorf("%s: only %d of 16 samplers start differently", order, len(seen))
		}
	}
}

func BenchmarkDraw(b *testing.B) {
	for _, order := range orders {
		for _, n := range []int{2000, 60000, 1000000, 10000000} {
			b.Run(fmt.Sprintf("order=%s/n=%d", order, n), func(b *testing.B) {
				s, rows := NewSampler(order, n, 1, 0), make([]int32, lapRows)
				for b.Loop() {
					s(rows)
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N)/lapRows, "ns/draw")
			})
		}
	}
}
