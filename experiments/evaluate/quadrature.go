package evaluate

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/models/domain"
	"github.com/aas-pinn/aas/models/pde"
	"github.com/aas-pinn/aas/models/spline"
)

// quadrature is points with weights that add up to 1.
type quadrature struct {
	x       [][]float64
	weights []float64
}

// gauss returns Gauss–Legendre points that lie in the domain. The same places repeat at each time.
func (s *space) gauss(d *domain.Domain) quadrature {
	q := quadrature{weights: []float64{1}}
	for c, a := range s.axes {
		q = q.times(s.rule(a, 0, a.Cells(), false))
		if c+1 == d.Space() && (!d.IsBox() || len(d.Regions) > 1) {
			q = s.withinShapes(q, d)
		}
	}
	floats.Scale(1/floats.Sum(q.weights), q.weights)
	return q
}

// rule returns points for some cells of an axis. Splines of a high degree need more
// where the domain ends, since only one side holds them there.
func (s *space) rule(a *spline.Axis, first, end int, cut bool) (nodes, weights []float64) {
	for cell := first; cell < end; cell++ {
		n := []int{1: 4, 2: 3, 3: 2}[len(s.axes)]
		switch {
		case a.Cells() == 1:
			n = a.Degree + 1
		case cut || !a.Periodic && (cell == 0 || cell == a.Cells()-1):
			n = max(n, a.Degree-1)
		}
		nodes = append(nodes, make([]float64, n)...)
		weights = append(weights, make([]float64, n)...)
		quad.Legendre{}.FixedLocations(nodes[len(nodes)-n:], weights[len(nodes)-n:], a.Edges[cell], a.Edges[cell+1])
	}
	return nodes, weights
}

// withinShapes keeps those of the points of space that lie in the domain, after giving more to each cell that a shape cuts.
func (s *space) withinShapes(box quadrature, d *domain.Domain) quadrature {
	q := quadrature{x: make([][]float64, len(box.x))}
	for _, points := range (&space{axes: s.axes[:len(box.x)], strides: s.strides, columns: s.columns}).byCell(box.x) {
		plain := quadrature{weights: []float64{1}}
		dense := quadrature{weights: []float64{1}}
		probes := quadrature{weights: []float64{1}}
		for c, column := range box.x {
			a := s.axes[c]
			cell := spline.CellAt(a.Edges, column[points[0]])
			plain = plain.times(s.rule(a, cell, cell+1, false))
			dense = dense.times(s.rule(a, cell, cell+1, true))
			probes = probes.times(floats.Span(make([]float64, 3), a.Edges[cell], a.Edges[cell+1]), make([]float64, 3))
		}
		cut := false
		for i := range probes.weights {
			cut = cut || d.RegionAt(probes.x, i) != d.RegionAt(probes.x, 0)
		}
		if cut || d.Keep(probes.x) < len(probes.weights) {
			plain = dense
		}
		kept := d.Keep(plain.x, plain.weights)
		for c, column := range plain.x {
			q.x[c] = append(q.x[c], column[:kept]...)
		}
		q.weights = append(q.weights, plain.weights[:kept]...)
	}
	return q
}

// times returns the product rule with one more coordinate.
func (q quadrature) times(nodes, weights []float64) quadrature {
	var product quadrature
	for _, column := range q.x {
		product.x = append(product.x, slices.Repeat(column, len(nodes)))
	}
	var last []float64
	for k, node := range nodes {
		for _, w := range q.weights {
			last = append(last, node)
			product.weights = append(product.weights, w*weights[k])
		}
	}
	product.x = append(product.x, last)
	return product
}

// onSurface returns a block's inputs at a few points in each cell that its surface passes through.
func (s *splineSystem) onSurface(b *pde.Block) quadrature {
	dim := len(s.mesh)
	drawn := []int{1: 16, 2: 1 << 14, 3: 1 << 16}[dim]
	perCell := []int{1: 1, 2: 12, 3: 24}[dim]
	all := s.crowdSingularities(evenly(b.Draw(domain.Seed(0, "estimate"), drawn)))
	var kept []int
	var weights []float64
	for _, points := range s.space.byCell(all.x) {
		count, weight := min(len(points), perCell), 0.0
		for _, i := range points {
			weight += all.weights[i]
		}
		kept = append(kept, points[:count]...)
		weights = append(weights, slices.Repeat([]float64{weight / float64(count)}, count)...)
	}
	q := quadrature{graph.Pick(all.x, kept), weights}
	b.TakeOver(q.x)
	return q
}

// evenly returns points with equal weights.
func evenly(x [][]float64) quadrature {
	n := len(x[0])
	return quadrature{x, slices.Repeat([]float64{1 / float64(n)}, n)}
}

// weightedDot sums the weighted products, over as many entries as there are weights.
func weightedDot(a, b, weights []float64) (sum float64) {
	for i, weight := range weights {
		sum += weight * a[i] * b[i]
	}
	return sum
}

func meanSquare(values, weights []float64) float64 { return weightedDot(values, values, weights) }
