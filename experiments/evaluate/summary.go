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

func (e *estimator) summarize(l *linearized) *Estimate {
	if l == nil {
		return &Estimate{
			Errors:        slices.Repeat([]float64{math.Inf(1)}, len(e.Unknowns)),
			Reducible:     math.Inf(1),
			Constant:      make([]bool, len(e.Unknowns)),
			Extents:       e.extents,
			Uncertainties: slices.Repeat([]float64{math.Inf(1)}, len(e.Parameters)),
		}
	}
	estimate := &Estimate{
		Extents: e.extents, Uncertainties: l.fit.uncertainties, Noise: l.fit.noise, Faults: slices.Concat(l.fit.faults, l.faults),
		Field: func(x [][]float64) [][]float64 { return e.errorField(l, x) }, Resolution: l.resolution,
		improved: l.improved, sensitivities: l.sensitivities,
	}
	if l.checkable {
		estimate.Correction, estimate.Steps = l.correction, l.fit.steps
	}
	if l.improved != nil {
		moved := slices.Clone(e.Weights)
		e.Move(moved, l.fit.steps)
		estimate.Better = pde.Whole(slices.Concat(e.Tensors(moved).Uncorrected(), l.improved.Tensors()))
	}
	if err := e.CheckTables(e.executor, e.Weights); err != nil {
		estimate.Strays = err.Error()
	}
	if e.Scaling.Unforced && !e.Domain.HasTime() && !e.Linear() {
		estimate.Faults = append(estimate.Faults, "a constant satisfies every equation and condition, so this may be the trivial solution among others; add a condition or a transform that rules it out")
	}
	even := e.values(e.uniform)
	values := e.values(l.x)
	shares := make([]float64, len(l.weights))
	for j := range e.Shown {
		for i, share := range e.addUnknown(estimate, *l, j, values[j], stat.Mean(even[j], nil)) {
			shares[i] = max(shares[i], math.Abs(share))
		}
	}
	for range e.Unknowns[len(e.Shown):] { // what serves an integral counts only through the user's unknowns
		estimate.Errors = append(estimate.Errors, 0)
		estimate.Constant = append(estimate.Constant, true)
	}
	for _, j := range l.arbitrary {
		estimate.Errors[j] = max(estimate.Errors[j], 1)
	}
	estimate.Where = e.locate(l.x, shares)
	return estimate
}

// errorField returns the error of each shown unknown at some points, or NaN outside the domain.
func (e *estimator) errorField(l *linearized, x [][]float64) [][]float64 {
	errors := l.field(x)[:len(e.Shown)]
	inside := e.inside(x)
	for j := range errors {
		for i := range inside {
			if !inside[i] {
				errors[j][i] = math.NaN()
			}
		}
		floats.Scale(-1, errors[j])
		errors[j] = withoutFreedom(e.Problem, j, evenly(x), errors[j])
	}
	return errors
}

// addUnknown adds to an estimate the next unknown, which has some values and a mean. It returns its relative change at each point.
func (e *estimator) addUnknown(estimate *Estimate, l linearized, j int, values []float64, mean float64) []float64 {
	l.quadrature = e.measuredOn(l.quadrature, j)
	responses := make([][]float64, len(l.changes))
	for k := range responses {
		responses[k] = withoutFreedom(e.Problem, j, l.quadrature, l.changes[k][j])
	}
	change := l.fit.combine(responses)
	reducible := l.tail()*l.tail()*meanSquare(change, l.weights) + l.unresolved[j]
	open := l.openVariance(j, responses[1:])

	variation, constant := e.yardstick(j, &l, values, change, mean)
	yardstick := variation
	if e.Past != nil && e.Past.Variations != nil {
		yardstick = max(variation, e.Past.Variations[j])
	}
	relative := func(square float64) float64 { return orInfinite(math.Sqrt(square) / yardstick) }

	estimate.moments.add(mean, variation, e.withInherited(j, &l, change, reducible), yardstick)
	estimate.Errors = append(estimate.Errors, relative(reducible+open))
	estimate.Constant = append(estimate.Constant, constant)
	estimate.Reducible = max(estimate.Reducible, relative(reducible))
	estimate.Open = max(estimate.Open, math.Sqrt(open)/yardstick)
	estimate.Change = max(estimate.Change, relative(meanSquare(change, l.weights)))
	estimate.Unresolved = max(estimate.Unresolved, relative(l.unresolved[j]))
	if l.own != nil {
		own := withoutFreedom(e.Problem, j, l.quadrature, l.own[j])
		whole := floats.AddTo(make([]float64, len(own)), own, change)
		estimate.Corrected = max(estimate.Corrected, relative(meanSquare(own, l.weights)))
		estimate.Network = max(estimate.Network, relative(meanSquare(whole, l.weights)))
	}
	floats.Scale(1/yardstick, change)
	return change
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
