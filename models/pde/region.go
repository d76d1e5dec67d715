package pde

import (
	"slices"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/models/domain"
	"github.com/aas-pinn/aas/models/formula"
	"github.com/aas-pinn/aas/models/input"
)

// Each unknown is a smooth function of its own in each region: a component. A border's conditions join them.

// Components returns their number, for all unknowns.
func (p *Problem) Components() int { return len(p.Unknowns) * len(p.Domain.Regions) }

// Component returns the index of the one that a derivative is of.
func (p *Problem) Component(d Derivative) int { return d.Unknown*len(p.Domain.Regions) + d.Region }

// regionIndex is the index of a point's region, as a graph.Table.
type regionIndex struct{ *domain.Domain }

// Stepwise implements graph.Stepwise.
func (regionIndex) Stepwise() {}

// Evaluate implements graph.Table.
func (d regionIndex) Evaluate(_ []int, x [][]float64, values []float64) {
	for i := range values {
		values[i] = float64(d.RegionAt(x, i))
	}
}

// Write returns the same in nodes of a graph.
func (d regionIndex) Write(x []*graph.Node) *graph.Node { return d.RegionNode(x) }

// inRegion chooses among components by a region's index.
func inRegion(index *graph.Node, components []*graph.Node) *graph.Node {
	chosen := components[len(components)-1]
	for r, component := range slices.Backward(components[:len(components)-1]) {
		chosen = index.Below(index.Graph().Const(float64(r)+0.5), component, chosen)
	}
	return chosen
}

// sides holds the scopes of the points in the domain, and of the two sides of a border.
type sides struct{ anywhere, inside, outside *formula.Scope }

func (s sides) all() []*formula.Scope { return []*formula.Scope{s.anywhere, s.inside, s.outside} }

func (s sides) at(place *Place) *formula.Scope {
	if place.Kind == Border {
		return s.inside
	}
	return s.anywhere
}

const continuous = " is continuous"

// continuity returns the terms that keep some equations free of deltas at a border: whatever they differentiate across it must not jump.
func (s *system) continuity(equations []input.Text, region input.Text, scopes sides) (terms []Term, err error) {
	var found [2][]formula.Continuous
	for side, scope := range []*formula.Scope{scopes.inside, scopes.outside} {
		found[side], err = scope.ContinuousIn(equations)
		if err != nil {
			return nil, err
		}
	}
	for k, inside := range found[0] {
		outside := found[1][k].Node
		jump := outside.Sub(inside.Node)
		if inside.Node == outside || slices.ContainsFunc(terms, func(t Term) bool { return t.Residual == jump }) {
			continue
		}
		text := input.Text{Value: inside.Text + continuous, At: region.At}
		terms = append(terms, Term{
			Text:     text,
			Equation: formula.Equation{Residual: jump, Parts: []*graph.Node{outside, inside.Node}},
		})
	}
	return terms, nil
}

// fillSides writes the regions inside and outside of a border's points, which come with their normals.
func (b *Block) fillSides(in [][]float64) {
	d := b.domain
	normal := in[d.Dim():]
	regions := in[d.Dim()+d.Space():]
	for k, side := range []float64{-1, 1} {
		beside := d.Beside(in, normal, side)
		for i := range regions[k] {
			regions[k][i] = float64(d.RegionAt(beside, i))
		}
	}
}
