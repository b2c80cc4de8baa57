package rehearse

import (
	"encoding/json"
	"math"
	"slices"
)

// numbers returns the values worth trying for a number: those on either side of what the script compares it with.
func numbers(of *schema, at part, whole bool) []json.RawMessage {
	candidates := []float64{usualLength}
	if isIdentifier(at.name) || at.name == "line" {
		candidates[0] = float64(at.number())
	}
	for _, threshold := range at.use.Numbers() {
		step := 1.0
		if threshold != math.Trunc(threshold) && !whole {
			step = 0.05
		}
		candidates = append(candidates, threshold+step, threshold, max(threshold-step, min(threshold, 0)))
	}
	if of.Maximum != nil && of.Minimum != nil {
		candidates = append(candidates, *of.Maximum, *of.Minimum)
	}
	if at.use.Known() && !isIdentifier(at.name) && at.name != "line" {
		candidates = append(candidates, 0)
	}
	for i, candidate := range candidates {
		candidates[i] = withinBounds(of, candidate, whole)
	}
	// A high score lets a script go on, and so does a low count of errors.
	if len(at.use.Numbers()) > 0 || soundsBad(at.name) {
		slices.Sort(candidates)
		if !soundsBad(at.name) {
			slices.Reverse(candidates)
		}
	}
	return encodeAll(distinct(candidates))
}

// withinBounds returns the nearest number that a schema allows.
func withinBounds(of *schema, number float64, whole bool) float64 {
	unit := of.MultipleOf
	if unit <= 0 && whole {
		unit = 1
	}
	low, high := -math.MaxFloat32, math.MaxFloat32
	if of.Minimum != nil {
		low = *of.Minimum
	}
	if of.Maximum != nil {
		high = *of.Maximum
	}
	const margin = 0.001
	if of.ExclusiveMinimum != nil {
		low = max(low, *of.ExclusiveMinimum+margin)
	}
	if of.ExclusiveMaximum != nil {
		high = min(high, *of.ExclusiveMaximum-margin)
	}
	if unit > 0 {
		number, low, high = math.Round(number/unit)*unit, math.Ceil(low/unit)*unit, math.Floor(high/unit)*unit
	} else {
		number = math.Round(number*1000) / 1000
	}
	return min(max(number, low), high) + 0 // the sum turns -0 into 0
}

func distinct[T comparable](values []T) (kept []T) {
	for _, value := range values {
		if !slices.Contains(kept, value) {
			kept = append(kept, value)
		}
	}
	return kept
}
