// Package network builds the networks of solutions and flows, one architecture a file.
package network

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/state"
)

// Network has its weights declared in a graph. Each layer is one matrix, with the bias as its last row.
type Network struct {
	Options
	name        string // what the names of its matrices start with
	frequencies *graph.Node
	hidden      []layer
	numbers     []number
	output      *graph.Node
}

type layer struct {
	*graph.Node
	first bool // it takes the inputs
}

type number struct {
	*graph.Node
	initial float64
}

// New declares a network. With no inputs it is a single row of biases.
func New(g *graph.Graph, name string, o Options, inputs, outputs int) *Network {
	n := &Network{Options: o, name: name}
	if o.Fourier > 0 {
		n.frequencies = g.Constant(name+"frequencies", inputs, o.Fourier)
	}
	last := 0
	if inputs > 0 { // a first pass declares the layers
		last = n.lastHidden(g.Input("inputs", inputs)).Width
	}
	n.output = g.Weight(name+"output", last+1, outputs)
	return n
}

// Apply returns the outputs for inputs that lie in about [-1, 1].
func (n *Network) Apply(inputs ...*graph.Node) *graph.Node {
	if len(inputs) == 0 {
		return n.output.Row(0)
	}
	return n.lastHidden(graph.Join(inputs...)).Affine(n.output)
}

const withSquares = "squares-silu"

func (n *Network) lastHidden(x *graph.Node) *graph.Node {
	features := []*graph.Node{x}
	if n.Activation == withSquares {
		features = nil
		for _, column := range x.Columns() { // side by side, so that a derivative in one input takes two rows of the weights
			features = append(features, column, column.Square())
		}
	}
	if n.frequencies != nil {
		phase := x.MatMul(n.frequencies, 0)
		features = append(features, phase.Sin(), phase.Cos())
	}
	x = graph.Join(features...)
	method := n.Method
	if method == nil {
		method = &MLP{}
	}
	return method.Hidden(&Layers{Width: n.Width, Depth: n.Depth, network: n, inputs: x}, x)
}

// Initialize draws the network's part of a flat vector of weights.
func (n *Network) Initialize(flat []float64, rng *rand.Rand) {
	if n.frequencies != nil {
		for i := range n.frequencies.Of(flat) {
			n.frequencies.Of(flat)[i] = math.Pi * n.FourierScale * rng.NormFloat64()
		}
	}
	glorot := func(matrix *graph.Node, scale, biasShare float64) {
		limit := math.Sqrt(6/float64(matrix.Rows-1+matrix.Width)) * scale
		values := matrix.Of(flat)
		for i := range values {
			values[i] = limit * (2*rng.Float64() - 1)
			if i/matrix.Width == matrix.Rows-1 {
				values[i] *= biasShare
			}
		}
	}
	for _, l := range n.hidden {
		if l.first {
			glorot(l.Node, n.InitialScale, n.InitialBias)
		} else {
			glorot(l.Node, 1, 0)
		}
	}
	glorot(n.output, n.OutputScale, 0)
	for _, number := range n.numbers {
		number.Of(flat)[0] = number.initial
	}
}

// RowOf returns the row of the first layers that takes an input.
func (n *Network) RowOf(input int) int {
	if n.Activation == withSquares {
		return 2 * input
	}
	return input
}

// FirstLayers returns the matrices that take the inputs.
func (n *Network) FirstLayers() (matrices []*graph.Node) {
	for _, l := range n.hidden {
		if l.first {
			matrices = append(matrices, l.Node)
		}
	}
	return matrices
}

// Inherit makes the network compute what one did that was no wider. Stored gives that one's matrices by name.
func (n *Network) Inherit(flat []float64, stored func(name string) (values []float64, columns int)) error {
	if _, columns := stored(fmt.Sprint(n.name, "layer", len(n.hidden))); columns > 0 {
		return fmt.Errorf("its network has more than the %d layers of this one", len(n.hidden))
	}
	matrices := []*graph.Node{n.output}
	for _, l := range n.hidden {
		matrices = append(matrices, l.Node)
	}
	for _, number := range n.numbers {
		matrices = append(matrices, number.Node)
	}
	for _, matrix := range matrices {
		values, columns := stored(matrix.Name)
		if columns == 0 {
			return fmt.Errorf("its network has no %s", matrix.Name)
		}
		rows := len(values) / columns
		if columns > matrix.Width && matrix != n.output || rows > matrix.Rows && matrix == n.output {
			return fmt.Errorf("its network is wider than %d", n.Width)
		}
		if rows > matrix.Rows || rows < matrix.Rows && slices.Contains(n.FirstLayers(), matrix) || matrix == n.output && columns != matrix.Width {
			return fmt.Errorf("its %s is for other coordinates or unknowns", matrix.Name)
		}
		embed(matrix, flat, values, columns)
	}
	return nil
}

// embed puts a narrower layer into a matrix. The new inputs get no weight in the old outputs, and the new outputs keep their weights.
func embed(matrix *graph.Node, flat, narrower []float64, columns int) {
	inputs := len(narrower)/columns - 1
	for i := range matrix.Rows {
		row := matrix.Of(flat)[i*matrix.Width:][:columns]
		switch {
		case i < inputs:
			copy(row, narrower[i*columns:])
		case i == matrix.Rows-1:
			copy(row, narrower[inputs*columns:])
		default:
			clear(row)
		}
	}
}

// Rescale makes an output that factor times what it was, plus a shift.
func (n *Network) Rescale(flat []float64, output int, factor, shift float64) {
	last := n.output
	values := last.Of(flat)
	for i := range last.Rows {
		values[i*last.Width+output] *= factor
	}
	values[(last.Rows-1)*last.Width+output] += shift
}

// Persist implements state.Persister, for what is not in the flat vector.
func (n *Network) Persist(s state.Store) {
	if n.frequencies != nil {
		s.Fixed(n.frequencies.Name, n.frequencies.Of(nil))
	}
}
