package rundir

import (
	"math"
	"path/filepath"
	"slices"
)

// Finished tells whether training came to its end.
func (s Status) Finished() bool { return s == Done || s == Unreliable }

func readResult(folder string) (Result, error) {
	r, err := readJSON[Result](filepath.Join(folder, resultFile))
	return r.withNumbers(infinite), err
}

// finite gives JSON, which has neither NaN nor infinity, the largest number in their place.
func finite(v float64) float64 {
	if math.IsNaN(v) {
		return math.MaxFloat64
	}
	return max(-math.MaxFloat64, min(v, math.MaxFloat64))
}

// infinite undoes finite, except that NaN comes back as +Inf.
func infinite(v float64) float64 {
	if math.Abs(v) == math.MaxFloat64 {
		return math.Copysign(math.Inf(1), v)
	}
	return v
}

// withNumbers returns a copy of r with f applied to every real number.
func (r Result) withNumbers(f func(float64) float64) Result {
	apply := func(e Errors) Errors { return Errors{MSE: f(e.MSE), RelL2: f(e.RelL2), Max: f(e.Max)} }
	r.Seconds = f(r.Seconds)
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
	parameters := map[string]float64{}
	for name, v := range r.Parameters {
		parameters[name] = f(v)
	}
	r.Parameters = parameters
	return r
}
