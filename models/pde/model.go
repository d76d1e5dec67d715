package pde

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/aas-pinn/aas/graph"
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
		*part.values = row.Of(nil)
		constants[part.values] = row.Row(0).Columns()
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
	for _, layer := range m.Network.FirstLayers() {
		for i := range m.inputsOf(coordinate) {
			values := layer.Of(weights)[m.Network.RowOf(row+i)*layer.Width:][first:layer.Width]
			floats.Scale(max(1, wavenumber/floats.Norm(values, math.Inf(1))), values)
		}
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
	m.Guess[parameter] = m.Fitted(weights)[parameter]
	m.Unit[parameter] = unit
	m.parameters.Of(weights)[parameter] = 0
}
