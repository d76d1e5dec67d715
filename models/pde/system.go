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
	graph        *graph.Graph
	x, normal    []*graph.Node
	scope, exact *formula.Scope
	blocks       []*Block
	values       *Block // the unknowns themselves, as the terms of a block
	rough        *Block // made when first needed
	outputs      []*graph.Node
	taken        []derivativeTaken
}

// Block is the residuals of one place.
type Block struct {
	*Place
	Terms []Term

	inputs []*graph.Node // the coordinates; then normals, or for each term a value that is handed on, or an observed one and a mask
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
	s.exact = s.newScope()
	for _, e := range p.Spec.Exact {
		s.exact.Define(e.Key.Value, e.Value)
	}
	return s
}

func (s *system) newScope() *formula.Scope {
	scope := formula.NewScope(s.graph)
	scope.Space, scope.Normal = s.x[:len(s.normal)], s.normal
	for c, name := range s.Domain.Names {
		scope.SetCoordinate(name, s.x[c])
	}
	for name, members := range s.vectors {
		scope.SetVector(name, s.x[members[0]:][:len(members)])
	}
	for _, d := range s.Spec.Define {
		scope.Define(d.Key.Value, d.Value)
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

// bind puts outputs, through the transforms, in place of the unknowns, and writes every block.
func (s *system) bind(outputs, parameters []*graph.Node) error {
	s.outputs = outputs
	raw := s.newScope()
	s.scope = s.newScope()
	for i, name := range s.Parameters {
		raw.Set(name, parameters[i])
		s.scope.Set(name, parameters[i])
	}
	for j, name := range s.Unknowns {
		raw.Set(name, outputs[j])
	}
	s.values = &Block{Place: s.Places[0], inputs: s.x}
	for j, name := range s.Unknowns {
		u := outputs[j]
		if text, ok := s.Spec.Transform.Get(name); ok {
			var err error
			if u, err = raw.Scalar(text); err != nil {
				return err
			}
			s.noteDerivatives(text, raw)
		}
		s.scope.Set(name, u)
		s.values.Terms = append(s.values.Terms, Term{Text: s.Spec.Unknowns[j], Equation: formula.Equation{Residual: u}})
	}
	for _, place := range s.Places {
		b, err := s.block(place, s.scope)
		if err != nil {
			return err
		}
		s.blocks = append(s.blocks, b)
	}
	return nil
}

func (s *system) block(place *Place, scope *formula.Scope) (*Block, error) {
	if place.IsHandover() {
		return s.handedBlock(place), nil
	}
	b := &Block{Place: place, inputs: slices.Clone(s.x)}
	for _, text := range place.equations {
		equations, err := scope.Equations(text, s.manufacturer)
		if err != nil {
			return nil, err
		}
		s.noteDerivatives(text, scope, s.exact)
		for i, e := range equations {
			t := Term{Text: text, Equation: e}
			if len(equations) > 1 {
				t.Value = fmt.Sprintf("%s [%d]", t.Value, i+1)
			}
			if e.Residual.Uses(s.normal...) {
				if place.Kind != Boundary {
					return nil, text.Errorf("dn needs a boundary, and %q holds under %s", text.Value, place.Name)
				}
				b.inputs = slices.Concat(s.x, s.normal)
			}
			b.Terms = append(b.Terms, t)
		}
	}
	for j, name := range s.Unknowns {
		if place.Kind != Observed || place.Data[len(s.x)+j] == nil {
			continue
		}
		u, err := scope.Scalar(input.Text{Value: name})
		if err != nil {
			return nil, err
		}
		value, mask := s.graph.Input("observed "+name, 1), s.graph.Input("mask", 1)
		b.inputs = append(b.inputs, value, mask)
		text := input.Text{Value: name + " = observed", At: s.Spec.Observations.At}
		b.Terms = append(b.Terms, Term{text, formula.Equation{Residual: u.Sub(value).Mul(mask), Parts: []*graph.Node{u.Mul(mask), value}}, j})
	}
	return b, nil
}

func (s *system) manufacturer() (*formula.Scope, error) {
	if len(s.Spec.Exact) == 0 {
		return nil, errors.New("manufactured needs the solution under exact")
	}
	return s.exact, nil
}
