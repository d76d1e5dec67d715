package evaluate

import (
	"sort"

	"github.com/aas-pinn/aas/graph"
)

// axis is the B-splines of one coordinate. On a single cell they are replaced by
// the powers of the coordinate, among which a constant has a slope of exactly zero.
type axis struct {
	edges    []float64 // of the cells
	degree   int
	periodic bool
	pieces   [][][]float64 // by cell and by function on it: a polynomial in the share of the cell
}

func newAxis(edges []float64, degree int, periodic bool) *axis {
	a := &axis{edges: edges, degree: degree, periodic: periodic}
	for cell := range a.cells() {
		a.pieces = append(a.pieces, a.polynomials(cell))
	}
	return a
}

func (a *axis) cells() int { return len(a.edges) - 1 }

func (a *axis) width(cell int) float64 { return a.edges[cell+1] - a.edges[cell] }

func (a *axis) functions() int {
	if a.periodic {
		return a.cells()
	}
	return a.cells() + a.degree
}

func (a *axis) cellAt(x float64) int { return cellAt(a.edges, x) }

func cellAt(edges []float64, x float64) int {
	return sort.SearchFloat64s(edges[1:len(edges)-1], x)
}

// knot continues the edges: periodically, or else by repeating the ends.
func (a *axis) knot(i int) float64 {
	n := a.cells()
	if !a.periodic {
		return a.edges[min(max(i, 0), n)]
	}
	turns := (i+n)/n - 1
	return a.edges[i-turns*n] + float64(turns)*(a.edges[n]-a.edges[0])
}

// polynomials applies the recursion of Cox and de Boor to coefficients:
//
//	B[i,d] = w[i]·B[i,d-1] + (1 - w[i+1])·B[i+1,d-1],  w[i] = (x - t[i])/(t[i+d] - t[i])
func (a *axis) polynomials(cell int) [][]float64 {
	splines := graph.Columns(a.degree+1, a.degree+1)
	if a.cells() == 1 {
		for k := range splines {
			splines[k][k] = 1
		}
		return splines
	}
	splines[0][0] = 1
	for d := 1; d <= a.degree; d++ {
		raised := graph.Columns(a.degree+1, a.degree+1)
		for k, lower := range splines[:d] {
			start := a.knot(cell - d + 1 + k)
			span := a.knot(cell+1+k) - start
			constant, slope := (a.edges[cell]-start)/span, a.width(cell)/span
			for power, c := range lower[:d] {
				raised[k][power] += c * (1 - constant)
				raised[k][power+1] -= c * slope
				raised[k+1][power] += c * constant
				raised[k+1][power+1] += c * slope
			}
		}
		splines = raised
	}
	return splines
}

// evaluate writes, for each order of derivative, the values at x of the functions on a cell.
func (a *axis) evaluate(cell int, x float64, values [][]float64) {
	share := (x - a.edges[cell]) / a.width(cell)
	var storage [16]float64
	for k, polynomial := range a.pieces[cell] {
		// Each synthetic division leaves the next coefficient of the Taylor series at x.
		series, factor := append(storage[:0], polynomial...), 1.0
		for order := range values {
			for power := a.degree - 1; power >= order; power-- {
				series[power] += share * series[power+1]
			}
			values[order][k] = factor * series[order]
			factor *= float64(order+1) / a.width(cell)
		}
	}
}
