package network

import (
	"fmt"
	"math"
	"strings"

	"github.com/aas-pinn/aas/graph"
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

// Layers hands a Method its weights. The network draws, stores and widens them.
//
// A wider network computes the same function if the new neurons come last among
// each layer's inputs. So in a graph.Join, put the network's inputs before a layer's values.
type Layers struct {
	Width, Depth int // as the config has them

	network         *Network
	inputs          *graph.Node
	layers, numbers int // handed out so far
}

// Linear returns x·W + b with Width columns, for a new matrix W. One that takes the network's inputs is a first layer.
func (l *Layers) Linear(x *graph.Node) *graph.Node {
	n := l.network
	if l.layers == len(n.hidden) {
		matrix := x.Graph().Weight(fmt.Sprint(n.name, "layer", l.layers), x.Width+1, l.Width)
		n.hidden = append(n.hidden, layer{matrix, x == l.inputs})
	}
	l.layers++
	return x.Affine(n.hidden[l.layers-1].Node)
}

// Dense returns the config's activation of Linear.
func (l *Layers) Dense(x *graph.Node) *graph.Node {
	names := strings.Split(l.network.Activation, "-")
	name := names[len(names)-1]
	if x == l.inputs && l.network.Activation != withSquares {
		name = names[0]
	}
	return activations[name](l.Linear(x))
}

// Number returns a new trained number, which starts at some value.
func (l *Layers) Number(initial float64) *graph.Node {
	n := l.network
	if l.numbers == len(n.numbers) {
		matrix := l.inputs.Graph().Weight(fmt.Sprint(n.name, "number", l.numbers), 1, 1)
		n.numbers = append(n.numbers, number{matrix, initial})
	}
	l.numbers++
	return n.numbers[l.numbers-1].Row(0)
}
