package network

import "github.com/aas-pinn/aas/graph"

func init() { Register(func() Method { return &Pirate{} }) }

// Pirate holds the settings of PirateNet (Wang, Li, Chen and Perdikaris, 2024).
type Pirate struct {
	Alpha float64 `yaml:"alpha" min:"0" max:"1" doc:"The share of each block in its output at the start. At 0 the network starts as one layer of sines."`
}

// Name implements Method.
func (*Pirate) Name() string { return "pirate" }

// Doc implements Method.
func (*Pirate) Doc() string {
	return "PirateNet: sines, then a block with a trained skip for each three layers of depth."
}

// Hidden implements Method. With Φ a layer of sines, U = σ(Φ) and V = σ(Φ), a block makes of x
//
//	f = σ(x),  g = σ(f·U + (1 - f)·V),  h = σ(g·U + (1 - g)·V),  α·h + (1 - α)·x
func (o *Pirate) Hidden(layers *Layers, inputs *graph.Node) *graph.Node {
	const layersPerBlock = 3
	x := layers.Linear(inputs).Sin()
	u := layers.Dense(x)
	v := layers.Dense(x)
	for range max(1, layers.Depth/layersPerBlock) {
		f := layers.Dense(x)
		g := layers.Dense(mix(v, u, f))
		h := layers.Dense(mix(v, u, g))
		x = mix(x, h, layers.Number(o.Alpha))
	}
	return x
}
