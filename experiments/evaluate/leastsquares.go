package evaluate

import (
	"math/rand/v2"
	"runtime"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/linear"
	"github.com/aas-pinn/aas/models/pde"
)

// conditionWeight is that of a condition against an equation, once both are in units of the solution.
const conditionWeight = 30

// settled is the share of a solution below which a step of conjugate gradients is the last.
const settled = 1e-3

// splineSystem is the linearised problem on the splines of a mesh.
type splineSystem struct {
	*estimator
	*linear.Solver
	mesh     mesh
	space    *space
	interior quadrature
	sets     []rowSet
	values   rows // of the unknowns, at the interior points
}

// newSplineSystem assembles and factors the system. It returns nil if that fails.
func (e *estimator) newSplineSystem(on *space) *splineSystem {
	const large = 8000 // columns
	if on.columns > large {
		runtime.GC() // so that the last such system makes room for this one
	}
	s := &splineSystem{estimator: e, mesh: on.mesh(), space: on, interior: on.gauss(e.Domain)}
	if len(s.interior.weights) == 0 {
		return nil
	}
	s.addBlock(e.Interior(), s.interior, 1)
	for _, b := range e.Blocks {
		if b.IsCondition() {
			s.addCondition(b)
		}
	}
	s.pinFreedoms()
	if e.NeedsData() {
		s.addData()
	}
	var sets []rows
	for _, set := range s.sets {
		sets = append(sets, set.rows)
	}
	s.values = e.valueRows(s.interior.x)
	s.Solver = linear.NewSolver(s.space.matrix(e.env.Machine, sets...))
	if s.Solver == nil {
		return nil
	}
	if e.NeedsData() {
		s.LeastSteps = 8
	}
	return s
}

// valueRows returns the rows that turn a change of the outputs into one of the unknowns.
func (e *estimator) valueRows(x [][]float64) rows { return rows{x: x, terms: e.linearize(e.Values, x)} }

// times applies some rows to the splines of some coefficients.
func (s *splineSystem) times(r rows, x []float64) []float64 {
	return r.applyTo(s.estimator, s.space.splines(x))
}

func (s *splineSystem) add(set rowSet) {
	if len(s.sets) > 0 {
		last := s.sets[len(s.sets)-1]
		set.first = last.first + last.count()
	}
	s.sets = append(s.sets, set)
}

func (s *splineSystem) addBlock(b *pde.Block, q quadrature, weight float64) {
	set := s.weighted(b, q, weight, s.sizes[b])
	s.fade(set)
	s.add(set)
}

func (s *splineSystem) addCondition(b *pde.Block) {
	q := s.onSurface(b)
	s.addBlock(b, q, conditionWeight)
	d := s.Domain
	switch {
	case b.Kind == pde.Border:
		s.addEdge(d.Beside(q.x, q.x[d.Dim():], -1))
		s.addEdge(d.Beside(q.x, q.x[d.Dim():], 1))
	case b.Kind == pde.Boundary && !d.IsBox():
		s.addEdge(q.x[:d.Dim()])
	}
}

// addEdge adds the equations at points of a surface. A cell that a shape cuts may have no interior point, and would meet any condition for free.
func (s *splineSystem) addEdge(x [][]float64) {
	edge := quadrature{x, make([]float64, len(x[0]))}
	for i := range edge.weights {
		edge.weights[i] = s.mesh.volumeAt(edge.x, i) / float64(len(s.interior.weights))
	}
	set := s.weighted(s.Interior(), edge, 0.1, s.sizes[s.Interior()])
	s.fade(set)
	set.block = nil
	s.add(set)
}

// pinFreedoms holds the change at zero in one place, for each unknown that is free up to a constant or a function of time.
func (s *splineSystem) pinFreedoms() {
	d := s.Domain
	for j := range s.Unknowns {
		n := 1
		switch freedom := s.Freedom(j); {
		case freedom == pde.Determined:
			continue
		case freedom == pde.FunctionOfTime || d.HasFamily():
			n = 8 * s.mesh[d.Space():].cells()
		}
		x := s.mesh.spread(n, 0)
		for c := range d.Space() {
			x[c] = slices.Repeat([]float64{s.uniform[c][0]}, n)
		}
		pin := pde.Linearized{
			Residual: make([]float64, n), Parameters: graph.Columns(len(s.Parameters), n),
			Derivatives:  []pde.Derivative{{Unknown: j, Region: d.RegionAt(x, 0), Orders: make([]int, d.Dim())}},
			Coefficients: [][]float64{slices.Repeat([]float64{1 / s.amplitude(j)}, n)},
		}
		s.add(rowSet{rows: rows{x: x, terms: []pde.Linearized{pin}}})
	}
}

func (s *splineSystem) rightSide(of source) (b []float64) {
	for _, set := range s.sets {
		b = set.appendTo(b, of)
	}
	return b
}

func (e *estimator) split(changes []float64) [][]float64 {
	return slices.Collect(slices.Chunk(changes, len(changes)/len(e.Unknowns)))
}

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
	change := s.times(s.values, x)
	if e.Correction.Axes() != nil {
		own := s.values.applyTo(e, e.Correction)
		l.own = s.split(own)
		if replaced != nil {
			floats.Sub(change, own)
		}
	}
	l.changes = append(l.changes, s.split(change))
	for i, of := range e.sources()[1:] {
		x, left := s.sensitivity(i, of)
		splines, lefts = append(splines, x), append(lefts, left)
		l.changes = append(l.changes, s.split(s.times(s.values, x)))
	}
	s.fillMisfits(l, splines, lefts, replaced)
	l.fit = e.fitParameters(l.misfits, l.observed, l.firstObserved)
	x, left = l.fit.combine(splines), l.fit.combine(lefts)
	l.unresolved, l.correction = s.unresolved(left, l), on.splines(x)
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
	switch {
	case e.NeedsData():
		l.undetermined = s.posteriorVariance(l.weights)
	case e.inertia > 0: // these are not the problem's own equations
	case replaced == nil:
		l.faults = s.imbalance(left)
		s.findNullDirection(l)
	default:
		l.kept = floats.Norm(left, 2) / floats.Norm(residuals, 2)
	}
	e.env.Count(s.Operations + s.operationsToMake())
	return l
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

func normals(n int, rng *rand.Rand) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = rng.NormFloat64()
	}
	return values
}
