// Package network builds multilayer perceptrons.
package network

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/state"
)

var activations = map[string]func(*graph.Node) *graph.Node{
	"tanh": (*graph.Node).Tanh,
	"sin":  (*graph.Node).Sin,
	"silu": func(x *graph.Node) *graph.Node { return gated(x, x.Scale(0.5)) },
	"gelu": func(x *graph.Node) *graph.Node {
		return gated(x, x.Add(x.Pow(3).Scale(0.044715)).Scale(math.Sqrt(2/math.Pi)))
	},
}

func gated(x, gate *graph.Node) *graph.Node { return x.Mul(gate.Tanh().Shift(1)).Scale(0.5) }

// Network is a perceptron whose weights are declared in a graph. Each layer is
// one matrix, with the bias as its last row.
type Network struct {
	Options
	frequencies *graph.Node
	layers      []*graph.Node
}

// New declares a network. With no inputs it is a single row of biases.
func New(g *graph.Graph, name string, o Options, inputs, outputs int) *Network {
	n := &Network{Options: o}
	if o.Fourier > 0 {
		n.frequencies = g.Constant(name+"frequencies", inputs, o.Fourier)
		inputs += 2 * o.Fourier
	}
	for i := 0; i < o.Depth && inputs > 0; i++ {
		n.layers, inputs = append(n.layers, g.Weight(fmt.Sprintf("%slayer%d", name, i), inputs+1, o.Width)), o.Width
	}
	n.layers = append(n.layers, g.Weight(name+"output", inputs+1, outputs))
	return n
}

// Apply returns the outputs for inputs that lie in about [-1, 1].
func (n *Network) Apply(inputs ...*graph.Node) *graph.Node {
	hidden, output := n.layers[:len(n.layers)-1], n.layers[len(n.layers)-1]
	if len(inputs) == 0 {
		return output.Row(0)
	}
	h := graph.Join(inputs...)
	if n.frequencies != nil {
		phase := h.MatMul(n.frequencies, 0)
		h = graph.Join(h, phase.Sin(), phase.Cos())
	}
	for l, w := range hidden {
		h = activations[n.activationOf(l)](h.Affine(w))
	}
	return h.Affine(output)
}

// activationOf names that of a hidden layer. In a name such as sin-silu, the first part is the first layer's.
func (n *Network) activationOf(layer int) string {
	names := strings.Split(n.Activation, "-")
	return names[min(layer, len(names)-1)]
}

// Initialize draws the network's part of a flat vector of weights.
func (n *Network) Initialize(flat []float64, rng *rand.Rand) {
	if n.frequencies != nil {
		for i := range n.frequencies.Of(flat) {
			n.frequencies.Of(flat)[i] = math.Pi * n.FourierScale * rng.NormFloat64()
		}
	}
	for l, w := range n.layers {
		limit, bias := math.Sqrt(6/float64(w.Rows-1+w.Width)), 0.0
		switch l {
		case len(n.layers) - 1:
			limit *= n.OutputScale
		case 0:
			limit, bias = limit*n.InitialScale, n.InitialBias
		}
		values := w.Of(flat)
		for i := range values {
			if values[i] = limit * (2*rng.Float64() - 1); i/w.Width == w.Rows-1 {
				values[i] *= bias
			}
		}
	}
}

// Matrices returns the trained layers, the output last.
func (n *Network) Matrices() []*graph.Node { return n.layers }

// Inherit makes layer l compute what a narrower layer did, whose matrix has that
// many columns. The new inputs get no weight in the old outputs, and the new
// outputs keep their weights.
func (n *Network) Inherit(flat []float64, l int, narrower []float64, columns int) {
	layer := n.layers[l]
	inputs := len(narrower)/columns - 1
	for i := range layer.Rows {
		row := layer.Of(flat)[i*layer.Width:][:columns]
		switch {
		case i < inputs:
			copy(row, narrower[i*columns:])
		case i == layer.Rows-1:
			copy(row, narrower[inputs*columns:])
		default:
			clear(row)
		}
	}
}

// Rescale makes an output that factor times what it was, plus a shift.
func (n *Network) Rescale(flat []float64, output int, factor, shift float64) {
	last := n.layers[len(n.layers)-1]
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
