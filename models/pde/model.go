package pde

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/models/formula"
	"github.com/aas-pinn/aas/models/input"
	"github.com/aas-pinn/aas/models/network"
)

// MaxWeights limits the size of a network.
const MaxWeights = 5_000_000

// Model is a problem with a network for its unknowns.
type Model struct {
	*Problem
	// Frame is held by constants of the graph, so a change needs no compilation.
	// Only whether a coordinate is thin cannot change.
	Frame
	Graph      *graph.Graph
	Network    *network.Network
	Correction Correction // nil unless the model is correctable
	Blocks     []*Block   // in the order of the places
	Values     *Block     // the unknowns, as the terms of a block

	system     *system
	parameters *graph.Node // one row
}

// NewModel writes the graph. A correctable model adds its Correction to the network.
func (p *Problem) NewModel(o network.Options, frame Frame, correctable bool) (*Model, error) {
	g := graph.New()
	m := &Model{Problem: p, Frame: frame, Graph: g, system: p.newSystem(g)}
	constants := map[*[]float64][]*graph.Node{}
	for _, part := range m.parts() {
		if len(*part.values) == 0 {
			continue
		}
		row := g.Constant(part.name, 1, len(*part.values))
		copy(row.Of(nil), *part.values)
		*part.values, constants[part.values] = row.Of(nil), row.Row(0).Columns()
	}
	m.Network = network.New(g, "", o, len(m.features(constants, nil)), p.Components())
	if g.Size > MaxWeights {
		return nil, input.Errorf(p.Spec.At, "the network has %d weights, and the limit is %d; lower network.width or network.depth", g.Size, MaxWeights)
	}
	if correctable {
		m.Correction = make(Correction, p.Components())
	}
	components := make([][]*graph.Node, len(p.Unknowns))
	for j := range components {
		outputs := m.Network.Apply(m.features(constants, p.variableOf(j).field)...).Columns()
		for r := range p.Domain.Regions {
			k := p.Component(Derivative{Unknown: j, Region: r})
			component := outputs[k].Mul(constants[&m.Amplitude][j]).Add(constants[&m.Offset][j])
			if correctable {
				component = component.Add(g.Lookup(&m.Correction[k], m.system.x...))
			}
			components[j] = append(components[j], component)
		}
	}
	var parameters []*graph.Node
	if len(p.Parameters) > 0 {
		m.parameters = g.Weight("parameters", 1, len(p.Parameters))
		for i, change := range m.parameters.Row(0).Columns() {
			parameters = append(parameters, change.Mul(constants[&m.Unit][i]).Add(constants[&m.Guess][i]))
		}
	}
	err := m.system.bind(components, parameters)
	m.Blocks, m.Values = m.system.blocks, m.system.values
	return m, err
}

// features returns the network's inputs. For a field, the coordinates that it does not depend on stand at their centre.
func (m *Model) features(constants map[*[]float64][]*graph.Node, of *field) (features []*graph.Node) {
	for c, x := range m.system.x {
		z := m.Graph.Const(0)
		if of == nil || of.of[c] {
			z = x.Sub(constants[&m.Centre][c]).Mul(constants[&m.Stretch][c])
		}
		switch gain := constants[&m.Gain][c]; {
		case m.Domain.Periodic[c]:
			features = append(features, z.Scale(math.Pi).Cos(), z.Scale(math.Pi).Sin())
		case m.Thin(c): // so small an input cannot bend the network, and the equation needs a curvature
			features = append(features, z.Mul(gain), z.Square().Mul(gain))
		default:
			features = append(features, z)
		}
	}
	return features
}

// RescaleOutput makes the network's output for an unknown that factor times what it was, plus a shift.
func (m *Model) RescaleOutput(weights []float64, unknown int, factor, shift float64) {
	for r := range m.Domain.Regions {
		m.Network.Rescale(weights, m.Component(Derivative{Unknown: unknown, Region: r}), factor, shift)
	}
}

// Interior returns the block of the equations.
func (m *Model) Interior() *Block { return m.system.interior() }

