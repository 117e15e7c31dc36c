package chart

import (
	"slices"
	"strings"
	"testing"
)

func TestLinearTicks(t *testing.T) {
	for high, want := range map[float64]string{1: "0 1", 330_000: "0 100k 200k 300k", 5e6: "0 2M 4M", 1300: "0 500 1k"} {
		var labels []string
		for _, tick := range linearTicks(0, high) {
			labels = append(labels, tick.Label)
		}
		if got := strings.Join(labels, " "); got != want {
			t.Errorf("%v: got %q, want %q", high, got, want)
		}
	}
}

func TestLogTicks(t *testing.T) {
	for want, span := range map[string][2]float64{
		"1 100 10k 1M": {0.8, 2e6}, "0.002 0.005 0.01 0.02": {0.0015, 0.03}, "3G 4G": {2.5e9, 4.1e9}, "1e-12 1e-8 1e-4 1 10k": {1e-13, 1e6},
	} {
		var labels []string
		for _, tick := range logTicks(span[0], span[1]) {
			labels = append(labels, tick.Label)
		}
		if got := strings.Join(slices.DeleteFunc(labels, func(label string) bool { return label == "" }), " "); got != want {
			t.Errorf("%v: got %q, want %q", span, got, want)
		}
	}
}
