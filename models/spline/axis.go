package spline

import (
	"math"
	"sort"

	"github.com/aas-pinn/aas/graph"
)

// MaxDegree limits the degree of an Axis.
const MaxDegree = 15

// Axis is the B-splines of one coordinate. On a single cell they are replaced by
// the powers of the share of that cell, among which a constant has a slope of exactly zero.
type Axis struct {
	Edges    []float64 // of the cells
	Degree   int
	Periodic bool

	pieces [][][]float64 // by cell and by function on it: a polynomial in the share of the cell
}

// NewAxis returns the splines on rising edges. A periodic axis needs more cells than its degree.
func NewAxis(edges []float64, degree int, periodic bool) *Axis {
	a := &Axis{Edges: edges, Degree: degree, Periodic: periodic}
	for cell := range a.Cells() {
		a.pieces = append(a.pieces, a.polynomials(cell))
	}
	return a
}

// Cells returns the number of cells.
func (a *Axis) Cells() int { return len(a.Edges) - 1 }

func (a *Axis) width(cell int) float64 { return a.Edges[cell+1] - a.Edges[cell] }

// Functions returns the number of splines. Those on a cell start at its own number, and wrap around.
func (a *Axis) Functions() int {
	if a.Periodic {
		return a.Cells()
	}
	return a.Cells() + a.Degree
}

// CellAt returns the cell that holds x, or else the nearest.
func CellAt(edges []float64, x float64) int {
	return sort.SearchFloat64s(edges[1:len(edges)-1], x)
}

// within brings x into the range: by whole periods, or else to the nearer end.
func (a *Axis) within(x float64) float64 {
	low, high := a.Edges[0], a.Edges[a.Cells()]
	if a.Periodic {
		x -= (high - low) * math.Floor((x-low)/(high-low))
	}
	return min(max(x, low), high)
}

// knot continues the edges: periodically, or else by repeating the ends.
func (a *Axis) knot(i int) float64 {
	n := a.Cells()
	if !a.Periodic {
		return a.Edges[min(max(i, 0), n)]
	}
	turns := (i+n)/n - 1
	return a.Edges[i-turns*n] + float64(turns)*(a.Edges[n]-a.Edges[0])
}

// polynomials applies the recursion of Cox and de Boor to coefficients:
//
//	B[i,d] = w[i]·B[i,d-1] + (1 - w[i+1])·B[i+1,d-1],  w[i] = (x - t[i])/(t[i+d] - t[i])
func (a *Axis) polynomials(cell int) [][]float64 {
	splines := graph.Columns(a.Degree+1, a.Degree+1)
	if a.Cells() == 1 {
		for k := range splines {
			splines[k][k] = 1
		}
		return splines
	}
	splines[0][0] = 1
	raised := graph.Columns(a.Degree+1, a.Degree+1)
	for d := 1; d <= a.Degree; d++ {
		for _, polynomial := range raised {
			clear(polynomial)
		}
		for k, lower := range splines[:d] {
			start := a.knot(cell - d + 1 + k)
			span := a.knot(cell+1+k) - start
			constant := (a.Edges[cell] - start) / span
			slope := a.width(cell) / span
			for power, c := range lower[:d] {
				raised[k][power] += c * (1 - constant)
				raised[k][power+1] -= c * slope
				raised[k+1][power] += c * constant
				raised[k+1][power+1] += c * slope
			}
		}
		splines, raised = raised, splines
	}
	return splines
}

// Evaluate writes one derivative, at x, of each function on a cell.
func (a *Axis) Evaluate(cell int, x float64, order int, values []float64) {
	if order > a.Degree {
		clear(values)
		return
	}
	// The derivative of shareᵖ is p!/(p - order)!·shareᵖ⁻ᵒʳᵈᵉʳ/widthᵒʳᵈᵉʳ.
	perWidth := 1 / a.width(cell)
	share, power := (x-a.Edges[cell])*perWidth, 1.0
	for range order {
		power *= perWidth
	}
	var storage [MaxDegree + 1]float64
	slopes := storage[:a.Degree+1-order]
	for i := range slopes {
		slopes[i] = fallingFactorials[order][i] * power
		power *= share
	}
	for k, polynomial := range a.pieces[cell] {
		values[k] = dot(slopes, polynomial[order:])
	}
}

// Polynomials returns one derivative of the functions on each cell, as coefficients of the
// powers of the share of that cell: for each power, a row for each cell and a column for each function.
func (a *Axis) Polynomials(order int) [][]float64 {
	byPower := make([][]float64, max(0, a.Degree+1-order))
	for power := range byPower {
		for cell, functions := range a.pieces {
			factor := fallingFactorials[order][power] / math.Pow(a.width(cell), float64(order))
			for _, polynomial := range functions {
				byPower[power] = append(byPower[power], factor*polynomial[order+power])
			}
		}
	}
	return byPower
}

// fallingFactorials holds (order + i)!/i!, by order and i.
var fallingFactorials = func() (table [MaxDegree + 1][MaxDegree + 1]float64) {
	for order := range table {
		for i := range table[order] {
			table[order][i] = 1
			if order > 0 {
				table[order][i] = table[order-1][i] * float64(i+order)
			}
		}
	}
	return table
}()

// dot is for vectors too short to repay a call into assembly.
func dot(a, b []float64) (sum float64) {
	b = b[:len(a)]
	for i, x := range a {
		sum += x * b[i]
	}
	return sum
}
