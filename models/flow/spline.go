package flow

import "github.com/aas-pinn/aas/graph"

// spline is a piecewise-linear density on [0, 1] for each of several
// coordinates, before it is divided by its area.
type spline struct {
	cells []cell
	area  *graph.Node
}

// cell is one linear piece: where it starts, the mass before it, and its height and slope there.
type cell struct{ start, mass, height, slope *graph.Node }

// newSpline reads the widths of the cells and the heights of their ends from a
// network's outputs. Outputs of zero give the uniform density.
func newSpline(outputs *graph.Node, cells int) spline {
	const bound = 3 // on each logarithm, which keeps the density finite and positive
	positive := outputs.Scale(1.0 / bound).Tanh().Scale(bound).Exp()
	groups := make([]*graph.Node, 2*cells+1)
	for i := range groups {
		groups[i] = positive.Slice(i*outputs.Width/len(groups), outputs.Width/len(groups))
	}
	widths, heights := groups[:cells], groups[cells:]
	total, start := graph.Sum(widths...), outputs.Graph().Const(0)
	s := spline{area: start}
	for i, w := range widths {
		w = w.Div(total)
		s.cells = append(s.cells, cell{start, s.area, heights[i], heights[i+1].Sub(heights[i]).Div(w)})
		start, s.area = start.Add(w), s.area.Add(w.Mul(heights[i].Add(heights[i+1])).Scale(0.5))
	}
	return s
}

// find returns the last cell whose edge is not beyond x.
func (s spline) find(x *graph.Node, edge func(cell) *graph.Node) cell {
	found := s.cells[0]
	for _, c := range s.cells[1:] {
		choose := func(before, within *graph.Node) *graph.Node { return x.Below(edge(c), before, within) }
		found = cell{choose(found.start, c.start), choose(found.mass, c.mass), choose(found.height, c.height), choose(found.slope, c.slope)}
	}
	return found
}

// forward returns the distribution function and the density at x.
func (s spline) forward(x *graph.Node) (y, density *graph.Node) {
	c := s.find(x, func(c cell) *graph.Node { return c.start })
	along := x.Sub(c.start)
	height := c.height.Add(c.slope.Mul(along))
	return c.mass.Add(along.Mul(c.height.Add(height)).Scale(0.5)).Div(s.area), floor(height).Div(s.area)
}

// inverse returns the x at which the distribution function is y, and the density there.
func (s spline) inverse(y *graph.Node) (x, density *graph.Node) {
	g, mass := y.Graph(), y.Mul(s.area)
	c := s.find(mass, func(c cell) *graph.Node { return c.mass })
	twice := mass.Sub(c.mass).Scale(2)
	height := floor(c.height.Square().Add(c.slope.Mul(twice))).Sqrt()
	return c.start.Add(twice.Div(c.height.Add(height))).Min(g.Const(1)), height.Div(s.area)
}

// floor undoes a rounding error that would take a height, or its square, below zero.
func floor(x *graph.Node) *graph.Node { return x.Max(x.Graph().Const(1e-3)) }
