package pde

import (
	"errors"
	"fmt"
	"slices"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/models/formula"
	"github.com/aas-pinn/aas/models/input"
)

// system is a problem written into a graph. What stands for the unknowns is up
// to its maker: a network, a test wave, an arbitrary function, or the exact solution.
type system struct {
	*Problem
	graph         *graph.Graph
	x, normal     []*graph.Node
	borderRegions []*graph.Node // the indices of those inside and outside
	scopes, exact sides
	blocks        []*Block
	values        *Block          // the unknowns themselves, as the terms of a block
	rough         *Block          // made when first needed
	components    [][]*graph.Node // by unknown and region
	outputs       []*graph.Node   // by unknown: the component of a point's own region
	taken         []derivativeTaken
	pending       []pending
}

// Block is the residuals of one place.
type Block struct {
	*Place
	Terms []Term

	// The coordinates. Then come normals, and on a border the regions of both sides; or for
	// each term a value that is handed on, or an observed one and a mask.
	inputs []*graph.Node
}

// Term is one scalar equation.
type Term struct {
	input.Text
	formula.Equation
	Observes int // the unknown, in a term of the observations
}

func (p *Problem) newSystem(g *graph.Graph) *system {
	s := &system{Problem: p, graph: g}
	for c, name := range p.Domain.Names {
		s.x = append(s.x, g.Input(name, 1))
		if c < p.Domain.Space() {
			s.normal = append(s.normal, g.Input("the normal", 1))
		}
	}
	if len(p.Domain.Regions) > 1 {
		s.borderRegions = []*graph.Node{g.Input("the region inside", 1), g.Input("the region outside", 1)}
	}
	s.exact = s.newScopes()
	for _, scope := range s.exact.all() {
		for _, e := range p.Spec.Exact {
			scope.Define(e.Key.Value, e.Value)
		}
	}
	return s
}

// newScopes returns scopes that know all but the unknowns and the parameters.
func (s *system) newScopes() sides {
	if s.borderRegions == nil {
		scope := s.newScope(nil)
		return sides{scope, scope, scope}
	}
	region := s.graph.Lookup(regionIndex{s.Domain}, s.x[:len(s.normal)]...)
	all := sides{s.newScope(region), s.newScope(s.borderRegions[0]), s.newScope(s.borderRegions[1])}
	all.inside.Outside = all.outside
	return all
}

func (s *system) newScope(region *graph.Node) *formula.Scope {
	scope := formula.NewScope(s.graph)
	scope.Space, scope.Normal = s.x[:len(s.normal)], s.normal
	scope.Regions, scope.Region = s.Domain.Regions, region
	for c, name := range s.Domain.Names {
		scope.SetCoordinate(name, s.x[c])
	}
	for name, members := range s.vectors {
		scope.SetVector(name, s.x[members[0]:][:len(members)])
	}
	for _, d := range s.Spec.Define {
		scope.Define(d.Key.Value, d.Value)
	}
	for _, t := range s.tables {
		scope.SetTable(t.name.Value, formula.Table{Table: t, Arguments: len(t.grid)})
	}
	if len(s.Spec.Complex) > 0 && s.Problem.taken["i"] == "" {
		scope.EnableComplex()
	}
	return scope
}

func (s *system) interior() *Block { return s.blocks[0] }

// terms returns those of all blocks.
func (s *system) terms() (all []Term) {
	for _, b := range s.blocks {
		all = append(all, b.Terms...)
	}
	return all
}

// noteDerivatives moves the operands that some scopes have seen into the record of a formula.
func (s *system) noteDerivatives(text input.Text, scopes ...*formula.Scope) {
	for _, scope := range scopes {
		for _, operand := range scope.Operands {
			s.taken = append(s.taken, derivativeTaken{operand, text})
		}
		scope.Operands = nil
	}
}

// bind puts components, through the transforms, in place of the unknowns, and writes every block.
func (s *system) bind(components [][]*graph.Node, parameters []*graph.Node) error {
	s.components, s.scopes = components, s.newScopes()
	raw := s.newScopes()
	for _, own := range components {
		s.outputs = append(s.outputs, inRegion(raw.anywhere.Region, own))
	}
	for side, scope := range slices.Compact(s.scopes.all()) {
		if err := s.declareIn(scope, raw.all()[side], parameters); err != nil {
			return err
		}
	}
	s.values = &Block{Place: s.Places[0], inputs: s.x}
	for j, name := range s.Unknowns {
		text := input.Text{Value: name, At: s.variableOf(j).At}
		u, err := s.scopes.anywhere.Scalar(text)
		if err != nil {
			return err
		}
		s.values.Terms = append(s.values.Terms, Term{Text: text, Equation: formula.Equation{Residual: u}})
	}
	for _, place := range s.Places {
		b, err := s.block(place, s.scopes)
		if err != nil {
			return err
		}
		s.blocks = append(s.blocks, b)
	}
	return nil
}

