// Package spline holds tensor products of B-splines on graded meshes.
package spline

// MaxAxes limits the coordinates of a Spline.
const MaxAxes = 3

// Spline is a sum of products of one function of each axis. The zero value is the function 0.
type Spline struct {
	Axes         []*Axis
	Coefficients []float64 // the last axis runs fastest
}

// Size returns the number of products on some axes.
func Size(axes []*Axis) int {
	size := 1
	for _, a := range axes {
		size *= a.Functions()
	}
	return size
}

// AsSpline returns s. Other tables that are splines have this method too.
func (s *Spline) AsSpline() *Spline { return s }

// local is the functions of each axis that are not zero at a point.
type local struct {
	first  [MaxAxes]int
	values [MaxAxes][MaxDegree + 1]float64
}

// Evaluate implements graph.Table. A point outside the mesh takes the nearest one within it.
func (s *Spline) Evaluate(orders []int, x [][]float64, values []float64) {
	if s.Axes == nil {
		clear(values)
		return
	}
	var at local
	for i := range values {
		for c, a := range s.Axes {
			if i > 0 && x[c][i] == x[c][i-1] { // as along a grid
				continue
			}
			position := a.within(x[c][i])
			at.first[c] = CellAt(a.Edges, position)
			a.Evaluate(at.first[c], position, orders[c], at.values[c][:a.Degree+1])
		}
		values[i] = s.sum(&at, 0, 0)
	}
}

// sum adds up the products over the axes from c on, within one block of the coefficients.
func (s *Spline) sum(at *local, c, block int) (total float64) {
	a := s.Axes[c]
	functions, index := a.Functions(), at.first[c]
	factors := at.values[c][:a.Degree+1]
	if c == len(s.Axes)-1 {
		row := s.Coefficients[block*functions:][:functions]
		unwrapped := min(len(factors), functions-index)
		return dot(factors[:unwrapped], row[index:]) + dot(factors[unwrapped:], row)
	}
	for _, factor := range factors {
		total += factor * s.sum(at, c+1, block*functions+index)
		index++
		if index == functions {
			index = 0
		}
	}
	return total
}
