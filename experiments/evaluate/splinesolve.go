package evaluate

import (
	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/models/pde"
)

// solveAnew returns the splines that should replace a correction c, which may be nil, and what they
// leave in each row. They minimise |A·x + r - 𝓛′c|.
func (s *splineSystem) solveAnew(residuals []float64, replaced pde.Correction) (x, left []float64) {
	const ofTheChange = 1e-4
	if replaced == nil {
		return s.Solve(residuals, settled)
	}
	var held []float64
	for _, set := range s.sets {
		held = append(held, set.applyTo(s.estimator, replaced)...)
	}
	b := floats.SubTo(held, residuals, held)
	return s.Solve(b, ofTheChange*floats.Norm(residuals, 2)/floats.Norm(b, 2))
}

// change returns, in some rows, what replacing one correction by another does.
func (e *estimator) change(r rows, after, before pde.Correction) []float64 {
	change := r.applyTo(e, after)
	if before != nil {
		floats.Sub(change, r.applyTo(e, before))
	}
	return change
}

// bySplines solves the linearised problem on some splines. They take the place of the solution's correction, if that is given.
func (e *estimator) bySplines(on *space, replaced pde.Correction) *linearized {
	var s *splineSystem
	if e.NeedsData() {
		s = e.smoothestSystem(on, replaced)
	} else {
		s = e.newSplineSystem(on)
	}
	if s == nil {
		return nil
	}
	l := &linearized{quadrature: s.interior, even: true, resolution: 256, checkable: s.checkable()}
	l.focus(e)
	residuals := s.rightSide(e.sources()[0])
	x, left := s.solveAnew(residuals, replaced)
	splines, lefts := [][]float64{x}, [][]float64{left}
	s.recordChange(l, x, replaced)
	for i, of := range e.sources()[1:] {
		x, left := s.sensitivity(i, of)
		splines = append(splines, x)
		lefts = append(lefts, left)
		l.changes = append(l.changes, s.split(s.times(s.values, x)))
	}
	s.fillMisfits(l, splines, lefts, replaced)
	l.fit = e.fitParameters(l.misfits, l.observed, l.firstObserved)
	x = l.fit.combine(splines)
	left = l.fit.combine(lefts)
	l.unresolved = s.unresolved(left, l)
	l.correction = on.splines(x)
	l.field = func(at [][]float64) [][]float64 { return e.split(e.change(e.valueRows(at), l.correction, replaced)) }
	if replaced != nil || e.Correction.Axes() == nil {
		l.improved = l.correction
	}
	if e.Past != nil {
		s.inherit(l, x)
		for _, x := range splines[1:] {
			l.sensitivities = append(l.sensitivities, on.splines(x))
		}
	}
	s.diagnose(l, residuals, left, replaced)
	e.env.Count(s.Operations + s.operationsToMake())
	return l
}

// recordChange notes, at the quadrature's points, the solution's own correction and what the splines x would change.
func (s *splineSystem) recordChange(l *linearized, x []float64, replaced pde.Correction) {
	change := s.times(s.values, x)
	if s.Correction.Axes() != nil {
		own := s.values.applyTo(s.estimator, s.Correction)
		l.own = s.split(own)
		if replaced != nil {
			floats.Sub(change, own)
		}
	}
	l.changes = append(l.changes, s.split(change))
}

// diagnose notes what the system shows of the problem: what its data leave open, whether it has
// one solution, or, for a corrected solution, the share of the residuals that the splines leave.
func (s *splineSystem) diagnose(l *linearized, residuals, left []float64, replaced pde.Correction) {
	switch {
	case s.NeedsData():
		l.undetermined = s.posteriorVariance(l.weights)
	case s.inertia > 0: // these are not the problem's own equations
	case replaced == nil:
		l.faults = s.imbalance(left)
		s.findNullDirection(l)
	default:
		l.kept = floats.Norm(left, 2) / floats.Norm(residuals, 2)
	}
}

func (s *splineSystem) operationsToMake() int {
	const perRow, perEntry = 40_000, 400
	return perRow*s.Rows + perEntry*s.Entries()
}

// sensitivity returns the response to a parameter, which a window takes over from the one before.
func (s *splineSystem) sensitivity(parameter int, of source) (x, left []float64) {
	b := s.rightSide(of)
	if s.Past != nil && s.Past.Sensitivities != nil {
		floats.Add(b, s.handedOn(s.Past.Sensitivities[parameter], nil))
	}
	return s.Solve(b, settled)
}

// handedOn returns the right-hand side for initial values that change as replacing one correction by another would.
func (s *splineSystem) handedOn(after, before pde.Correction) []float64 {
	b := make([]float64, s.Rows)
	for _, set := range s.sets {
		if set.block != nil && set.block.IsHandover() {
			floats.ScaleTo(b[set.first:][:set.count()], -1, s.change(set.rows, after, before))
		}
	}
	return b
}

// inherit follows the error of the initial values through a window, whose own error x would undo.
func (s *splineSystem) inherit(l *linearized, x []float64) {
	if s.Past.Improved == nil {
		return
	}
	inherited, _ := s.Solve(s.handedOn(s.Past.Improved, s.Past.Own), settled)
	l.inherited = s.split(s.times(s.values, inherited))
	floats.Add(inherited, x)
	l.improved = s.space.splines(inherited)
}

// fillMisfits finds the rows that determine the parameters. If the problem is
// complete without its observations, they alone do, and are no part of the system.
func (s *splineSystem) fillMisfits(l *linearized, splines, lefts [][]float64, replaced pde.Correction) {
	l.misfits = lefts
	if set := s.observedSet(); set != nil {
		l.observed, l.firstObserved = set, set.first
		return
	}
	l.observed = s.observedRows()
	if l.observed == nil {
		return
	}
	l.misfits = nil
	for k, of := range s.sources() {
		misfit := l.observed.appendTo(nil, of)
		floats.Add(misfit, s.change(l.observed.rows, s.space.splines(splines[k]), replaced))
		l.misfits = append(l.misfits, misfit)
		replaced = nil // by the response to the residual alone
	}
}
