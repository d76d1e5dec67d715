package evaluate

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/aas-pinn/aas/internal/numeric"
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
	for j, size := range e.Errors {
		e.Errors[j] = max(size, factor*min(size, e.Reducible))
		e.moments.SquaredErrors[j] = max(e.moments.SquaredErrors[j], math.Pow(e.Errors[j]*e.moments.Yardsticks[j], 2))
	}
	e.Reducible *= factor
}

// linearized is the solution of the linearised problem, on points where the error is measured.
type linearized struct {
	quadrature
	even         bool          // the weights are those of the domain, not of a peak
	changes      [][][]float64 // by source and unknown: the change that undoes the source
	unresolved   []float64     // by unknown: a mean square error whose sign is not known
	undetermined []float64     // by unknown: one that the observations leave open; may be nil

	misfits       [][]float64 // by source: the rows that determine the parameters
	observed      *rowSet     // may be nil
	firstObserved int         // among those rows
	fit           *fit

	own           [][]float64    // by unknown: what the solution's correction adds to it; may be nil
	correction    pde.Correction // that would replace the solution's own
	checkable     bool
	improved      pde.Correction   // that would also undo the errors of earlier windows
	sensitivities []pde.Correction // of a window to each parameter
	inherited     [][]float64      // by unknown: the change that undoes those; may be nil
	kept          float64          // the share of a corrected solution's residual that it would leave

	faults     []string
	arbitrary  []int                           // unknowns that the problem does not determine
	field      func(x [][]float64) [][]float64 // the change of each unknown
	resolution int
}

