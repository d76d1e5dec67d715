package flow

import "github.com/aas-pinn/aas/graph"

// spline is a density on [0, 1] for each of several coordinates: Q^(-3/2) over
// its area, where Q is a positive quadratic B-spline.
//
// That power integrates, and the integral inverts, with one square root. And
// the density has a continuous slope. A piecewise-linear one has not, so the
// gradient of a penalty on that slope would miss what its moving knots contribute.
type spline struct {
	cells []cell
	area  *graph.Node
}

// cell is one piece: where it starts, the mass before it, and the density
// height·(1 + b·t + c·t²)^(-3/2) at a distance t into it.
type cell struct{ start, mass, height, b, c *graph.Node }

// splineOutputs is the number of network outputs that shape one coordinate's spline.
func splineOutputs(cells int) int { return 2*cells + 2 }

// newSpline reads the widths of the cells and the control values of Q from a
// network's outputs. Outputs of zero give the uniform density.
func newSpline(outputs *graph.Node, cells int) spline {
	const bound = 2.5 // on each logarithm, which keeps the density finite and positive
	positive := outputs.Scale(1 / bound).Tanh().Scale(bound).Exp()
	groups := make([]*graph.Node, splineOutputs(cells))
	for i := range groups {
		groups[i] = positive.Slice(i*outputs.Width/len(groups), outputs.Width/len(groups))
	}
	widths, controls := groups[:cells], groups[cells:]
	total := graph.Sum(widths...)
	start := outputs.Graph().Const(0)
	left := controls[0]
	s := spline{area: start}
	for i, w := range widths {
		middle, right := controls[i+1], controls[i+2]
		if i+1 < cells {
			right = middle.Mul(widths[i+1]).Add(right.Mul(w)).Div(w.Add(widths[i+1]))
		}
		w = w.Div(total)
		rise := middle.Div(left).Shift(-1).Scale(2)
		end := right.Div(left)
		c := cell{start, s.area, left.Recip().Mul(left.Recip().Sqrt()), rise.Div(w), end.Sub(rise).Shift(-1).Mul(w.Recip().Square())}
		s.cells = append(s.cells, c)
		s.area = c.massTo(w, end.Sqrt())
		start, left = start.Add(w), right
	}
	return s
}

// massTo returns the mass up to a distance t into the cell, given root = √(1 + b·t + c·t²).
func (c cell) massTo(t, root *graph.Node) *graph.Node {
	sum := root.Shift(1)
	return c.mass.Add(c.height.Mul(t).Mul(sum).Div(root.Mul(sum.Add(c.b.Mul(t).Scale(0.5)))))
}

// find returns the last cell whose edge is not beyond x.
func (s spline) find(x *graph.Node, edge func(cell) *graph.Node) cell {
	f := s.cells[0]
	for _, c := range s.cells[1:] {
		pick := func(before, within *graph.Node) *graph.Node { return x.Below(edge(c), before, within) }
		f = cell{pick(f.start, c.start), pick(f.mass, c.mass), pick(f.height, c.height), pick(f.b, c.b), pick(f.c, c.c)}
	}
	return f
}

// forward returns the distribution function and the log-density at x.
func (s spline) forward(x *graph.Node) (y, logSlope *graph.Node) {
	c := s.find(x, func(c cell) *graph.Node { return c.start })
	t := x.Sub(c.start)
	square := floor(c.b.Add(c.c.Mul(t)).Mul(t).Shift(1))
	return c.massTo(t, square.Sqrt()).Div(s.area), c.height.Div(square.Mul(square.Sqrt())).Div(s.area).Log()
}

// inverse returns the x at which the distribution function is y, and the log-density there.
func (s spline) inverse(y *graph.Node) (x, logSlope *graph.Node) {
	mass := y.Mul(s.area)
	c := s.find(mass, func(c cell) *graph.Node { return c.mass })
	m := mass.Sub(c.mass).Div(c.height)
	rest := c.b.Mul(m).Scale(-0.5).Shift(1)
	square := floor(rest.Square().Sub(c.c.Mul(m).Mul(m))) // 1/(1 + b·t + c·t²)
	root := square.Sqrt()
	t := m.Mul(root.Shift(1)).Div(root.Mul(root.Add(rest)))
	return c.start.Add(t).Min(y.Graph().Const(1)), c.height.Mul(square).Mul(root).Div(s.area).Log()
}

// floor undoes a rounding error that would take a ratio of two values of Q below zero.
func floor(x *graph.Node) *graph.Node { return x.Max(x.Graph().Const(1e-3)) }
