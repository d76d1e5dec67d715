package spline

import (
	"errors"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// Interpolate returns the spline of an odd degree that takes some values on a grid, whose
// last axis runs fastest. Along an axis with few nodes it is one polynomial of a lower degree.
func Interpolate(grid [][]float64, values []float64, degree int) (Spline, error) {
	s := Spline{Coefficients: slices.Clone(values)}
	stride := len(values)
	for _, nodes := range grid {
		// The nodes next to the ends are no knots, which leaves as many functions as nodes.
		n, dropped := len(nodes), (degree+1)/2
		a := NewAxis([]float64{nodes[0], nodes[n-1]}, min(degree, n-1), false)
		if n > degree+1 {
			a = NewAxis(slices.Concat(nodes[:1], nodes[dropped:n-dropped], nodes[n-1:]), degree, false)
		}
		stride /= n
		if err := a.solveAlong(nodes, s.Coefficients, stride); err != nil {
			return Spline{}, err
		}
		s.Axes = append(s.Axes, a)
	}
	return s, nil
}

// solveAlong turns values at the nodes into coefficients, on each line whose entries are a stride apart. It solves BᵀB·c = Bᵀ·v.
func (a *Axis) solveAlong(nodes, data []float64, stride int) error {
	n := len(nodes)
	cells := make([]int, n)
	rows := make([][]float64, n)
	gram := mat.NewSymBandDense(n, a.Degree, nil)
	for i, x := range nodes {
		cells[i] = CellAt(a.Edges, x)
		rows[i] = make([]float64, a.Degree+1)
		a.Evaluate(cells[i], x, 0, rows[i])
		for k, value := range rows[i] {
			for l, other := range rows[i][:k+1] {
				gram.SetSymBand(cells[i]+l, cells[i]+k, gram.At(cells[i]+l, cells[i]+k)+value*other)
			}
		}
	}
	var factor mat.BandCholesky
	if !factor.Factorize(gram) {
		return errors.New("some of its points are too close together")
	}
	for line := range len(data) / n {
		first := line/stride*stride*n + line%stride
		right := mat.NewVecDense(n, nil)
		for i, row := range rows {
			for k, value := range row {
				right.SetVec(cells[i]+k, right.AtVec(cells[i]+k)+value*data[first+i*stride])
			}
		}
		if err := factor.SolveVecTo(right, right); err != nil {
			return errors.New("some of its points are too close together")
		}
		for i := range n {
			data[first+i*stride] = right.AtVec(i)
		}
	}
	return nil
}
