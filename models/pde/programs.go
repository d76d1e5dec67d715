package pde

import (
	"fmt"
	"slices"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/models/formula"
	"github.com/aas-pinn/aas/models/input"
)

func (b *Block) residuals() (nodes []*graph.Node) {
	for _, t := range b.Terms {
		nodes = append(nodes, t.Residual)
	}
	return nodes
}

func (b *Block) compile(g *graph.Graph, moreInputs, outputs []*graph.Node, cost *graph.Node) (*graph.Program, error) {
	p, err := g.Compile(slices.Concat(b.inputs, moreInputs), outputs, cost)
	if err != nil {
		return nil, b.Terms[0].Errorf("cannot compile %s: %v", b.Name, err)
	}
	return p, nil
}

// Residuals compiles a block's residuals, as the user wrote them.
func (m *Model) Residuals(b *Block) (*graph.Program, error) {
	return b.compile(m.Graph, nil, b.residuals(), nil)
}

// Loss compiles the residuals with more inputs, a weight for each point and a
// factor for each term, and the cost weight·Σ(factor·residual)².
func (m *Model) Loss(b *Block) (*graph.Program, error) {
	weight := m.Graph.Input("weight", 1)
	inputs := []*graph.Node{weight}
	squares := b.residuals()
	for t, r := range squares {
		factor := m.Graph.Input("factor", 1)
		inputs = append(inputs, factor)
		squares[t] = r.Mul(factor).Square()
	}
	return b.compile(m.Graph, inputs, b.residuals(), weight.Mul(graph.Sum(squares...)))
}

// Seeded compiles one more input for each term, and the cost Σ input·residual.
func (m *Model) Seeded(b *Block) (*graph.Program, error) {
	seeds := make([]*graph.Node, len(b.Terms))
	products := b.residuals()
	for t, r := range products {
		seeds[t] = m.Graph.Input("seed", 1)
		products[t] = seeds[t].Mul(r)
	}
	return b.compile(m.Graph, seeds, nil, graph.Sum(products...))
}

// Parts compiles the parts of each of a block's terms, one term after another.
func (m *Model) Parts(b *Block) (*graph.Program, error) {
	var parts []*graph.Node
	for _, t := range b.Terms {
		parts = append(parts, t.Parts...)
	}
	return b.compile(m.Graph, nil, parts, nil)
}

// Outputs compiles the unknowns before their transforms.
func (m *Model) Outputs() (*graph.Program, error) {
	return m.Values.compile(m.Graph, nil, m.system.outputs, nil)
}

func (t Term) largestPart() *graph.Node {
	size := t.Residual.Abs()
	for _, part := range t.Parts {
		size = size.Max(part.Abs())
	}
	return size
}

// Compiled is a program of formulas. Its inputs are the coordinates, then perhaps the normal, and then some nonlocal values.
type Compiled struct {
	*graph.Program
	Names     []string // of the outputs
	Normal    bool
	Nonlocals []formula.Nonlocal
}

// Formulas compiles functions of the coordinates. Beside the problem's names they may use
// residual, which for a system is the root sum of squares, and residual1, residual2 and so on.
func (m *Model) Formulas(texts ...input.Text) (c Compiled, err error) {
	s := m.system
	residuals := m.Interior().residuals()
	scope := s.scopes.anywhere
	whole := m.Graph.Const(0)
	for i, r := range residuals {
		scope.SetDefault(fmt.Sprint("residual", i+1), r)
		whole = whole.Add(r.Square())
	}
	whole = whole.Sqrt()
	if len(residuals) == 1 {
		whole = residuals[0]
	}
	scope.SetDefault("residual", whole)
	var outputs []*graph.Node
	for _, text := range texts {
		nodes, labels, err := scope.Labelled(text)
		if err != nil {
			return c, err
		}
		for _, label := range labels {
			c.Names = append(c.Names, text.Value+label)
		}
		outputs = append(outputs, nodes...)
	}
	inputs := slices.Clone(s.x)
	needed := graph.Needed(outputs...)
	c.Normal = slices.ContainsFunc(s.normal, func(n *graph.Node) bool { return slices.Contains(needed, n) })
	if c.Normal {
		inputs = append(inputs, s.normal...)
	}
	for _, p := range s.pending {
		if slices.Contains(needed, p.node) {
			inputs = append(inputs, p.node)
			c.Nonlocals = append(c.Nonlocals, p.Nonlocal)
		}
	}
	c.Program, err = m.Graph.Compile(inputs, outputs, nil)
	if err != nil {
		return c, texts[len(texts)-1].Errorf("cannot compile the formula: %v", err)
	}
	return c, nil
}

// Evaluate runs a program without a cost, and returns its output columns.
func Evaluate(e graph.Executor, p *graph.Program, weights []float64, in [][]float64) [][]float64 {
	out := graph.Columns(len(p.Outputs), len(in[0]))
	e.Run(weights, nil, graph.Batch{Program: p, Points: len(in[0]), In: in, Out: out})
	return out
}
