package generate

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/simdsgd/simdsgd/harness/dataset/internal/number"
)

func must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}

func TestLabelsFollowThePlantedWeights(t *testing.T) {
	spec := must(Parse("dense:n=5000,d=400,labels=real,noise=0.25"))
	weights, src := must(newGenerator(t.Context(), spec)).weights, must(Source[float64](t.Context(), spec))
	var margins, residuals float64
	for block := range src.Blocks {
		src.NewReader()(block, func(_ int, _ []uint32, value []float64, label float64) {
			margin := 0.0
			for j, v := range value {
				margin += v * weights[j]
			}
			margins += margin * margin / 5000
			residuals += (label - margin) * (label - margin) / 5000
		})
	}
	if math.Abs(margins-1) > 0.25 || math.Abs(math.Sqrt(residuals)-0.25) > 0.01 {
		t.Errorf("margins have variance %v, and the noise deviation %v", margins, math.Sqrt(residuals))
	}
}

// The alias table must give each rank its probability under Zipf's law.
func TestZipf(t *testing.T) {
	for _, exponent := range []float64{0, 0.5, 1, 1.7} {
		const columns = 1000
		z := must(newZipf(t.Context(), columns, exponent, 1))
		chance, total := make([]float64, columns), 0.0
		for column, cell := range z.cells {
			chance[column] += float64(cell.keep) / (1 << 32) / columns
			chance[cell.alias] += (1 - float64(cell.keep)/(1<<32)) / columns
			total += math.Pow(float64(column+1), -exponent)
		}
		for rank, column := range z.ranked {
			if want := math.Pow(float64(rank+1), -exponent) / total; math.Abs(chance[column]/want-1) > 1e-5 {
				t.Fatalf("exponent %v: rank %d has chance %v, want %v", exponent, rank+1, chance[column], want)
			}
		}
		if slices.IsSorted(z.ranked) {
			t.Error("the columns are not renumbered")
		}
		hits, row, taken := 0.0, []uint32{0}, make([]uint64, columns/64+1)
		for i := range 20_000 {
			if z.fill(row, taken, newStream(1, forColumns, i)); row[0] == z.ranked[0] {
				hits++
			}
		}
		if want := 20_000 / total; math.Abs(hits-want) > 4*math.Sqrt(want) {
			t.Errorf("exponent %v: the first rank was drawn %v times, want about %v", exponent, hits, want)
		}
	}
}

func TestMidpointsReadBack(t *testing.T) {
	for i := range 100 {
		x := offMidpoint(1 + (float64(i)+0.5)/(1<<23))
		if got := float32(must(number.Precision(32).Parse(number.Append(nil, x)))); got != float32(x) {
			t.Errorf("%v reads back as %v", x, got)
		}
	}
}

func TestLengthsAreLogNormal(t *testing.T) {
	const n, mean = 50_000, 1000
	for _, spread := range []float64{0.3, 1} {
		g := generator{Spec: Spec{columns: 1 << 30, nonzeros: mean, spread: spread, seed: 1}}
		lengths, logs := make([]float64, n), make([]float64, n)
		for row := range lengths {
			lengths[row] = float64(g.length(row))
			logs[row] = math.Log(lengths[row])
		}
		got, deviation, kurtosis := stat.Mean(lengths, nil), stat.StdDev(logs, nil), stat.ExKurtosis(logs, nil)
		if math.Abs(got/mean-1) > 0.02 || math.Abs(deviation/spread-1) > 0.01 || math.Abs(kurtosis) > 0.08 {
			t.Errorf("spread %v: mean %v; the logarithms have deviation %v and excess kurtosis %v", spread, got, deviation, kurtosis)
		}
	}
}

func TestExp(t *testing.T) {
	for x := -50.0; x <= 50; x += 0.7 {
		if math.Abs(exp(x)/math.Exp(x)-1) > 1e-6 {
			t.Errorf("exp(%v) is %v", x, exp(x))
		}
	}
}
