package rundir

import (
	"maps"
	"math"
	"path/filepath"
	"slices"
)

// Finished tells whether training came to its end.
func (s Status) Finished() bool { return s == Done || s == Unreliable }

func readResult(folder string) (Result, error) {
	r, err := readJSON[Result](filepath.Join(folder, resultFile))
	return r.withNumbers(fromJSON), err
}

// forJSON gives JSON, which has neither NaN nor infinity, the largest number in their place.
func forJSON(v float64) float64 {
	if math.IsNaN(v) {
		return math.MaxFloat64
	}
	return max(-math.MaxFloat64, min(v, math.MaxFloat64))
}

// fromJSON undoes forJSON, except that NaN comes back as +Inf.
func fromJSON(v float64) float64 {
	if math.Abs(v) == math.MaxFloat64 {
		return math.Copysign(math.Inf(1), v)
	}
	return v
}

// withNumbers returns a copy of r with f applied to every real number.
func (r Result) withNumbers(f func(float64) float64) Result {
	apply := func(e Errors) Errors {
		return Errors{MSE: f(e.MSE), RelL2: f(e.RelL2), RelVariation: f(e.RelVariation), Max: f(e.Max)}
	}
	r.Seconds, r.Correction = f(r.Seconds), f(r.Correction)
	if r.Errors != nil {
		r.Errors = new(apply(*r.Errors))
	}
	r.Measures = slices.Clone(r.Measures)
	for i, m := range r.Measures {
		r.Measures[i].Errors = apply(m.Errors)
	}
	r.Residuals = slices.Clone(r.Residuals)
	for i, s := range r.Residuals {
		r.Residuals[i] = Residual{Place: s.Place, Equation: s.Equation, RMS: f(s.RMS), Max: f(s.Max), Relative: f(s.Relative)}
	}
	if r.Estimate != nil {
		r.Estimate = new(f(*r.Estimate))
	}
	for _, named := range []*map[string]float64{&r.Estimates, &r.Parameters, &r.Uncertainties, &r.Noise, &r.Quantities, &r.QuantityErrors} {
		*named = maps.Clone(*named)
		for name, v := range *named {
			(*named)[name] = f(v)
		}
	}
	return r
}
