package evaluate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/internal/numeric"
	"github.com/aas-pinn/aas/models/pde"
)

// withoutFreedom returns the values of an unknown at some points, less the constant
// or the function of time that fits them best, if the problem leaves that free.
func withoutFreedom(p *pde.Problem, unknown int, q quadrature, values []float64) []float64 {
	const mostDegree = 32 // of the polynomial that stands for a function of time
	degree := 0
	switch p.Freedom(unknown) {
	case pde.Determined:
		return values
	case pde.FunctionOfTime:
		degree = min(mostDegree, len(values)/8)
	}
	weights := slices.Clone(q.weights)
	rest := slices.Clone(values)
	for i, v := range values {
		if !numeric.Finite(v) {
			weights[i], rest[i] = 0, 0
		}
	}
	floats.Scale(1/floats.Sum(weights), weights)
	time := min(p.Domain.Space(), p.Domain.Dim()-1)
	shares := make([]float64, len(values))
	for i, t := range q.x[time] {
		shares[i] = (t - p.Domain.Min[time]) / p.Domain.Width(time)
	}
	for _, polynomial := range orthonormalPolynomials(shares, weights, degree) {
		floats.AddScaled(rest, -weightedDot(rest, polynomial, weights), polynomial)
	}
	for i, v := range values {
		if !numeric.Finite(v) {
			rest[i] = v
		}
	}
	return rest
}

// orthonormalPolynomials returns their values at some weighted points t, up to a degree.
// Each is t times the one before, made orthogonal to all before it, twice over for the sake of rounding.
func orthonormalPolynomials(t, weights []float64, degree int) (basis [][]float64) {
	next := slices.Repeat([]float64{1}, len(t))
	for range degree + 1 {
		for _, b := range slices.Concat(basis, basis) {
			floats.AddScaled(next, -weightedDot(next, b, weights), b)
		}
		length := math.Sqrt(weightedDot(next, next, weights))
		if !(length > 1e-9) { // t has no more distinct values
			break
		}
		floats.Scale(1/length, next)
		basis = append(basis, next)
		next = floats.MulTo(make([]float64, len(t)), next, t)
	}
	return basis
}

// WithoutFreedom returns an unknown's error at evenly spread points, less what the problem leaves free in each piece of a solution.
func WithoutFreedom(p *pde.Problem, pieces pde.Pieces, unknown int, x [][]float64, errors []float64) []float64 {
	if p.Freedom(unknown) == pde.Determined {
		return errors
	}
	rest := slices.Clone(errors)
	for _, points := range pieces.Split(p, x) {
		own := graph.Pick([][]float64{errors}, points)[0]
		for i, value := range withoutFreedom(p, unknown, evenly(graph.Pick(x, points)), own) {
			rest[points[i]] = value
		}
	}
	return rest
}

// Freedoms describes what the problem leaves free, and how that is dealt with.
func Freedoms(p *pde.Problem) (notes []string) {
	for j, name := range p.Shown {
		switch p.Freedom(j) {
		case pde.AnyConstant:
			notes = append(notes, name+" is determined only up to a constant; its mean is set to zero, and errors are measured up to a constant")
		case pde.FunctionOfTime:
			notes = append(notes, name+" is determined only up to a function of time; its mean is set to zero, and errors are measured up to such a function")
		}
	}
	return notes
}