// InitialWeights returns the flat vector that a seed starts from, and draws the network's constants.
func (m *Model) InitialWeights(seed uint64) []float64 {
	weights := make([]float64, m.Graph.Size)
	m.Network.Initialize(weights, rand.New(rand.NewPCG(seed, 0)))
	return weights
}

// Fitted returns the values of the parameters, in their order.
func (m *Model) Fitted(weights []float64) []float64 {
	values := slices.Clone(m.Guess)
	for i := range values {
		values[i] += m.Unit[i] * m.parameters.Of(weights)[i]
	}
	return values
}

// Reframe gives an output another offset and amplitude, and changes the weights so that it stays the same function.
func (m *Model) Reframe(weights []float64, unknown int, offset, amplitude float64) {
	m.RescaleOutput(weights, unknown, m.Amplitude[unknown]/amplitude, (m.Offset[unknown]-offset)/amplitude)
	m.Offset[unknown], m.Amplitude[unknown] = offset, amplitude
}

// Quicken scales up the weights of a coordinate in the first layer's neurons from one on, until the largest gives some wavenumber.
func (m *Model) Quicken(weights []float64, coordinate, first int, wavenumber float64) {
	row := 0
	for c := range coordinate {
		row += m.inputsOf(c)
	}
	if m.Domain.Periodic[coordinate] {
		wavenumber /= math.Pi
	}
	layer := m.Network.Matrices()[0]
	for i := range m.inputsOf(coordinate) {
		values := layer.Of(weights)[(row+i)*layer.Width:][first:layer.Width]
		floats.Scale(max(1, wavenumber/floats.Norm(values, math.Inf(1))), values)
	}
}

// inputsOf returns how many of the network's inputs a coordinate has.
func (m *Model) inputsOf(c int) int {
	if m.Domain.Periodic[c] || m.Thin(c) {
		return 2
	}
	return 1
}

// Move adds a step to each parameter that is not held.
func (m *Model) Move(weights, steps []float64) {
	for i, step := range steps {
		if m.Unit[i] != 0 {
			m.parameters.Of(weights)[i] += step / m.Unit[i]
		}
	}
}

// Recentre makes a parameter's value its guess, and gives it another unit.
func (m *Model) Recentre(weights []float64, parameter int, unit float64) {
	m.Guess[parameter], m.Unit[parameter] = m.Fitted(weights)[parameter], unit
	m.parameters.Of(weights)[parameter] = 0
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

// Loss compiles the residuals with more inputs, a weight for each point and a
// factor for each term, and the cost weight·Σ(factor·residual)².
func (m *Model) Loss(b *Block) (*graph.Program, error) {
	weight := m.Graph.Input("weight", 1)
	inputs, squares := []*graph.Node{weight}, b.residuals()
	for t, r := range squares {
		factor := m.Graph.Input("factor", 1)
		inputs, squares[t] = append(inputs, factor), r.Mul(factor).Square()
	}
	return b.compile(m.Graph, inputs, b.residuals(), weight.Mul(graph.Sum(squares...)))
}

// Seeded compiles one more input for each term, and the cost Σ input·residual.
func (m *Model) Seeded(b *Block) (*graph.Program, error) {
	seeds, products := make([]*graph.Node, len(b.Terms)), b.residuals()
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
	s, residuals := m.system, m.Interior().residuals()
	scope, whole := s.scopes.anywhere, m.Graph.Const(0)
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
	inputs, needed := slices.Clone(s.x), graph.Needed(outputs...)
	c.Normal = slices.ContainsFunc(s.normal, func(n *graph.Node) bool { return slices.Contains(needed, n) })
	if c.Normal {
		inputs = append(inputs, s.normal...)
	}
	for _, p := range s.pending {
		if slices.Contains(needed, p.node) {
			inputs, c.Nonlocals = append(inputs, p.node), append(c.Nonlocals, p.Nonlocal)
		}
	}
	if c.Program, err = m.Graph.Compile(inputs, outputs, nil); err != nil {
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
