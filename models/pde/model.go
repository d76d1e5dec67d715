package pde

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/models/input"
	"github.com/aas-pinn/aas/models/network"
)

// MaxWeights limits the size of a network.
const MaxWeights = 5_000_000

// Model is a problem with a network for its unknowns.
type Model struct {
	*Problem
	Graph  *graph.Graph
	Blocks []*Block // in the order of the places

	system     *system
	network    *network.Network
	outputs    *graph.Node // of the network
	parameters *graph.Node // one row: each parameter's change, relative to its first guess
}

// NewModel writes the graph. Each network output is multiplied by an amplitude and added to an offset.
func (p *Problem) NewModel(o network.Options, offset, amplitude []float64) (*Model, error) {
	g := graph.New()
	m := &Model{Problem: p, Graph: g, system: p.newSystem(g)}
	var features []*graph.Node
	for c, periodic := range p.periodic {
		if z := m.system.centred(c); periodic {
			features = append(features, z.Scale(math.Pi).Cos(), z.Scale(math.Pi).Sin())
		} else {
			features = append(features, z)
		}
	}
	if m.network = network.New(g, "", o, len(features), len(p.Unknowns)); g.Size > MaxWeights {
		return nil, input.Errorf(p.Spec.At, "the network has %d weights, and the limit is %d; lower network.width or network.depth", g.Size, MaxWeights)
	}
	m.outputs = m.network.Apply(features...)
	outputs := m.outputs.Columns()
	for j := range outputs {
		outputs[j] = outputs[j].Scale(amplitude[j]).Shift(offset[j])
	}
	var parameters []*graph.Node
	if len(p.guesses) > 0 {
		m.parameters = g.Weight("parameters", 1, len(p.guesses))
		for i, change := range m.parameters.Row(0).Columns() {
			parameters = append(parameters, change.Scale(unit(p.guesses[i])).Shift(p.guesses[i]))
		}
	}
	err := m.system.bind(outputs, parameters)
	m.Blocks = m.system.blocks
	return m, err
}

func unit(guess float64) float64 {
	if guess == 0 {
		return 1
	}
	return math.Abs(guess)
}

// InitialWeights returns the flat vector that a seed starts from.
func (m *Model) InitialWeights(seed uint64) []float64 {
	weights := make([]float64, m.Graph.Size)
	m.network.Initialize(weights, rand.New(rand.NewPCG(seed, 0)))
	return weights
}

// Fitted returns the values of the parameters, in their order.
func (m *Model) Fitted(weights []float64) []float64 {
	values := slices.Clone(m.guesses)
	for i, guess := range values {
		values[i] += unit(guess) * m.parameters.Of(weights)[i]
	}
	return values
}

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

// Loss compiles the residuals with one more input, a weight for each point, and
// the cost weight·Σ(factor·residual)².
func (m *Model) Loss(b *Block, factors []float64) (*graph.Program, error) {
	weight, squares := m.Graph.Input("weight", 1), b.residuals()
	for t, r := range squares {
		squares[t] = r.Scale(factors[t]).Square()
	}
	return b.compile(m.Graph, []*graph.Node{weight}, b.residuals(), weight.Mul(graph.Sum(squares...)))
}

// Linear compiles one more input for each term, and the cost Σ input·residual.
func (m *Model) Linear(b *Block) (*graph.Program, error) {
	seeds, products := make([]*graph.Node, len(b.Terms)), b.residuals()
	for t, r := range products {
		seeds[t] = m.Graph.Input("seed", 1)
		products[t] = seeds[t].Mul(r)
	}
	return b.compile(m.Graph, seeds, nil, graph.Sum(products...))
}

// Sizes compiles each term's residual, and then the largest of each term's parts.
func (m *Model) Sizes(b *Block) (*graph.Program, error) {
	return b.compile(m.Graph, nil, b.withSizes(), nil)
}

// Excursions compiles the network's own outputs: how far each unknown is from its offset, in amplitudes.
func (m *Model) Excursions() (*graph.Program, error) {
	return m.Blocks[0].compile(m.Graph, nil, m.outputs.Columns(), nil)
}

func (b *Block) withSizes() []*graph.Node {
	outputs := b.residuals()
	for _, t := range b.Terms {
		size := t.Residual.Abs()
		for _, part := range t.Parts {
			size = size.Max(part.Abs())
		}
		outputs = append(outputs, size)
	}
	return outputs
}

// Formulas compiles functions of the coordinates, and returns a name for each
// output. Beside the problem's names they may use residual, which for a system
// is the root sum of squares, and residual1, residual2 and so on.
func (m *Model) Formulas(texts ...input.Text) (p *graph.Program, names []string, err error) {
	s, residuals := m.system, m.Blocks[0].residuals()
	whole := m.Graph.Const(0)
	for i, r := range residuals {
		s.scope.SetDefault(fmt.Sprint("residual", i+1), r)
		whole = whole.Add(r.Square())
	}
	if whole = whole.Sqrt(); len(residuals) == 1 {
		whole = residuals[0]
	}
	s.scope.SetDefault("residual", whole)
	var outputs []*graph.Node
	for _, text := range texts {
		nodes, err := s.scope.Vector(text)
		if err != nil {
			return nil, nil, err
		}
		for i := range nodes {
			if names = append(names, text.Value); len(nodes) > 1 {
				names[len(names)-1] += fmt.Sprintf("[%d]", i+1)
			}
		}
		outputs = append(outputs, nodes...)
	}
	if p, err = m.Graph.Compile(s.x, outputs, nil); err != nil {
		return nil, nil, texts[len(texts)-1].Errorf("cannot compile the formula: %v", err)
	}
	return p, names, nil
}

// Evaluate runs a program without a cost, and returns its output columns.
func Evaluate(e graph.Executor, p *graph.Program, weights []float64, in [][]float64) [][]float64 {
	out := graph.Columns(len(p.Outputs), len(in[0]))
	e.Run(weights, nil, graph.Batch{Program: p, Points: len(in[0]), In: in, Out: out})
	return out
}
