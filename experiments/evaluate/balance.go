package evaluate

import "math"

// balance weighs each row by hᵐ⁻¹, for a term of order m on a cell whose size is h times the typical
// one, and a condition's by √h more. Otherwise a singular corner, where the residual cannot
// become small, would bend the whole solution. Beside a prior, the noise of the data sets the weights.
func (s *splineSystem) balance(set rowSet) {
	if s.NeedsData() {
		return
	}
	powers := make([]float64, len(set.terms))
	for t, term := range set.terms {
		order := 0
		for _, d := range term.Derivatives {
			order = max(order, d.Order(len(s.mesh)))
		}
		powers[t] = float64(order) - 1
		if set.block.IsCondition() {
			powers[t] += 0.5
		}
	}
	free := s.freeAxes()
	typical := math.Pow(float64(s.mesh.cells()), -1/float64(len(free)))
	for i := range set.weights {
		size := 0.0 // along the axis where the cell is largest, as a share of the box
		for _, c := range free {
			size = max(size, s.mesh.widthAt(c, set.x[c][i])/s.Domain.Width(c))
		}
		for t, power := range powers {
			set.factors[t][i] *= math.Pow(size/typical, power)
		}
	}
}
