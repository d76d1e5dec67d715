package evaluate

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/linear"
	"github.com/aas-pinn/aas/internal/numeric"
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

// rowSet is the rows of one block. A set that only steadies the system has no block.
type rowSet struct {
	rows
	block   *pde.Block
	weights []float64 // of the points
	first   int       // row
	noise   float64   // of each row, for observations and the prior
}

func (e *estimator) newSpace(m mesh) *space {
	var axes []*axis
	for c, edges := range m {
		order := 1
		for _, l := range e.linearizers {
			for _, d := range slices.Concat(l.Derivatives...) {
				if l.Kind != pde.Prior {
					order = max(order, d.Orders[c])
				}
			}
		}
		degree := order + []int{1: 4, 2: 2, 3: 2}[len(m)]
		if e.Domain.Periodic[c] { // no function may meet itself
			degree = min(degree, len(edges)-2)
		}
		axes = append(axes, newAxis(edges, max(degree, order), e.Domain.Periodic[c]))
	}
	return newSpace(axes, len(e.Unknowns))
}

// newSplineSystem assembles and factors the system. It returns nil if that fails.
func (e *estimator) newSplineSystem(m mesh) *splineSystem {
	s := &splineSystem{estimator: e, mesh: m, space: e.newSpace(m), interior: m.gauss(e.Domain)}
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

// weighted returns a block's rows, each over its term's size.
func (e *estimator) weighted(b *pde.Block, q quadrature, weight float64, sizes []float64) rowSet {
	set := rowSet{rows: rows{x: q.x, terms: e.linearize(b, q.x)}, block: b, weights: q.weights}
	for t, term := range set.terms {
		factors := make([]float64, len(q.weights))
		for i, w := range q.weights {
			if numeric.Finite(term.Residual[i]) {
				factors[i] = math.Sqrt(weight*w) / sizes[t]
			}
		}
		set.factors = append(set.factors, factors)
	}
	return set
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

// source selects a right-hand side: the residual, or else the derivative in a parameter.
type source func(pde.Linearized) []float64

func (e *estimator) sources() []source {
	all := []source{func(t pde.Linearized) []float64 { return t.Residual }}
	for i := range e.Parameters {
		all = append(all, func(t pde.Linearized) []float64 { return t.Parameters[i] })
	}
	return all
}

// appendTo appends a source's value in each row.
func (r rows) appendTo(b []float64, of source) []float64 {
	for t, term := range r.terms {
		for i, value := range of(term) {
			value *= r.factor(t, i)
			if !numeric.Finite(value) {
				value = 0
			}
			b = append(b, value)
		}
	}
	return b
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
	if l.observed = s.observedRows(); l.observed == nil {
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
