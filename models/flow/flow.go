// Package flow has normalizing flows on the unit cube, one architecture a file.
//
// A flow is a chain of invertible layers from the cube to a uniform prior on the cube. So
// its density lives exactly on the cube, and is the product of the layers' Jacobians.
package flow

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/internal/registry"
	"github.com/aas-pinn/aas/models/network"
)

// Options describe a flow.
type Options struct {
	Method Method `yaml:"method,inline" doc:"The kind of flow."`
	Layers int    `yaml:"layers" min:"2" max:"32" doc:"Number of couplings; for krnet, in each stage."`
	Width  int    `yaml:"width" min:"1" max:"256" doc:"Neurons in each of a coupling's two hidden layers."`
	Cells  int    `yaml:"cells" min:"1" max:"32" doc:"Pieces in the spline of a coupling, or of krnet's CDF layer."`
}

// Method is an architecture with its own settings.
type Method interface {
	registry.Method
	layers(b *builder) []layer
}

var methods = registry.Of[Method]{}

// Default returns the default settings of a method, which must exist.
func Default(name string) Method { return methods.Default(name) }

// Methods returns every architecture with its default settings, by name.
func Methods() []Method { return methods.All() }

// layer moves some coordinates, in a way that may depend on others.
type layer struct {
	given, moved []int
	// at returns the map for some values of the given coordinates, which are nil if there are none.
	at func(given *graph.Node) bijection
}

// bijection acts on each column alone. Both ways return the logarithm of the slope of forward.
type bijection interface {
	forward(x *graph.Node) (y, logSlope *graph.Node)
	inverse(y *graph.Node) (x, logSlope *graph.Node)
}

// builder declares the weights of a flow's layers.
type builder struct {
	Options
	dim      int
	graph    *graph.Graph
	networks []*network.Network
}

// conditioner declares a network that starts at zero. Without inputs it is a row of numbers.
func (b *builder) conditioner(inputs, outputs int) *network.Network {
	shape := network.Options{Width: b.Width, Depth: 2, Activation: "tanh", InitialScale: 2, InitialBias: 0.5}
	n := network.New(b.graph, fmt.Sprintf("coupling%d.", len(b.networks)), shape, inputs, outputs)
	b.networks = append(b.networks, n)
	return n
}

// Flow is a flow with its own graph and weights.
type Flow struct {
	Graph   *graph.Graph
	Weights []float64
	layers  []layer
}

// New returns a flow in dim dimensions whose trained layers start as the identity.
func New(o Options, dim int, seed uint64) *Flow {
	b := &builder{Options: o, dim: dim, graph: graph.New()}
	f := &Flow{Graph: b.graph, layers: o.Method.layers(b)}
	f.Weights = make([]float64, f.Graph.Size)
	rng := rand.New(rand.NewPCG(seed, 0))
	for _, n := range b.networks {
		n.Initialize(f.Weights, rng)
	}
	return f
}

// Forward maps points to the uniform prior, and returns the log-density at them.
func (f *Flow) Forward(x *graph.Node) (prior, logDensity *graph.Node) {
	return through(f.layers, x, bijection.forward)
}

// Inverse maps the uniform prior to points that follow the density, and returns its logarithm at them.
func (f *Flow) Inverse(prior *graph.Node) (x, logDensity *graph.Node) {
	reversed := slices.Clone(f.layers)
	slices.Reverse(reversed)
	return through(reversed, prior, bijection.inverse)
}

func through(layers []layer, x *graph.Node, move func(bijection, *graph.Node) (y, logSlope *graph.Node)) (y, logDensity *graph.Node) {
	columns := x.Columns()
	gather := func(coordinates []int) *graph.Node {
		if len(coordinates) == 0 {
			return nil
		}
		picked := make([]*graph.Node, len(coordinates))
		for i, c := range coordinates {
			picked[i] = columns[c]
		}
		return graph.Join(picked...)
	}
	logs := map[int]*graph.Node{} // by their width, so that whole rows are added
	for _, l := range layers {
		moved, logSlope := move(l.at(gather(l.given)), gather(l.moved))
		for i, coordinate := range l.moved {
			columns[coordinate] = moved.Slice(i, 1)
		}
		if earlier := logs[logSlope.Width]; earlier != nil {
			logSlope = earlier.Add(logSlope)
		}
		logs[logSlope.Width] = logSlope
	}
	var terms []*graph.Node
	for _, width := range slices.Sorted(maps.Keys(logs)) {
		terms = append(terms, logs[width].Columns()...)
	}
	return graph.Join(columns...), graph.Sum(terms...)
}

// Score returns |∇ log p|² at x, the heart of both gradient penalties, in
// coordinates in which the cube has sides of these lengths.
func (f *Flow) Score(x *graph.Node, sides []float64) *graph.Node {
	_, logDensity := f.Forward(x)
	squares := logDensity.Gradient(x).Columns()
	for i, side := range sides {
		squares[i] = squares[i].Scale(1 / side).Square()
	}
	return graph.Sum(squares...)
}
