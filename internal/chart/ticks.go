package chart

import (
	"fmt"
	"math"
	"strconv"

	"github.com/dustin/go-humanize"
	"gonum.org/v1/plot"
)

// logTicks labels at most six round numbers. plot.LogTicks labels every power of
// ten however many there are, and nothing in a range that holds none.
func logTicks(low, high float64) (ticks []plot.Tick) {
	decades := math.Log10(high / low)
	multiples, stride := []float64{1}, int(decades/6)+1
	if decades < 0.7 {
		multiples = []float64{1, 1.5, 2, 3, 4, 6, 8}
	} else if decades < 2 {
		multiples = []float64{1, 2, 5}
	}
	for power := int(math.Floor(math.Log10(low))); math.Pow10(power) <= high; power++ {
		for _, multiple := range multiples {
			if x := multiple * math.Pow10(power); x >= low && x <= high {
				tick := plot.Tick{Value: x}
				if power%stride == 0 {
					tick.Label = tickLabel(multiple, power)
				}
				ticks = append(ticks, tick)
			}
		}
	}
	return ticks
}

// linearTicks labels a few round numbers, from 0 up.
func linearTicks(_, high float64) []plot.Tick {
	power := int(math.Floor(math.Log10(max(1, high/2.5))))
	stride := 1.0
	for _, wider := range []float64{2, 5} {
		if 2.5*wider*math.Pow10(power) <= high {
			stride = wider
		}
	}
	ticks := []plot.Tick{{Label: "0"}}
	for multiple := stride; multiple*math.Pow10(power) <= high; multiple += stride {
		value, prefix := humanize.ComputeSI(multiple * math.Pow10(power))
		ticks = append(ticks, plot.Tick{Value: multiple * math.Pow10(power), Label: threeDigits(value) + prefix})
	}
	return ticks
}

func tickLabel(multiple float64, power int) string {
	switch {
	case power < -3 || power > 11:
		return fmt.Sprintf("%ve%d", multiple, power)
	case power < 3:
		return threeDigits(multiple * math.Pow10(power))
	}
	return threeDigits(multiple*math.Pow10(power%3)) + string("kMG"[power/3-1])
}

func threeDigits(x float64) string { return strconv.FormatFloat(x, 'g', 3, 64) }
