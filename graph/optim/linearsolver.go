package optim

import (
	"slices"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/internal/dense"
	"github.com/aas-pinn/aas/graph/machine"
)

// linearSolver finds the x that minimises |Jx - v|² + λ|x|², for the Jacobian J at some weights.
type linearSolver interface {
	// form takes J, and returns the sum of the squares of its entries.
	form(weights []float64, f LeastSquares) float64
	// Factor prepares for a damping λ, and tells whether rounding allows that.
	Factor(lambda float64) bool
	solve(weights []float64, f LeastSquares, v, x []float64)
}

// newLinearSolver returns the solver whose matrix is the smaller.
func newLinearSolver(m *machine.Machine, size Size) linearSolver {
	panel := graph.Columns(dense.Panel, size.Weights)
	if size.Residuals < size.Weights {
		return &byResiduals{dense.NewNormal(m, size.Residuals), panel, graph.Columns(size.Residuals, size.Weights)}
	}
	return &byWeights{dense.NewNormal(m, size.Weights), panel}
}

// linearNeeds returns the memory of that solver, and the operations of one step.
func linearNeeds(size Size) (bytes, operations int) {
	side := min(size.Weights, size.Residuals)
	depth := max(size.Weights, size.Residuals)
	bytes = dense.NormalBytes(side) + 8*dense.Panel*size.Weights
	if side < size.Weights {
		bytes += 8 * side * depth
	}
	return bytes, side * side * (2*depth/5 + side/6 + 100)
}

// byWeights solves x = (JᵀJ + λI)⁻¹Jᵀv, and never holds J whole.
type byWeights struct {
	*dense.Normal
	panel [][]float64
}

func (s *byWeights) form(weights []float64, f LeastSquares) float64 {
	s.Reset()
	f.Jacobian(weights, s.panel, s.Add)
	return s.Trace()
}

func (s *byWeights) solve(weights []float64, f LeastSquares, v, x []float64) {
	f.Pullback(weights, v, x)
	s.Solve(x)
}

// byResiduals solves x = Jᵀ(JJᵀ + λI)⁻¹v, which is the same x at a cost linear in the weights.
type byResiduals struct {
	*dense.Normal
	panel, jacobian [][]float64
}

func (s *byResiduals) form(weights []float64, f LeastSquares) float64 {
	rest := s.jacobian
	f.Jacobian(weights, s.panel, func(rows [][]float64) {
		for i, row := range rows {
			copy(rest[i], row)
		}
		rest = rest[len(rows):]
	})
	s.Reset()
	s.AddColumns(s.jacobian)
	return s.Trace()
}

func (s *byResiduals) solve(weights []float64, f LeastSquares, v, x []float64) {
	y := slices.Clone(v)
	s.Solve(y)
	f.Pullback(weights, y, x)
}
