package evaluate

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/aas-pinn/aas/models/pde"
)

// amplification finds, by inverse iteration, the change of the solution that the
// residuals notice least. It returns its size over theirs, and the unknown that it changes most.
func (s *splineSystem) amplification() (ratio float64, unknown int) {
	const iterations = 3
	values := s.space.matrix(s.env.Machine, s.values)
	change := normals(values.Rows, rand.New(rand.NewPCG(0, 0)))
	scales := s.outputScales()
	var x []float64
	sizes := make([]float64, len(s.Unknowns))
	for range iterations {
		for j, column := range s.split(change) {
			unit := scales[j] * s.amplitude(j)
			floats.Mul(column, s.interior.weights)
			floats.Scale(1/(unit*unit), column)
		}
		x = s.Invert(values.TransposeTimes(change))
		floats.Scale(1/floats.Norm(x, 2), x)
		change = values.Times(x)
	}
	for j, column := range s.split(change) {
		sizes[j] = math.Sqrt(meanSquare(column, s.interior.weights)) / (scales[j] * s.amplitude(j))
	}
	return floats.Norm(sizes, 2) / floats.Norm(s.Times(x), 2), floats.MaxIdx(sizes)
}

// findNullDirection looks for a change that no residual notices. A problem that is merely
// sensitive amplifies alike on any mesh, while this one does ever more on finer ones.
func (s *splineSystem) findNullDirection(l *linearized) {
	const suspicious, growth, rounding = 1e3, 3, 1e8
	fine, unknown := s.amplification()
	if !(fine > suspicious) {
		return
	}
	if coarser := s.newSplineSystem(s.spaceOn(s.mesh.coarser(), lowDegree)); coarser != nil && fine < rounding {
		coarse, _ := coarser.amplification()
		s.Operations += coarser.Operations
		if fine < growth*coarse {
			return
		}
	}
	cause := "a condition is missing, or the problem is at a resonance"
	if s.Domain.HasTime() {
		cause = "a condition is missing, or errors grow too fast over this time span; try a shorter one"
	}
	l.arbitrary = append(l.arbitrary, unknown)
	l.faults = append(l.faults, fmt.Sprintf("the problem does not determine %s: it can change by %.0e times the residuals. Either %s", s.Unknowns[unknown], fine, cause))
}

// imbalance tells of a problem with no solution. Where a constant is free, the sources must
// balance the fluxes. What they lack is left over as a constant that no change removes.
func (s *splineSystem) imbalance(left []float64) []string {
	const dominant, noticeable = 0.1, 1e-5
	free := false
	for j := range s.Unknowns {
		free = free || s.Freedom(j) != pde.Determined
	}
	set := s.sets[0]
	n := len(set.weights)
	for t, term := range s.Interior().Terms {
		leftover := make([]float64, n)
		floats.DivTo(leftover, left[t*n:][:n], set.factors[t])
		mean := stat.Mean(leftover, set.weights)
		whole := math.Sqrt(meanSquare(set.terms[t].Residual, set.weights))
		// Least squares leaves less where a row weighs more.
		for i, factor := range set.factors[t] {
			leftover[i] *= factor * factor / set.weights[i]
		}
		steady := math.Abs(stat.Mean(leftover, set.weights)) > 0.9*math.Sqrt(meanSquare(leftover, set.weights))
		if free && steady && math.Abs(mean) > max(dominant*whole, noticeable*s.sizes[s.Interior()][t]) {
			return []string{fmt.Sprintf("the problem has no solution: the sources in %q do not balance the fluxes through the boundary, which leaves it off by %.2g on average", term.Value, math.Abs(mean))}
		}
	}
	return nil
}
