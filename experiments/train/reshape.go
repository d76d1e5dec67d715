package train

import (
	"slices"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/optim"
	"github.com/aas-pinn/aas/models/network"
	"github.com/aas-pinn/aas/models/pde"
)

// Adopt takes over a solution, in a new network of its depth and at least its
// width. The function stays the same. Begin a stage afterwards.
func (t *Trainer) Adopt(from pde.Tensors, o network.Options) error {
	frame := t.Model.FrameOf(from)
	if t.Model.Network.Options != o || !slices.Equal(frame.Gain, t.Model.Gain) {
		if err := t.build(o, frame); err != nil {
			return err
		}
	}
	return t.Recall(from)
}

// Recall is Adopt for the network as it is, and the stage may go on.
func (t *Trainer) Recall(from pde.Tensors) error {
	frame := t.Model.FrameOf(from)
	t.Model.Set(frame)
	if err := t.Model.Inherit(t.Weights, from); err != nil {
		return err
	}
	if t.options.Scaling == "none" {
		frame.Offset, frame.Amplitude = t.Scaling.Offset, t.Scaling.Amplitude
		for j := range frame.Offset {
			t.Model.Reframe(t.Weights, j, 0, 1)
		}
	}
	t.follow(frame)
	return nil
}

// Rescale gives an unknown another offset and amplitude, and its terms the weights
// that go with them. The function stays the same. Begin a stage afterwards.
func (t *Trainer) Rescale(unknown int, offset, amplitude float64) {
	t.Model.Reframe(t.Weights, unknown, offset, amplitude)
	t.follow(t.Model.Frame)
}

// Recentre is Rescale for a parameter, whose value becomes its guess.
func (t *Trainer) Recentre(parameter int, unit float64) {
	t.Model.Recentre(t.Weights, parameter, unit)
	t.follow(t.Model.Frame)
}

// FixParameters holds them at some values.
func (t *Trainer) FixParameters(values []float64) {
	for i, value := range values {
		t.Model.Recentre(t.Weights, i, 0)
		t.Model.Guess[i] = value
	}
	t.follow(t.Model.Frame)
}

// Shift adds a constant to an unknown that has no transform.
func (t *Trainer) Shift(unknown int, by float64) {
	t.Model.RescaleOutput(t.Weights, unknown, 1, by/t.Model.Amplitude[unknown])
}

func (t *Trainer) follow(frame pde.Frame) {
	t.Scaling.Follow(frame)
	t.weighTerms()
	copy(t.good, t.Weights)
}

// Continue is Begin, but the optimizer takes over what the last one has learned if it can, also of a narrower network.
func (t *Trainer) Continue(stage optim.Options) error {
	earlier, narrower := t.optimizer, t.optimized
	if err := t.Begin(stage); err != nil {
		return err
	}
	if heir, ok := t.optimizer.(optim.Heir); ok && earlier != nil {
		heir.Inherit(earlier, growth(narrower, t.Model.Graph))
	}
	return nil
}

// growth maps the weights of a narrower network to those of a wider one. A bias stays the last row.
func growth(narrower, wider *graph.Graph) (g optim.Growth) {
	for k, now := range wider.Weights {
		old := narrower.Weights[k]
		for i := range now.Rows {
			for j := range now.Width {
				place := now.Offset + i*now.Width + j
				switch {
				case j >= old.Width:
					g.Dormant = append(g.Dormant, place)
				case i < old.Rows-1 || i == now.Rows-1:
					g.Places = append(g.Places, place)
				}
			}
		}
	}
	return g
}