// declareIn gives a scope the parameters and the unknowns. In raw, an unknown's name is its output, as in a transform.
func (s *system) declareIn(scope, raw *formula.Scope, parameters []*graph.Node) error {
	scope.Nonlocal = func(n formula.Nonlocal) (*graph.Node, error) { return s.nonlocal(scope, n) }
	for i, name := range s.Parameters {
		raw.Set(name, parameters[i])
		scope.Set(name, parameters[i])
	}
	for _, v := range s.variables {
		first := inRegion(raw.Region, s.components[v.first])
		raw.Set(v.Value, first)
		if v.complex {
			raw.SetComplex(v.Value, first, inRegion(raw.Region, s.components[v.first+1]))
		}
	}
	for _, v := range s.variables {
		text, transformed := s.Spec.Transform.Get(v.Value)
		if !transformed {
			text = v.Text
		}
		if err := scope.SetFrom(v.Value, raw, text, v.complex); err != nil {
			return err
		}
		s.noteDerivatives(text, raw)
	}
	return nil
}

func (s *system) block(place *Place, scopes sides) (*Block, error) {
	switch {
	case place.IsHandover():
		return s.handedBlock(place), nil
	case place.Kind == Observed:
		return s.observedBlock(place, scopes.anywhere)
	}
	b := &Block{Place: place, inputs: slices.Clone(s.x)}
	equations := place.equations
	if place.Kind == Interior {
		equations = slices.Concat(equations, s.hidden)
	}
	for _, text := range equations {
		terms, err := s.termsOf(text, place, scopes)
		if err != nil {
			return nil, err
		}
		b.Terms = append(b.Terms, terms...)
	}
	if place.Kind == Border {
		return b, s.completeBorder(b, scopes)
	}
	for _, t := range b.Terms {
		if !t.Residual.Uses(s.normal...) {
			continue
		}
		if place.Kind != Boundary {
			return nil, t.Errorf("dn needs a boundary, and %q holds under %s", t.Value, place.Name)
		}
		b.inputs = slices.Concat(s.x, s.normal)
	}
	return b, nil
}

func (s *system) termsOf(text input.Text, place *Place, scopes sides) (terms []Term, err error) {
	manufacturer := func() (*formula.Scope, error) {
		if len(s.Spec.Exact) == 0 {
			return nil, errors.New("manufactured needs the solution under exact")
		}
		return s.exact.at(place), nil
	}
	equations, err := scopes.at(place).Equations(text, manufacturer)
	if err != nil {
		return nil, err
	}
	s.noteDerivatives(text, scopes.anywhere, s.exact.anywhere)
	for _, e := range equations {
		t := Term{Text: text, Equation: e}
		if e.Label != "" {
			t.Value = fmt.Sprintf("%s [%s]", t.Value, e.Label)
		}
		terms = append(terms, t)
	}
	return terms, nil
}

// completeBorder adds the conditions that the user has left to the equations.
func (s *system) completeBorder(b *Block, scopes sides) error {
	b.inputs = slices.Concat(s.x, s.normal, s.borderRegions)
	equations := s.hidden
	if len(b.equations) == 0 {
		equations = slices.Concat(s.Spec.Equations, s.hidden)
	}
	region, _ := s.Spec.Regions.Find(b.Name)
	terms, err := s.continuity(equations, region.Key, scopes)
	b.Terms = append(b.Terms, terms...)
	if err == nil && len(b.Terms) == 0 {
		return region.Key.Errorf("no equation has a derivative across the border of %s, so it needs no region; use where", b.Name)
	}
	return err
}

func (s *system) observedBlock(place *Place, scope *formula.Scope) (*Block, error) {
	b := &Block{Place: place, inputs: slices.Clone(s.x)}
	for j, name := range s.Shown {
		if place.Data[len(s.x)+j] == nil {
			continue
		}
		u, err := scope.Scalar(input.Text{Value: name})
		if err != nil {
			return nil, err
		}
		value := s.graph.Input("observed "+name, 1)
		mask := s.graph.Input("mask", 1)
		b.inputs = append(b.inputs, value, mask)
		text := input.Text{Value: name + " = observed", At: s.Spec.Observations.At}
		b.Terms = append(b.Terms, Term{text, formula.Equation{Residual: u.Sub(value).Mul(mask), Parts: []*graph.Node{u.Mul(mask), value}}, j})
	}
	return b, nil
}
