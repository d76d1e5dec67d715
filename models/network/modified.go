package network

import "github.com/aas-pinn/aas/graph"

func init() { Register(func() Method { return &Modified{} }) }

// Modified is the modified perceptron (Wang, Teng and Perdikaris, 2021).
type Modified struct{}

// Name implements Method.
func (*Modified) Name() string { return "modified" }

// Doc implements Method.
func (*Modified) Doc() string {
	return "The modified MLP: each layer mixes two encodings of the inputs."
}

// Hidden implements Method:
//
//	U = σ(x),  V = σ(x),  H₁ = σ(x),  Z = σ(Hₖ),  Hₖ₊₁ = (1 - Z)·U + Z·V
//
// where each σ is a layer with weights of its own.
func (*Modified) Hidden(layers *Layers, inputs *graph.Node) *graph.Node {
	h := layers.Dense(inputs)
	if layers.Depth == 1 {
		return h
	}
	u := layers.Dense(inputs)
	v := layers.Dense(inputs)
	for range layers.Depth - 1 {
		h = mix(u, v, layers.Dense(h))
	}
	return h
}

// mix returns (1 - share)·from + share·to.
func mix(from, to, share *graph.Node) *graph.Node { return from.Add(share.Mul(to.Sub(from))) }
