package network

import "github.com/aas-pinn/aas/graph"

func init() { Register(func() Method { return &MLP{} }) }

// MLP is the multilayer perceptron.
type MLP struct{}

// Name implements Method.
func (*MLP) Name() string { return "mlp" }

// Doc implements Method.
func (*MLP) Doc() string { return "One layer after another: the plain perceptron." }

// Hidden implements Method.
func (*MLP) Hidden(layers *Layers, inputs *graph.Node) *graph.Node {
	h := inputs
	for range layers.Depth {
		h = layers.Dense(h)
	}
	return h
}
