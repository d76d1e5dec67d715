package evaluate

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/models/domain"
	"github.com/aas-pinn/aas/models/pde"
)

// quadrature is points with weights that add up to 1.
type quadrature struct {
	x       [][]float64
	weights []float64
}

// gauss returns the Gauss–Legendre points of every cell that lie in the domain.
func (m mesh) gauss(d *domain.Domain) quadrature {
	q := quadrature{weights: []float64{1}}
	for _, edges := range m {
		order := []int{1: 4, 2: 3, 3: 2}[len(m)]
		if len(edges) == 2 {
			order = 5
		}
		nodes, weights := make([]float64, order*(len(edges)-1)), make([]float64, order*(len(edges)-1))
		for cell := range len(edges) - 1 {
			quad.Legendre{}.FixedLocations(nodes[cell*order:][:order], weights[cell*order:][:order], edges[cell], edges[cell+1])
		}
		q = q.times(nodes, weights)
	}
	kept := d.Keep(q.x, q.weights)
	q.x, q.weights = graph.Resize(q.x, len(m), kept), q.weights[:kept]
	floats.Scale(1/floats.Sum(q.weights), q.weights)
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
			last, product.weights = append(last, node), append(product.weights, w*weights[k])
		}
	}
	product.x = append(product.x, last)
	return product
}

// onSurface returns a block's inputs at a few points in each cell that its surface passes through.
func (s *space) onSurface(b *pde.Block) quadrature {
	dim := len(s.axes)
	drawn, perCell := []int{1: 16, 2: 1 << 14, 3: 1 << 16}[dim], []int{1: 1, 2: 12, 3: 24}[dim]
	in := b.Draw(domain.Seed(0, "estimate"), drawn)
	q := quadrature{x: make([][]float64, len(in))}
	for _, points := range s.byCell(in) {
		kept := min(len(points), perCell)
		for _, i := range points[:kept] {
			for c := range in {
				q.x[c] = append(q.x[c], in[c][i])
			}
			q.weights = append(q.weights, float64(len(points))/float64(kept*drawn))
		}
	}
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
