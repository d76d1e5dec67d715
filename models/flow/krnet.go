package flow

import "github.com/aas-pinn/aas/graph"

func init() { methods.Add(func() Method { return &KRnet{Freeze: 1, Prior: "uniform"} }) }

// KRnet holds the settings of the flow of Tang, Wan and Liao (2020).
//
// It stretches the cube over all of space. Each stage then alternates scale-and-bias layers
// with affine couplings, and freezes the last coordinates. A CDF layer ends the chain.
type KRnet struct {
	Freeze int    `yaml:"freeze" min:"1" doc:"Coordinates that each stage freezes."`
	Prior  string `yaml:"prior" enum:"uniform,normal" doc:"With uniform, the density starts even and stays finite at the walls. normal is the DAS code's logit map and Gaussian prior, which start with most points near the centre."`
}

// Name implements Method.
func (*KRnet) Name() string { return "krnet" }

// Doc implements Method.
func (*KRnet) Doc() string {
	return "The authors' flow: stages of affine couplings that freeze coordinates, with scale-and-bias and CDF layers."
}

func (o *KRnet) layers(b *builder) []layer {
	all := make([]int, b.dim)
	for i := range all {
		all[i] = i
	}
	fixed := func(f bijection) layer { return layer{nil, all, func(*graph.Node) bijection { return f }} }
	layers := []layer{fixed(stretch{})}
	if o.Prior == "normal" {
		layers[0] = fixed(logit{})
	}
	for active := b.dim; active > 1; active -= o.Freeze {
		kept := max(1, active-o.Freeze)
		given, moved := all[:kept], all[kept:active]
		for range b.Layers {
			layers = append(layers, b.scaleAndBias(all[:active]), b.affineCoupling(given, moved))
			given, moved = moved, given
		}
	}
	layers = append(layers, b.scaleAndBias(all), fixed(reversed{stretch{}}), b.splineLayer(nil, all))
	if o.Prior == "normal" {
		layers = append(layers, fixed(stretch{}), fixed(normal{}))
	}
	return layers
}

// scaleAndBias is y = (x + b)·eᵃ.
func (b *builder) scaleAndBias(moved []int) layer {
	n := len(moved)
	numbers := b.conditioner(0, 2*n)
	return layer{nil, moved, func(*graph.Node) bijection {
		logScale := numbers.Apply().Slice(0, n)
		bias := numbers.Apply().Slice(n, n)
		return affine{logScale.Exp(), logScale, bias.Mul(logScale.Exp())}
	}}
}

// affineCoupling is y = x·(1 + 0.6 tanh s) + eᵍ tanh t, where a network reads s and t off the given coordinates.
func (b *builder) affineCoupling(given, moved []int) layer {
	const damping = 0.6
	n := len(moved)
	shape := b.conditioner(len(given), 2*n)
	reach := b.conditioner(0, n)
	return layer{given, moved, func(x *graph.Node) bijection {
		outputs := shape.Apply(squash(x)).Tanh()
		scale := outputs.Slice(0, n).Scale(damping).Shift(1)
		return affine{scale, scale.Log(), outputs.Slice(n, n).Mul(reach.Apply().Exp())}
	}}
}

type affine struct{ scale, logScale, shift *graph.Node }

func (a affine) forward(x *graph.Node) (y, logSlope *graph.Node) {
	return x.Mul(a.scale).Add(a.shift), a.logScale
}

func (a affine) inverse(y *graph.Node) (x, logSlope *graph.Node) {
	return y.Sub(a.shift).Div(a.scale), a.logScale
}