// focus weighs the points by the solution's square, if a peak holds its mass.
func (l *linearized) focus(e *estimator) {
	mass := massOf(e.values, e.uniform)
	squares := mass(l.x)
	if concentrated(e.Domain, stat.Mean(squares, l.weights), floats.Max(squares)) {
		floats.Mul(squares, l.weights)
		floats.Scale(1/floats.Sum(squares), squares)
		l.weights, l.even = squares, false
	}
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

func (e *estimator) summarize(l *linearized) *Estimate {
	if l == nil {
		return &Estimate{
			Errors: slices.Repeat([]float64{math.Inf(1)}, len(e.Unknowns)), Reducible: math.Inf(1), Constant: make([]bool, len(e.Unknowns)),
			Extents: e.extents, Uncertainties: slices.Repeat([]float64{math.Inf(1)}, len(e.Parameters)),
		}
	}
	estimate := &Estimate{
		Extents: e.extents, Uncertainties: l.fit.uncertainties, Noise: l.fit.noise, Faults: slices.Concat(l.fit.faults, l.faults), Resolution: l.resolution,
		Field: func(x [][]float64) [][]float64 {
			errors, inside := l.field(x), e.inside(x)
			for j := range errors {
				for i := range inside {
					if !inside[i] {
						errors[j][i] = math.NaN()
					}
				}
				floats.Scale(-1, errors[j])
				errors[j] = withoutFreedom(e.Problem, j, evenly(x), errors[j])
			}
			return errors[:len(e.Shown)]
		},
	}
	estimate.improved, estimate.sensitivities = l.improved, l.sensitivities
	if l.improved != nil {
		moved := slices.Clone(e.Weights)
		e.Move(moved, l.fit.steps)
		estimate.Better = pde.Whole(slices.Concat(e.Tensors(moved).Uncorrected(), l.improved.Tensors()))
	}
	if err := e.CheckTables(e.executor, e.Weights); err != nil {
		estimate.Strays = err.Error()
	}
	if l.checkable {
		estimate.Correction, estimate.Steps = l.correction, l.fit.steps
	}
	if e.Scaling.Unforced && !e.Domain.HasTime() && !e.Linear() {
		estimate.Faults = append(estimate.Faults, "a constant satisfies every equation and condition, so this may be the trivial solution among others; add a condition or a transform that rules it out")
	}
	even, shares := e.values(e.uniform), make([]float64, len(l.weights))
	for j, u := range e.values(l.x) {
		l := new(*l)
		l.quadrature = e.measuredOn(l.quadrature, j)
		responses := make([][]float64, len(l.changes))
		for k := range responses {
			responses[k] = withoutFreedom(e.Problem, j, l.quadrature, l.changes[k][j])
		}
		change := l.fit.combine(responses)
		reducible := l.tail()*l.tail()*meanSquare(change, l.weights) + l.unresolved[j]
		open := l.openVariance(j, responses[1:])
		yardstick, constant := e.yardstick(j, l, u, change, stat.Mean(even[j], nil))
		if j >= len(e.Shown) { // what serves an integral counts only through the user's unknowns
			change, reducible, open, constant = make([]float64, len(change)), 0, 0, true
			l.unresolved, l.inherited, l.own = make([]float64, len(e.Unknowns)), nil, nil
		}
		moments := &estimate.moments
		moments.Means, moments.Variances = append(moments.Means, stat.Mean(even[j], nil)), append(moments.Variances, yardstick*yardstick)
		if e.Past != nil && e.Past.Variations != nil {
			yardstick = max(yardstick, e.Past.Variations[j])
		}
		moments.SquaredErrors, moments.Yardsticks = append(moments.SquaredErrors, e.withInherited(j, l, change, reducible)), append(moments.Yardsticks, yardstick)
		estimate.Errors = append(estimate.Errors, orInfinite(math.Sqrt(reducible+open)/yardstick))
		estimate.Reducible = max(estimate.Reducible, orInfinite(math.Sqrt(reducible)/yardstick))
		estimate.Change = max(estimate.Change, math.Sqrt(meanSquare(change, l.weights))/yardstick)
		estimate.Unresolved = max(estimate.Unresolved, math.Sqrt(l.unresolved[j])/yardstick)
		if l.own != nil {
			own := withoutFreedom(e.Problem, j, l.quadrature, l.own[j])
			estimate.Corrected = max(estimate.Corrected, math.Sqrt(meanSquare(own, l.weights))/yardstick)
			estimate.Network = max(estimate.Network, math.Sqrt(meanSquare(floats.AddTo(make([]float64, len(own)), own, change), l.weights))/yardstick)
		}
		estimate.Open = max(estimate.Open, math.Sqrt(open)/yardstick)
		estimate.Constant = append(estimate.Constant, constant)
		for i, c := range change {
			shares[i] = max(shares[i], math.Abs(c)/yardstick)
		}
	}
	for _, j := range l.arbitrary {
		estimate.Errors[j] = max(estimate.Errors[j], 1)
	}
	estimate.Where = e.locate(l.x, shares)
	return estimate
}

// withInherited adds the errors of earlier windows to an unknown's own mean square error, of which change is the part with a sign.
func (e *estimator) withInherited(unknown int, l *linearized, change []float64, own float64) float64 {
	switch {
	case l.inherited != nil:
		inherited := withoutFreedom(e.Problem, unknown, l.quadrature, l.inherited[unknown])
		return own + 2*l.tail()*weightedDot(change, inherited, l.weights) + meanSquare(inherited, l.weights)
	case e.Past != nil && e.Past.Sizes != nil:
		return math.Pow(math.Sqrt(own)+e.Past.Sizes[unknown], 2)
	}
	return own
}

// tail returns the sum of all further changes over the first, if ever richer splines each keep the same share of the residual.
func (l *linearized) tail() float64 {
	const mostKept = 0.7
	return 1 / (1 - min(l.kept, mostKept))
}

func orInfinite(x float64) float64 {
	if math.IsNaN(x) {
		return math.Inf(1)
	}
	return x
}

// openVariance returns the mean square error of an unknown that comes from the observations.
func (l *linearized) openVariance(unknown int, sensitivities [][]float64) float64 {
	variance := l.fit.systematic[unknown]
	if l.undetermined != nil {
		variance += l.undetermined[unknown]
	}
	for i, a := range sensitivities {
		for k, b := range sensitivities {
			variance += l.fit.covariance[i][k] * weightedDot(a, b, l.weights)
		}
	}
	return variance
}

// locate says where an error is large, given its share of the solution at some points.
func (e *estimator) locate(x [][]float64, shares []float64) string {
	d := e.Domain
	if !(floats.Max(shares) > Unreliable) || !numeric.AllFinite(shares) {
		return ""
	}
	if !d.HasTime() {
		return "it is largest near " + d.Describe(x, floats.MaxIdx(shares))
	}
	time := d.Space()
	earliest := d.Max[time]
	for i, share := range shares {
		if share > Unreliable {
			earliest = min(earliest, x[time][i])
		}
	}
	return fmt.Sprintf("it passes %g%% at about %s = %.2g", 100*Unreliable, d.Names[time], earliest)
}
