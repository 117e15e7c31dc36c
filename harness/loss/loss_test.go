package loss_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/simdsgd/simdsgd/harness/loss"
)

func all(t testing.TB) (losses []loss.Loss) {
	t.Helper()
	for _, name := range loss.Names() {
		l, err := loss.Parse(name, 1.5)
		if err != nil || l.Name != name {
			t.Fatalf("Parse(%q) = %q, %v", name, l.Name, err)
		}
		losses = append(losses, l)
	}
	return losses
}

func near(got, want, tolerance float64) bool { return math.Abs(got-want) <= tolerance*math.Abs(want) }

func sample(random *rand.Rand, l loss.Loss) (z, y float64) {
	y = 2 * random.NormFloat64()
	if l.Classifying {
		y = math.Copysign(1, y)
	}
	return 3 * random.NormFloat64(), y
}

func TestKnownValues(t *testing.T) {
	for _, c := range []struct {
		loss               loss.Loss
		z, y, value, slope float64
	}{
		{loss.Logistic(), 0, 1, math.Ln2, -0.5},
		{loss.Logistic(), -710, 1, 710, -1},
		{loss.Logistic(), 710, -1, 710, 1},
		{loss.Logistic(), 40, 1, 4.248354255291589e-18, -4.248354255291589e-18},
		{loss.Logistic(), 1e30, 1, 0, 0},
		{loss.Logistic(), 1e30, -1, 1e30, 1},
		{loss.Logistic(), -math.MaxFloat64, 1, math.MaxFloat64, -1},
		{loss.Squared(), 1, 4, 4.5, -3},
		{loss.Hinge(), -2, 1, 3, -1},
		{loss.Hinge(), -1, -1, 0, 1},
		{loss.Hinge(), 2, 1, 0, 0},
		{loss.SquaredHinge(), 2, -1, 9, 6},
		{loss.SquaredHinge(), 2, 1, 0, 0},
		{loss.Huber(2), 1, 0, 0.5, 1},
		{loss.Huber(2), -5, 0, 8, -2},
		{loss.Huber(2), 1e200, 0, 2e200, 2},
	} {
		value, slope := c.loss.Value(c.z, c.y), c.loss.Derivative(c.z, c.y)
		if !near(value, c.value, 1e-15) || !near(slope, c.slope, 1e-15) {
			t.Errorf("%s at (%v, %v) is %v with slope %v, want %v and %v", c.loss.Name, c.z, c.y, value, slope, c.value, c.slope)
		}
	}
}

// The value is written here and the derivative in the kernels: they must be the same loss.
func TestDerivativesAndConstantsMatchTheValue(t *testing.T) {
	const h = 1e-6
	for _, l := range all(t) {
		random := rand.New(rand.NewPCG(1, 2))
		var steepest, sharpest float64
		for range 2000 {
			z, y := sample(random, l)
			slope := l.Derivative(z, y)
			curvature := l.Curvature(slope)
			if want := (l.Value(z+h, y) - l.Value(z-h, y)) / (2 * h); math.Abs(slope-want) > 1e-7 {
				t.Fatalf("%s at (%v, %v): slope %v, want %v", l.Name, z, y, slope, want)
			}
			if want := (l.Derivative(z+h, y) - l.Derivative(z-h, y)) / (2 * h); math.Abs(curvature-want) > 1e-7 {
				t.Fatalf("%s at (%v, %v): curvature %v, want %v", l.Name, z, y, curvature, want)
			}
			if l.Value(z, y) < 0 || math.Abs(slope) > l.MaxSlope || curvature < l.MinCurvature || curvature > l.MaxCurvature {
				t.Fatalf("%s at (%v, %v) is outside its constants", l.Name, z, y)
			}
			steepest, sharpest = max(steepest, math.Abs(slope)), max(sharpest, curvature)
		}
		if !math.IsInf(l.MaxSlope, 1) && steepest < 0.99*l.MaxSlope || l.Smooth() && sharpest < 0.99*l.MaxCurvature {
			t.Errorf("%s reaches only slope %v and curvature %v", l.Name, steepest, sharpest)
		}
	}
}

func TestLogisticIsAccurateAtEveryMargin(t *testing.T) {
	for z := -760.0; z < 760; z += 0.0137 {
		want := max(0, -z) + math.Log1p(math.Exp(-math.Abs(z)))
		if got := loss.Logistic().Value(z, 1); !near(got, want, 1e-15) {
			t.Fatalf("at %v: got %v, want %v", z, got, want)
		}
	}
}

func TestSumAddsValues(t *testing.T) {
	for _, l := range all(t) {
		random := rand.New(rand.NewPCG(3, 4))
		for _, margin := range []func(z, y float64) float64{
			func(z, _ float64) float64 { return z },
			func(_, _ float64) float64 { return 0 },
			func(z, y float64) float64 { return 60*y + z },
		} {
			z, y, want := make([]float64, 3001), make([]float64, 3001), 0.0
			for i := range z {
				z[i], y[i] = sample(random, l)
				z[i] = margin(z[i], y[i])
				want += l.Value(z[i], y[i])
			}
			if got := l.Sum(z, y); !near(got, want, 1e-13) {
				t.Errorf("%s: got %v, want %v", l.Name, got, want)
			}
			z[7] = math.NaN()
			if !math.IsNaN(l.Sum(z, y)) {
				t.Errorf("%s hides a NaN margin", l.Name)
			}
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for _, c := range []struct {
		name  string
		delta float64
		want  string
	}{
		{"log", 1, "hinge, huber, logistic, squared, squared-hinge"},
		{"huber", 0, "delta"},
		{"huber", -1, "delta"},
		{"huber", math.NaN(), "delta"},
		{"huber", math.Inf(1), "delta"},
	} {
		if _, err := loss.Parse(c.name, c.delta); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("Parse(%q, %v): %v", c.name, c.delta, err)
		}
	}
}

func ExampleParse() {
	huber, err := loss.Parse("huber", 2)
	fmt.Println(huber.Value(5, 0), huber.Derivative(5, 0), huber.MaxSlope, err)
	// Output: 8 2 2 <nil>
}

func BenchmarkSum(b *testing.B) {
	for _, l := range all(b) {
		b.Run("loss="+l.Name, func(b *testing.B) {
			random := rand.New(rand.NewPCG(5, 6))
			z, y := make([]float64, 512), make([]float64, 512)
			for i := range z {
				z[i], y[i] = sample(random, l)
			}
			for b.Loop() {
				l.Sum(z, y)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(len(z)), "ns/row")
		})
	}
}
