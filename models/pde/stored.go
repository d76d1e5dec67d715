package pde

import (
	"slices"

	"github.com/aas-pinn/aas/graph/state"
	"github.com/aas-pinn/aas/models/network"
)

// Tensor is a named array, the last index running fastest.
type Tensor struct {
	Name   string
	Shape  []int // if empty, that of a vector
	Values []float64
}

// Tensors is a solution apart from its graph: a model's weights, constants and correction.
type Tensors []Tensor

// Tensors copies the weights and the constants.
func (m *Model) Tensors(weights []float64) (all Tensors) {
	for _, w := range m.Graph.Matrices() {
		t := Tensor{Name: w.Name, Shape: []int{w.Rows, w.Width}, Values: slices.Clone(w.Of(weights))}
		if slices.ContainsFunc(m.parts(), func(p part) bool { return p.name == w.Name }) {
			t.Shape = nil
		}
		all = append(all, t)
	}
	return append(all, m.Correction.Tensors()...)
}

// Get returns the tensor of a name, or one without values.
func (all Tensors) Get(name string) Tensor {
	for _, t := range all {
		if t.Name == name {
			return t
		}
	}
	return Tensor{}
}

func (t Tensor) columns() int {
	if len(t.Shape) != 2 {
		return 0
	}
	return t.Shape[1]
}

// Network returns options with the width to which the stored network has grown.
func (all Tensors) Network(o network.Options) network.Options {
	o.Width = all.Get("layer0").columns()
	return o
}

// FrameOf returns the frame of a stored solution. What that lacks is as in PlainFrame.
func (p *Problem) FrameOf(stored Tensors) Frame {
	frame, plain := p.PlainFrame(), p.PlainFrame()
	for _, part := range frame.parts() {
		if values := stored.Get(part.name).Values; len(values) == len(*part.values) {
			copy(*part.values, values)
		}
	}
	for c, periodic := range p.Domain.Periodic {
		if periodic { // the period is this problem's
			frame.Centre[c], frame.Stretch[c] = plain.Centre[c], plain.Stretch[c]
		}
	}
	return frame
}

// Inherit makes the model, which has the frame of a stored solution, compute
// that solution's network. Its own may be wider; the new neurons keep their weights.
func (m *Model) Inherit(weights []float64, stored Tensors) error {
	matrix := func(name string) ([]float64, int) { return stored.Get(name).Values, stored.Get(name).columns() }
	if err := m.Network.Inherit(weights, matrix); err != nil {
		return err
	}
	for _, w := range m.Graph.Matrices() {
		values := stored.Get(w.Name).Values
		if (w == m.parameters || w.Name == "frequencies") && len(values) == w.Rows*w.Width {
			copy(w.Of(weights), values)
		}
	}
	return nil
}

// Persist implements state.Persister.
func (all *Tensors) Persist(s state.Store) {
	state.List(s, all, func(s state.Store, t *Tensor) {
		columns := t.columns()
		s.Text("name", &t.Name)
		s.Int("columns", &columns)
		s.Growing("values", &t.Values)
		if columns > 0 {
			t.Shape = []int{len(t.Values) / columns, columns}
		}
	})
}
