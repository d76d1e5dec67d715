// Package numeric holds the few measures of numbers that every layer needs.
package numeric

import (
	"math"
	"slices"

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
