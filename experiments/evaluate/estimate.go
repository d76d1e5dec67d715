package evaluate

import (
	"math"
	"slices"

	"github.com/aas-pinn/aas/models/pde"
)

// Estimate is what a solution's residuals tell of its error.
type Estimate struct {
	// Errors holds, by unknown, its root-mean-square error over its root-mean-square variation.
	Errors []float64
	// The largest of the parts that the observations leave open, and of the parts that training can reduce.
	Open, Reducible float64
	// Constant tells of each unknown whether it is constant within its error, which is then relative to its expected size.
	Constant []bool
	Extents  []Extent

	Uncertainties []float64       // the standard error of each parameter
	Noise         map[int]float64 // the standard deviation of the observations, by unknown
	Faults        []string        // why the problem has no unique solution
	Strays        string          // how the solution leaves a table, if it does
	Where         string          // the error is large

	// Corrected is the largest size of the solution's own correction, measured as the errors are: about the error of the network alone.
	Corrected float64
	Network   float64 // the largest error of the network alone, by this estimate
	// Correction would be the solution's next one, and Steps would move the parameters, to undo
	// the error. There is none in many dimensions, or if no richer splines could check it.
	Correction pde.Correction
	Steps      []float64
	Change     float64 // the largest that they would make, measured as the errors are
	Unresolved float64 // the least that they would leave of the largest error

	// Better is the solution with this error undone, or nil if that is not known.
	Better pde.Pieces

	// Field returns each unknown's error at some points. Resolution points along two coordinates are affordable.
	Field      func(x [][]float64) [][]float64
	Resolution int

	moments       Moments // for an Account
	improved      pde.Correction
	sensitivities []pde.Correction
}

// Largest returns the largest of the errors.
func (e *Estimate) Largest() float64 { return slices.Max(e.Errors) }

// Inflate raises the part of the errors that training can reduce by a factor.
func (e *Estimate) Inflate(factor float64) {
	if factor <= 1 || math.IsInf(e.Reducible, 1) {
		return
	}
	for j, yardstick := range e.moments.Yardsticks {
		e.Errors[j] = max(e.Errors[j], factor*min(e.Errors[j], e.Reducible))
		absolute := e.Errors[j] * yardstick
		e.moments.SquaredErrors[j] = max(e.moments.SquaredErrors[j], absolute*absolute)
	}
	e.Reducible *= factor
}

// Estimate estimates the error of a solution. It uses no known solution, and no seed.
func (e *Estimator) Estimate(s Solution) *Estimate {
	at := e.begin(s)
	if !fitsSplines(s.Problem) {
		return at.summarize(at.byWalks())
	}
	return at.summarize(at.bySplines(at.firstSpace(), nil))
}

// Check is Estimate for a solution whose correction came from an estimate, and has left
// an error that only richer splines can show. It does not look for faults again.
func (e *Estimator) Check(s Solution) *Estimate {
	at := e.begin(s)
	return at.summarize(at.bySplines(at.richerSpace(), slices.Clone(s.Correction)))
}

// Relinearize is Check on the correction's own splines. That is Newton's next step
// for a nonlinear problem, and no estimate of the whole error.
func (e *Estimator) Relinearize(s Solution) *Estimate {
	at := e.begin(s)
	return at.summarize(at.bySplines(newSpace(s.Correction.Axes(), s.Problem), slices.Clone(s.Correction)))
}
