package bound

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/simdsgd/simdsgd"
	"github.com/simdsgd/simdsgd/harness/loss"
	"github.com/simdsgd/simdsgd/harness/optimum"
	"github.com/simdsgd/simdsgd/harness/sgd"
)

// tiny is a problem so small that every sequence of draws can be followed.
type tiny struct {
	optimum.Problem[float64]
	rows  [][]float64
	start []float64
}

func pick[E any](random *rand.Rand, choices ...E) E { return choices[random.IntN(len(choices))] }

func newTiny(t *testing.T, random *rand.Rand) tiny {
	rows, columns, scale := 1+random.IntN(3), 1+random.IntN(2), pick(random, 0.1, 1, 1, 10)
	matrix, err := simdsgd.NewDenseMatrix[float64](rows, columns)
	if err != nil {
		t.Fatal(err)
	}
	l, err := loss.Parse(pick(random, loss.Names()...), pick(random, 0.01, 1))
	if err != nil {
		t.Fatal(err)
	}
	vector := func(size float64) []float64 {
		return []float64{size * random.NormFloat64(), size * random.NormFloat64()}[:columns]
	}
	p := tiny{start: vector(pick(random, 0, 0, 3/scale))}
	p.Problem = optimum.Problem[float64]{Matrix: matrix, Loss: l, Lambda: pick(random, 0, 0.01, 0.3, 3) * scale * scale}
	for i := range rows {
		p.rows = append(p.rows, vector(scale))
		matrix.SetRow(i, p.rows[i], pick(random, -1.0, 1))
	}
	return p
}

func (p tiny) objective(x []float64) float64 {
	f := p.Lambda / 2 * floats.Dot(x, x)
	for i, row := range p.rows {
		f += p.Loss.Value(floats.Dot(row, x), p.Matrix.Label(i)) / float64(len(p.rows))
	}
	return f
}

// gradients returns the gradient at x of every batch of one or two rows.
func (p tiny) gradients(x []float64, batch int) (all [][]float64) {
	if batch == 2 {
		single := p.gradients(x, 1)
		for _, g := range single {
			for _, h := range single {
				sum := floats.AddTo(make([]float64, len(x)), g, h)
				all = append(all, floats.ScaleTo(sum, 0.5, sum))
			}
		}
		return all
	}
	for i, row := range p.rows {
		g := floats.ScaleTo(make([]float64, len(x)), p.Lambda, x)
		all = append(all, floats.AddScaledTo(g, g, p.Loss.Derivative(floats.Dot(row, x), p.Matrix.Label(i)), row))
	}
	return all
}

// expectations are exact, by step.
type expectations struct{ gap, distance, squaredGradient []float64 }

func (p tiny) enumerate(s Setting, steps int64) expectations {
	e := expectations{make([]float64, steps+1), make([]float64, steps+1), make([]float64, steps+1)}
	var follow func(x []float64, k int64, chance float64)
	follow = func(x []float64, k int64, chance float64) {
		e.gap[k] += chance * (p.objective(x) - s.Value)
		e.distance[k] += chance * s.ErrorOf(Distance, floats.Distance(x, s.X, 2))
		if k == steps {
			return
		}
		gradients := p.gradients(x, s.Batch)
		chance /= float64(len(gradients))
		for _, g := range gradients {
			e.squaredGradient[k] += chance * floats.Dot(g, g)
			follow(floats.AddScaledTo(make([]float64, len(x)), x, -s.Step, g), k+1, chance)
		}
	}
	follow(p.start, 0, 1)
	return e
}

// With no sampling error, the least excess over C or over a bound for a constant step is a fault.
func TestBoundsHoldOverAllPaths(t *testing.T) {
	nearest := map[string]float64{} // the greatest share of each limit that was reached
	for seed := range uint64(1500) {
		random := rand.New(rand.NewPCG(seed, 0))
		p := newTiny(t, random)
		o, err := optimum.Solve(t.Context(), p.Problem, optimum.Options{})
		if err != nil {
			t.Fatal(err)
		}
		s := Setting{
			Optimum: *o, StartValue: p.objective(p.start), StartNorm: floats.Norm(p.start, 2), R: o.Distance(p.start),
			Order: sgd.Random, Batch: pick(random, 1, 1, 2),
		}
		steps := int64(6 / s.Batch)
		automatic, _ := s.WithAutomaticStep(steps)
		fixed := s.WithStep(pick(random, 0.5, math.Pow(10, 1-3*random.Float64()))/s.Stiffness(), steps)
		s = pick(random, fixed, fixed, automatic, s.WithHorizonStep(steps))
		if s.StartIsOptimal() {
			continue
		}
		check := func(name string, k int64, exact, limit float64) {
			if exact > limit*(1+1e-9)+1e-12*s.StartValue {
				t.Fatalf("seed %d: at step %d, %v is above the %v of %s, with %+v", seed, k, exact, limit, name, s)
			}
			nearest[name] = max(nearest[name], exact/limit)
		}
		e := p.enumerate(s, steps)
		for k := int64(1); k <= steps; k++ {
			check("C", k-1, e.squaredGradient[k-1], s.C*s.C)
			if s.C == s.nearOptimumC(s.Step) {
				check("C near the optimum", k-1, e.squaredGradient[k-1], s.C*s.C)
			}
			exact := map[Quantity]float64{Gap: e.gap[k], Distance: e.distance[k], MeanGap: floats.Sum(e.gap[:k]) / float64(k)}
			for _, b := range s.bounds() {
				if b.unmet(s) == "" {
					check(b.Name, k, exact[b.Quantity], b.At(s, k))
				}
			}
		}
	}
	// Some problem comes close to each limit, or the test could not fail.
	for name, share := range map[string]float64{
		"C": 0.99, "C near the optimum": 0.9, "value": 0.9, "distance": 0.9, "mean-gap": 0.9, "distance-smooth": 0.9, "mean-gap-smooth": 0.45,
	} {
		if !(nearest[name] >= share) {
			t.Errorf("no problem reaches more than %.2g of %s", nearest[name], name)
		}
	}
}
