package flow

import "github.com/aas-pinn/aas/graph"

func init() { methods.Add(func() Method { return &Coupled{Blocks: 1} }) }

// Coupled holds the settings of a flow of spline couplings. Its density is continuous, has a continuous slope, and starts uniform.
type Coupled struct {
	Blocks int `yaml:"blocks" min:"1" max:"16" doc:"Stages of couplings; each leaves one more block of coordinates frozen, down to two coordinates."`
}

// Name implements Method.
func (*Coupled) Name() string { return "spline" }

// Doc implements Method.
func (*Coupled) Doc() string {
	return "Couplings that send half of the coordinates through the distribution function of a spline."
}

func (o *Coupled) layers(b *builder) (layers []layer) {
	for l := range b.Layers {
		pair, pairs := l/2, (b.Layers+1)/2
		frozenBlocks := pair * min(o.Blocks, pairs) / pairs
		active := max(min(b.dim, 2), b.dim-b.dim*frozenBlocks/o.Blocks)
		var given, moved []int
		for i := range active {
			// Each pair of couplings cuts the ring of coordinates at another place.
			inFirstHalf := (i+pair*active/(2*pairs))%active < active/2
			if inFirstHalf == (l%2 == 0) && b.dim > 1 {
				given = append(given, i)
			} else {
				moved = append(moved, i)
			}
		}
		layers = append(layers, b.splineLayer(given, moved))
	}
	return layers
}

// splineLayer moves coordinates of the cube by splines, whose shape a network reads off the given ones.
func (b *builder) splineLayer(given, moved []int) layer {
	shape := b.conditioner(len(given), len(moved)*splineOutputs(b.Cells))
	return layer{given, moved, func(x *graph.Node) bijection {
		if x == nil {
			return newSpline(shape.Apply(), b.Cells)
		}
		return newSpline(shape.Apply(x.Scale(2).Shift(-1)), b.Cells)
	}}
}
