package bound

import "math"

// Length returns a round number of steps, from about least to most, at which the bounds level off far below
// their start: for a constant step, or for the automatic one if step is 0. If they never do, it is about least.
func (s Setting) Length(step, least, most float64, inFloat32 bool) float64 {
	s.coarse = true
	least, most = roundNumber(least), roundNumber(most)
	switch {
	case s.Mu == 0:
		return least
	case step > 0:
		return max(least, roundNumber(min(40/(step*s.Mu), most)))
	case s.StartIsOptimal():
		return least
	}
	return max(least, s.automaticLength(most, inFloat32))
}

// automaticLength is [Setting.Length] for the automatic step. It is 0 if the constants overflow.
func (s Setting) automaticLength(most float64, inFloat32 bool) float64 {
	multiple := 1000.0
	if s.Smooth() { // the floor of the value bound is L/2 times that of the distance bound
		multiple = max(multiple, 100*s.L*s.R*s.R/2/(s.StartValue-s.Lower))
	}
	toFall := s.stepsToFall()
	longest := roundNumber(min(multiple*toFall, most))
	if math.IsNaN(longest) {
		return 0
	}
	// A longer run has a smaller automatic step, and at last one that is too small for
	// float32 weights. Float64 takes the same length, as long as the bound still falls far.
	for steps := longest; steps >= max(1, longest/20); steps = roundNumber(steps / 1.5) {
		roundoff := float64Roundoff
		if inFloat32 || steps > 50*toFall {
			roundoff = float32Roundoff
		}
		automatic, _ := s.WithAutomaticStep(int64(steps))
		stall := roundoff * s.Norm / (automatic.Step * s.Mu) // the distance from x* at which updates are rounded away
		if distanceBound.At(automatic, int64(steps)) >= stall*stall {
			return steps
		}
	}
	return longest
}

// roundNumber returns the greatest of 1, 2, 5, 10, 20 … that is at most x.
func roundNumber(x float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(x)))
	for _, digit := range []float64{5, 2} {
		if digit*power <= x {
			return digit * power
		}
	}
	return power
}
