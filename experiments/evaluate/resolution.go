package evaluate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/models/pde"
	"github.com/aas-pinn/aas/models/spline"
)

// A network's error is sought on splines of a low degree. A corrected solution's is sought
// on richer ones than its correction has: first of a higher degree, then with twice the cells.

// firstSpace returns the splines for the error of a network.
func (e *estimator) firstSpace() *space {
	const finestShare = 0.03
	m := e.fitMesh(e.cellBudget())
	return e.spaceOn(e.gradeToSingularities(m, m, finestShare), lowDegree)
}

// richerSpace returns the splines for the error of a corrected solution.
func (e *estimator) richerSpace() *space {
	const finestShare = 0.25
	own := newSpace(e.Correction.Axes(), e.Problem)
	growth := 1.0
	if e.hasHighDegree(own) {
		growth = 2
	}
	return e.spaceOn(e.gradeToSingularities(e.refine(own.mesh(), growth), own.mesh(), finestShare), highDegree)
}

// degrees says, by the number of coordinates, how far the splines' degree is above the order of the problem.
type degrees [spline.MaxAxes + 1]int

var (
	lowDegree  = degrees{1: 4, 2: 2, 3: 2}
	highDegree = degrees{1: 7, 2: 6}
)

func (e *estimator) degreeOn(m mesh, c int, above degrees) int {
	order := 1
	for _, l := range e.linearizers {
		for _, d := range slices.Concat(l.Derivatives...) {
			if l.Kind != pde.Prior {
				order = max(order, d.Orders[c])
			}
		}
	}
	if above == highDegree {
		order = max(order, 2)
	}
	degree := min(order+above[len(m)], spline.MaxDegree)
	if e.Domain.Periodic[c] { // no function may meet itself
		degree = min(degree, len(m[c])-2)
	}
	return max(degree, order)
}

func (e *estimator) spaceOn(m mesh, above degrees) *space {
	var axes []*spline.Axis
	for c, edges := range m {
		axes = append(axes, spline.NewAxis(edges, e.degreeOn(m, c, above), e.Domain.Periodic[c]))
	}
	return newSpace(axes, e.Problem)
}

func (e *estimator) hasHighDegree(s *space) bool {
	for c, a := range s.axes {
		if a.Degree > e.degreeOn(s.mesh(), c, lowDegree) {
			return true
		}
	}
	return false
}

// cellBudget returns how many cells resolve the residual of the network, as far as time and rounding allow.
func (e *estimator) cellBudget() float64 {
	const perWeight, least, onLine = 2, 1024, 2048
	dim := e.Domain.Dim()
	free := len(e.freeAxes())
	unknowns := float64(e.Components())
	wanted := max(least, perWeight*float64(e.Graph.Size)/unknowns/math.Sqrt(e.Domain.Fill()))
	switch {
	case dim == 1:
		wanted = onLine
	case free < dim:
		wanted = 4 * math.Pow(wanted, float64(free)/float64(dim))
	}
	affordable := []float64{1: 16384, 2: 16384, 3: 6000}[dim] / math.Pow(unknowns, 1.4)
	// The prior alone holds some directions of a problem that needs its data.
	worstCondition := 2e6
	if e.NeedsData() {
		worstCondition = 1e4
	}
	cells := min(wanted, affordable)
	for cells > 1 && e.condition(slices.Repeat([]float64{math.Pow(cells, 1/float64(free))}, dim)) > worstCondition {
		cells *= 0.9
	}
	return cells
}

// condition returns about that of the matrix, with some numbers of cells along the coordinates.
func (e *estimator) condition(cells []float64) float64 {
	for c := range cells {
		if e.Thin(c) {
			cells[c] = 1
		}
	}
	if e.NeedsData() {
		return math.Pow(slices.Max(cells), 2)
	}
	conditions := e.responses(e.equations, cells)
	floats.Div(conditions, e.sizes[e.Interior()])
	return floats.Max(conditions)
}

// checkable tells whether memory and rounding allow richer splines, on which a correction from these could be checked.
func (s *splineSystem) checkable() bool {
	const mostBytes, growth = 1600 << 20, 3
	worstCondition := 1e8
	if s.NeedsData() {
		worstCondition = 1e5
	}
	var richer []float64
	for _, edges := range s.mesh {
		richer = append(richer, math.Pow(2, 1/float64(len(s.mesh)))*float64(len(edges)-1))
	}
	return growth*s.Bytes() <= mostBytes && s.condition(richer) <= worstCondition
}
