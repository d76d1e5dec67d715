package evaluate

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/linear"
	"github.com/aas-pinn/aas/models/pde"
)

// conditionWeight is that of a condition against an equation, once both are in units of the solution.
const conditionWeight = 30

// splineSystem is the linearised problem on the splines of a mesh.
type splineSystem struct {
	*estimator
	*linear.Solver
	mesh     mesh
	space    *space
	interior quadrature
	sets     []rowSet
	unknowns *linear.Sparse // gives each unknown's change at the interior points
}

// newSplineSystem assembles and factors the system. It returns nil if that fails.
func (e *estimator) newSplineSystem(m mesh) *splineSystem {
	s := &splineSystem{estimator: e, mesh: m, space: e.spaceOn(m), interior: m.gauss(e.Domain)}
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
	s.unknowns = s.changeAt(s.interior.x)
	s.Solver = linear.NewSolver(e.env.Machine, s.space.matrix(e.env.Machine, sets...))
	if s.Solver == nil {
		return nil
	}
	if e.NeedsData() {
		s.LeastSteps = 8
	}
	return s
}

// changeAt returns the matrix that gives each unknown's change at some points.
func (s *splineSystem) changeAt(x [][]float64) *linear.Sparse {
	return s.space.matrix(s.env.Machine, rows{x: x, terms: s.linearize(s.Values, x)})
}

func (s *splineSystem) add(set rowSet) {
	if len(s.sets) > 0 {
		last := s.sets[len(s.sets)-1]
		set.first = last.first + last.count()
	}
	s.sets = append(s.sets, set)
}

func (s *splineSystem) addBlock(b *pde.Block, q quadrature, weight float64) {
	s.add(s.weighted(b, q, weight, s.sizes[b]))
}

func (s *splineSystem) addCondition(b *pde.Block) {
	q := s.space.onSurface(b)
	s.addBlock(b, q, conditionWeight)
	if s.Domain.IsBox() || b.Kind != pde.Boundary {
		return
	}
	// A cell that a shape cuts may have no interior point, and would meet any condition for free.
	edge := quadrature{q.x[:s.Domain.Dim()], make([]float64, len(q.weights))}
	for i := range edge.weights {
		edge.weights[i] = s.mesh.volumeAt(edge.x, i) / float64(len(s.interior.weights))
	}
	set := s.weighted(s.Interior(), edge, 0.1, s.sizes[s.Interior()])
	set.block = nil
	s.add(set)
}

// pinFreedoms holds the change at zero in one place, for each unknown that is free up to a constant or a function of time.
func (s *splineSystem) pinFreedoms() {
	d := s.Domain
	for j := range s.Unknowns {
		n := 1
		switch s.Freedom(j) {
		case pde.Determined:
			continue
		case pde.FunctionOfTime:
			n = 8 * len(s.mesh[d.Space()])
		}
		x := s.mesh.spread(n, 0)
		for c := range d.Space() {
			x[c] = slices.Repeat([]float64{s.uniform[c][0]}, n)
		}
		pin := pde.Linearized{
			Residual: make([]float64, n), Parameters: graph.Columns(len(s.Parameters), n),
			Derivatives:  []pde.Derivative{{Unknown: j, Orders: make([]int, d.Dim())}},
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

func (s *splineSystem) split(changes []float64) [][]float64 {
	return slices.Collect(slices.Chunk(changes, len(changes)/len(s.Unknowns)))
}

// bySplines solves the linearised problem on a mesh.
func (e *estimator) bySplines() *linearized {
	s := e.newSplineSystem(e.fitMesh(e.cellBudget()))
	if s == nil {
		return nil
	}
	l := &linearized{quadrature: s.interior, even: true, resolution: 256}
	l.focus(e)
	var splines, lefts [][]float64
	for _, of := range e.sources() {
		x, left := s.Solve(s.rightSide(of))
		splines, lefts = append(splines, x), append(lefts, left)
		l.changes = append(l.changes, s.split(s.unknowns.Times(x)))
	}
	s.fillMisfits(l, splines, lefts)
	l.fit = e.fitParameters(l.misfits, l.observed, l.firstObserved)
	spline, left := l.fit.combine(splines), l.fit.combine(lefts)
	l.unresolved = s.unresolved(left, l)
	l.field = func(x [][]float64) [][]float64 { return s.split(s.changeAt(x).Times(spline)) }
	if e.NeedsData() {
		l.undetermined = s.posteriorVariance(l.weights)
	} else {
		l.faults = s.imbalance(left)
		s.findNullDirection(l)
	}
	const perRow, perEntry = 40_000, 200 // operations to make it
	e.env.Count(s.Operations + perRow*s.Rows + perEntry*s.Entries())
	return l
}

// fillMisfits finds the rows that determine the parameters. If the problem is
// complete without its observations, they alone do, and are no part of the system.
func (s *splineSystem) fillMisfits(l *linearized, splines, lefts [][]float64) {
	l.misfits = lefts
	if i := slices.IndexFunc(s.sets, func(set rowSet) bool { return set.block != nil && set.block.Kind == pde.Observed }); i >= 0 {
		l.observed, l.firstObserved = &s.sets[i], s.sets[i].first
		return
	}
	l.observed = s.observedRows()
	if l.observed == nil {
		return
	}
	matrix := s.space.matrix(s.env.Machine, l.observed.rows)
	l.misfits = nil
	for k, of := range s.sources() {
		misfit := l.observed.appendTo(nil, of)
		floats.Add(misfit, matrix.Times(splines[k]))
		l.misfits = append(l.misfits, misfit)
	}
}

func normals(n int, rng *rand.Rand) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = rng.NormFloat64()
	}
	return values
}
