package pde

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/models/domain"
	"github.com/aas-pinn/aas/models/formula"
	"github.com/aas-pinn/aas/models/input"
)

// system is a problem written into a graph. What stands for the unknowns is up
// to its maker: a network, a test wave, or the exact solution.
type system struct {
	*Problem
	graph        *graph.Graph
	x, normal    []*graph.Node
	scope, exact *formula.Scope
	blocks       []*Block
}

// Block is the residuals of one place.
type Block struct {
	*Place
	Terms []Term

	inputs []*graph.Node // the coordinates; then normals, or a value and a mask for each term of the observations
}

// Term is one scalar equation.
type Term struct {
	input.Text
	formula.Equation
}

func (p *Problem) newSystem(g *graph.Graph) *system {
	s := &system{Problem: p, graph: g}
	for c, name := range p.Domain.Names {
		if s.x = append(s.x, g.Input(name, 1)); c < p.Domain.Space() {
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

// centred returns a coordinate mapped to [-1, 1].
func (s *system) centred(c int) *graph.Node {
	low, high := s.Domain.Min[c], s.Domain.Max[c]
	return s.x[c].Shift(-(low + high) / 2).Scale(2 / (high - low))
}

// bind puts outputs, through the transforms, in place of the unknowns, and writes every block.
func (s *system) bind(outputs, parameters []*graph.Node) error {
	raw := s.newScope()
	s.scope = s.newScope()
	for i, name := range s.Parameters {
		raw.Set(name, parameters[i])
		s.scope.Set(name, parameters[i])
	}
	for j, name := range s.Unknowns {
		raw.Set(name, outputs[j])
	}
	for j, name := range s.Unknowns {
		u := outputs[j]
		if text, ok := s.Spec.Transform.Get(name); ok {
			var err error
			if u, err = raw.Scalar(text); err != nil {
				return err
			}
		}
		s.scope.Set(name, u)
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
	b := &Block{Place: place, inputs: slices.Clone(s.x)}
	for _, text := range place.equations {
		equations, err := scope.Equations(text, s.manufacturer)
		if err != nil {
			return nil, err
		}
		for i, e := range equations {
			t := Term{text, e}
			if len(equations) > 1 {
				t.Value = fmt.Sprintf("%s [%d]", t.Value, i+1)
			}
			if e.Residual.Uses(s.normal...) {
				if place.Surface == nil || place.Name == domain.Initial {
					return nil, text.Errorf("dn needs a boundary, and %q holds under %s", text.Value, place.Name)
				}
				b.inputs = slices.Concat(s.x, s.normal)
			}
			b.Terms = append(b.Terms, t)
		}
	}
	for j, name := range s.Unknowns {
		if place.Data == nil || place.Data[len(s.x)+j] == nil {
			continue
		}
		u, err := scope.Scalar(input.Text{Value: name})
		if err != nil {
			return nil, err
		}
		value, mask := s.graph.Input("observed "+name, 1), s.graph.Input("mask", 1)
		b.inputs = append(b.inputs, value, mask)
		text := input.Text{Value: name + " = observed", At: s.Spec.Observations.At}
		b.Terms = append(b.Terms, Term{text, formula.Equation{Residual: u.Sub(value).Mul(mask)}})
	}
	return b, nil
}

func (s *system) manufacturer() (*formula.Scope, error) {
	if len(s.Spec.Exact) == 0 {
		return nil, errors.New("manufactured needs the solution under exact")
	}
	return s.exact, nil
}

// Points returns storage for the block's inputs at n points. Observations have no more points than rows.
func (b *Block) Points(n int) [][]float64 {
	if b.Data != nil {
		n = min(n, len(b.Data[0]))
	}
	return graph.Columns(len(b.inputs), n)
}

// Sequence returns a source of the block's points.
func (b *Block) Sequence(d *domain.Domain, seed uint64) *domain.Sequence {
	dim := d.Dim()
	switch {
	case b.Surface != nil:
		dim = b.Surface.Dim()
	case b.Data != nil:
		dim = 1
	}
	return domain.NewSequence(domain.Sobol, dim, domain.Seed(seed, b.Name))
}

// Sample fills storage from Points with evenly spread points.
func (b *Block) Sample(d *domain.Domain, source *domain.Sequence, in [][]float64) {
	x, rest := in[:d.Dim()], in[d.Dim():]
	switch {
	case b.Data != nil:
		b.pickRows(source, x, rest)
	case b.Surface == nil:
		d.Sample(source, x)
	case len(rest) == 0:
		b.Surface.Sample(source, x, nil)
	default:
		b.Surface.Sample(source, x, rest)
	}
}

// pickRows takes all observations, or else a random selection.
func (b *Block) pickRows(source *domain.Sequence, x, observed [][]float64) {
	rows := len(b.Data[0])
	source.Next(x[:1])
	for i, u := range x[0] {
		row, rest := i, observed
		if len(x[0]) < rows {
			row = int(u * float64(rows))
		}
		for c, column := range b.Data {
			switch {
			case c < len(x):
				x[c][i] = column[row]
			case column == nil:
			case math.IsNaN(column[row]):
				rest[0][i], rest[1][i], rest = 0, 0, rest[2:]
			default:
				rest[0][i], rest[1][i], rest = column[row], 1, rest[2:]
			}
		}
	}
}
