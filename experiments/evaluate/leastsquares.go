package evaluate

import (
	"math/rand/v2"
	"runtime"
	"slices"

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

func normals(n int, rng *rand.Rand) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = rng.NormFloat64()
	}
	return values
}
