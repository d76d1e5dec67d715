// Package flow is a normalizing flow on the unit cube, in the style of KRnet.
//
// Each coupling sends some coordinates through the distribution function of a
// smooth spline density, whose shape a network reads off the others. Later
// stages freeze blocks of coordinates, which makes the map block-triangular.
// The prior is uniform, so the density is continuous, lives exactly on the
// cube, and starts uniform.
package flow

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/models/network"
)

// Options describe a flow.
type Options struct {
	Layers int `yaml:"layers" min:"2" max:"32" doc:"Number of couplings."`
	Width  int `yaml:"width" min:"1" max:"256" doc:"Neurons in each of a coupling's two hidden layers."`
	Cells  int `yaml:"cells" min:"1" max:"16" doc:"Pieces in the spline of a coupling."`
	Blocks int `yaml:"blocks" min:"1" max:"16" doc:"Stages of couplings; each leaves one more block of coordinates frozen, down to two coordinates."`
}

// Flow is a flow with its own graph and weights.
type Flow struct {
	Graph     *graph.Graph
	Weights   []float64
	cells     int
	couplings []coupling
}

type coupling struct {
	given, moved []int // coordinates
	network      *network.Network
}

// New returns a flow in dim dimensions whose density is uniform.
func New(o Options, dim int, seed uint64) *Flow {
	f := &Flow{Graph: graph.New(), cells: o.Cells}
	for l := range o.Layers {
		pair, pairs := l/2, (o.Layers+1)/2
		active := max(min(dim, 2), dim-dim*(pair*min(o.Blocks, pairs)/pairs)/o.Blocks)
		var c coupling
		for i := range active {
			// Each pair of couplings cuts the ring of coordinates at another place.
			if first := (i+pair*active/(2*pairs))%active < active/2; first == (l%2 == 0) && dim > 1 {
				c.given = append(c.given, i)
			} else {
				c.moved = append(c.moved, i)
			}
		}
		shape := network.Options{Width: o.Width, Depth: 2, Activation: "tanh", InitialScale: 2, InitialBias: 0.5}
		c.network = network.New(f.Graph, fmt.Sprintf("coupling%d.", l), shape, len(c.given), len(c.moved)*splineOutputs(o.Cells))
		f.couplings = append(f.couplings, c)
	}
	f.Weights = make([]float64, f.Graph.Size)
	rng := rand.New(rand.NewPCG(seed, 0))
	for _, c := range f.couplings {
		c.network.Initialize(f.Weights, rng)
	}
	return f
}

// Forward maps points to the uniform prior, and returns the log-density at them.
func (f *Flow) Forward(x *graph.Node) (prior, logDensity *graph.Node) {
	return f.through(f.couplings, x, spline.forward)
}

// Inverse maps the uniform prior to points that follow the density, and returns its logarithm at them.
func (f *Flow) Inverse(prior *graph.Node) (x, logDensity *graph.Node) {
	reversed := slices.Clone(f.couplings)
	slices.Reverse(reversed)
	return f.through(reversed, prior, spline.inverse)
}

func (f *Flow) through(couplings []coupling, x *graph.Node, move func(spline, *graph.Node) (y, density *graph.Node)) (y, logDensity *graph.Node) {
	columns := x.Columns()
	var logs []*graph.Node
	gather := func(coordinates []int) *graph.Node {
		picked := make([]*graph.Node, len(coordinates))
		for i, c := range coordinates {
			picked[i] = columns[c]
		}
		return graph.Join(picked...)
	}
	for _, c := range couplings {
		var inputs []*graph.Node
		if len(c.given) > 0 {
			inputs = append(inputs, gather(c.given).Scale(2).Shift(-1))
		}
		moved, density := move(newSpline(c.network.Apply(inputs...), f.cells), gather(c.moved))
		for i, coordinate := range c.moved {
			columns[coordinate] = moved.Slice(i, 1)
		}
		logs = append(logs, density.Log().Columns()...)
	}
	return graph.Join(columns...), graph.Sum(logs...)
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
