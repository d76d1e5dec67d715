// Package numeric holds the few measures of numbers that every layer needs.
package numeric

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
)

// Finite tells whether x is neither NaN nor infinite.
func Finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// AllFinite tells whether the values, and their sum, are finite.
func AllFinite(values []float64) bool { return Finite(floats.Sum(values)) }

// RMS returns the root mean square of the values that are finite.
func RMS(values []float64) float64 {
	values = slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return !Finite(v) })
	return floats.Norm(values, 2) / math.Sqrt(float64(max(1, len(values))))
}

// Resample picks n indices in proportion to some chances, at equal steps through their running sum. The offset is a share of one step.
func Resample(chances []float64, n int, offset float64) []int {
	reached := floats.CumSum(make([]float64, len(chances)), chances)
	picks := make([]int, n)
	for k := range picks {
		picks[k] = min(sort.SearchFloat64s(reached, reached[len(reached)-1]*(float64(k)+offset)/float64(n)), len(reached)-1)
	}
	return picks
}
