package domain

import (
	"slices"

	"github.com/aas-pinn/aas/graph"
)

// RegionNode is Region for the space coordinates in a graph.
func (d *Domain) RegionNode(x []*graph.Node) *graph.Node {
	g := x[0].Graph()
	index := g.Const(float64(len(d.Regions) - 1))
	for r, z := range slices.Backward(d.regions) {
		index = z.gapNode(x).Below(g.Const(writtenDown), g.Const(float64(r)), index)
	}
	return index
}

func (b *ball) gapNode(x []*graph.Node) *graph.Node {
	var squares []*graph.Node
	for k, c := range b.center {
		squares = append(squares, x[k].Shift(-c).Square())
	}
	return graph.Sum(squares...).Sqrt().Shift(-b.radius).Scale(1 / b.unit)
}

func (b *box) gapNode(x []*graph.Node) (gap *graph.Node) {
	for k := range b.min {
		along := x[k].Neg().Shift(b.min[k]).Max(x[k].Shift(-b.max[k])).Scale(1 / b.frame.width(k))
		if gap != nil {
			along = along.Max(gap)
		}
		gap = along
	}
	return gap
}

func (g *polygon) gapNode(x []*graph.Node) *graph.Node {
	zero := x[0].Graph().Const(0)
	one := x[0].Graph().Const(1)
	sign, nearest := one, one
	for i, a := range g.corners {
		b := g.corners[(i+1)%len(g.corners)]
		edge := vec{X: (b.X - a.X) * g.scale.X, Y: (b.Y - a.Y) * g.scale.Y}
		dx := x[0].Shift(-a.X).Scale(g.scale.X)
		dy := x[1].Shift(-a.Y).Scale(g.scale.Y)
		along := dx.Scale(edge.X).Add(dy.Scale(edge.Y)).Scale(1 / (edge.X*edge.X + edge.Y*edge.Y)).Max(zero).Min(one)
		nearest = nearest.Min(dx.Sub(along.Scale(edge.X)).Square().Add(dy.Sub(along.Scale(edge.Y)).Square()))
		if edge.Y != 0 {
			crossed := dx.Below(dy.Scale(edge.X/edge.Y), sign.Neg(), sign)
			sign = x[1].Shift(-min(a.Y, b.Y)).Below(zero, sign, x[1].Shift(-max(a.Y, b.Y)).Below(zero, crossed, sign))
		}
	}
	return sign.Mul(nearest.Sqrt())
}
