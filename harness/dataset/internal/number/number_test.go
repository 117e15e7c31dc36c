package number

import (
	"bytes"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

// checkNumber holds Scan and Parse to strconv, and reports whether Scan took all of text.
func checkNumber[T float32 | float64](t *testing.T, text string) bool {
	x, end := Scan(append([]byte(text+"\n"), bytes.Repeat([]byte("7"), Slack)...), 0, '.')
	if parsed, err := PrecisionOf[T]().Parse([]byte(text)); err == nil {
		if want, err := strconv.ParseFloat(text, int(PrecisionOf[T]())); err != nil || float64(T(parsed)) != want {
			t.Fatalf("%q parses to %v; strconv gives %v, %v", text, T(parsed), want, err)
		}
	}
	if end == 0 {
		return false
	}
	got := T(x)
	want, err := strconv.ParseFloat(text[:end], int(PrecisionOf[T]()))
	if err != nil || math.Float64bits(float64(got)) != math.Float64bits(want) {
		t.Fatalf("%q in %d bits is %v; strconv gives %v, %v", text[:end], int(PrecisionOf[T]()), got, want, err)
	}
	return end == len(text)
}

func FuzzNumber(f *testing.F) {
	for _, text := range []string{
		"0", "-0", "1.", "1e", "1e+", "-.5", "123456789", "1234567890", "9007199254740993e-3", "9.999999999999999999", "0.00000000000000000000000001",
		"3.4028235e38", "3402823.6e32", "34028236.0000000e31", "1e-45", "16777217", "1.00000005960464477", "1.0000000596046448", "1e00005", "0e-25", "7.0064923216240854e-46", "3.4028235677973366e38",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		checkNumber[float32](t, text)
		checkNumber[float64](t, text)
	})
}

func TestNumbersMatchStrconv(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	const n = 100_000
	taken := 0
	for range n {
		x := random.NormFloat64() * math.Pow10(random.IntN(14)-8)
		if random.IntN(2) == 0 { // at or beside a midpoint of float32
			x = math.Float64frombits(math.Float64bits(x)&^(1<<29-1) + 1<<28 + random.Uint64N(3) - 1)
		}
		text := strconv.FormatFloat(x, "efg"[random.IntN(3)], random.IntN(21)-1, 64)
		if checkNumber[float32](t, text); checkNumber[float64](t, text) {
			taken++
		}
	}
	if taken < n*8/10 {
		t.Errorf("only %d of %d numbers took the fast path", taken, n)
	}
}
